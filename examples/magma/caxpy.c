/* y = alpha x + y in single-precision complex numbers, on the device. */
#include "common.h"

enum { n = 10000 };
static magmaFloatComplex x[n];
static magmaFloatComplex y[n];

int main(void) {
  magma_queue_t queue = start();
  for (int i = 0; i < n; ++i) {
    x[i] = MAGMA_C_MAKE(i, 1);
    y[i] = MAGMA_C_MAKE(2, -i);
  }

  magmaFloatComplex_ptr dx = NULL;
  magmaFloatComplex_ptr dy = NULL;
  must(magma_cmalloc(&dx, n));
  must(magma_cmalloc(&dy, n));
  magma_csetvector(n, x, 1, dx, 1, queue);
  magma_csetvector(n, y, 1, dy, 1, queue);
  magma_caxpy(n, MAGMA_C_MAKE(2, 3), dx, 1, dy, 1, queue);
  magma_cgetvector(n, dy, 1, y, 1, queue);
  must(magma_free(dx));
  must(magma_free(dy));

  /* Whole numbers of this size are exact. */
  double error = 0;
  for (int i = 0; i < n; ++i) error += MAGMA_C_ABS(MAGMA_C_SUB(y[i], MAGMA_C_MAKE(2 * i - 1, 2 * i + 2)));
  return finish(queue, "caxpy", error, 0);
}
