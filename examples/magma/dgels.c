/* Least squares, with a query for the workspace. */
#include <string.h>

#include "common.h"

enum { m = 200, n = 60 };
static double a[m * n];
static double factors[m * n];
static double b[m];
static double x[m];

int main(void) {
  magma_queue_t queue = start();
  for (int i = 0; i < m * n; ++i) a[i] = next_number();
  for (int i = 0; i < m; ++i) b[i] = next_number();
  memcpy(factors, a, sizeof a);
  memcpy(x, b, sizeof b);

  magma_int_t info = 0;
  double size = 0;
  double* work = NULL;
  must(magma_dgels(MagmaNoTrans, m, n, 1, factors, m, x, m, &size, -1, &info));
  must(magma_dmalloc_cpu(&work, (size_t)size));
  must(magma_dgels(MagmaNoTrans, m, n, 1, factors, m, x, m, work, (magma_int_t)size, &info));
  must(magma_free_cpu(work));

  /* The least residual is orthogonal to every column. */
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < m; ++i) b[i] -= a[i + j * m] * x[j];
  }
  double error = 0;
  for (int j = 0; j < n; ++j) {
    double product = 0;
    for (int i = 0; i < m; ++i) product += a[i + j * m] * b[i];
    error += fabs(product) / n;
  }
  return finish(queue, "dgels", error, 1e-13);
}
