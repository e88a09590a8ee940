/* A complex system, solved from the host's memory and from the device's. */
#include <string.h>

#include "common.h"

enum { n = 100 };
static magmaDoubleComplex a[n * n];
static magmaDoubleComplex b[n];
static magmaDoubleComplex x[n];
static magma_int_t pivots[n];

/* Each equation's residual beside the size of its terms, on average. */
static double backward_error(void) {
  double error = 0;
  for (int i = 0; i < n; ++i) {
    magmaDoubleComplex residual = b[i];
    double size = MAGMA_Z_ABS(b[i]);
    for (int j = 0; j < n; ++j) {
      const magmaDoubleComplex term = MAGMA_Z_MUL(a[i + j * n], x[j]);
      residual = MAGMA_Z_SUB(residual, term);
      size += MAGMA_Z_ABS(term);
    }
    error += MAGMA_Z_ABS(residual) / size / n;
  }
  return error;
}

static void solve_on_host_data(void) {
  magma_int_t info = 0;
  magmaDoubleComplex* factors = NULL;
  must(magma_zmalloc_pinned(&factors, (size_t)n * n));
  memcpy(factors, a, sizeof a);
  memcpy(x, b, sizeof b);
  must(magma_zgesv(n, 1, factors, n, pivots, x, n, &info));
  must(magma_free_pinned(factors));
}

static void solve_on_device_data(magma_queue_t queue) {
  const magma_int_t ldda = magma_roundup(n, 32);
  magma_int_t info = 0;
  magmaDoubleComplex_ptr da = NULL;
  magmaDoubleComplex_ptr dx = NULL;
  must(magma_zmalloc(&da, (size_t)ldda * n));
  must(magma_zmalloc(&dx, ldda));
  magma_zsetmatrix(n, n, a, n, da, ldda, queue);
  magma_zsetvector(n, b, 1, dx, 1, queue);
  must(magma_zgesv_gpu(n, 1, da, ldda, pivots, dx, ldda, &info));
  magma_zgetvector(n, dx, 1, x, 1, queue);
  must(magma_free(da));
  must(magma_free(dx));
}

int main(void) {
  magma_queue_t queue = start();
  fill(a, n * n);
  fill(b, n);
  solve_on_host_data();
  double error = backward_error();
  fill(b, n);
  solve_on_device_data(queue);
  error += backward_error();
  return finish(queue, "zgesv and zgesv_gpu", error, 1e-14);
}
