/* Factors from MAGMA's interface serve LAPACK's solves, under magma_lapack.h's names. */
#include <magma_lapack.h>
#include <magma_v2.h>
#include <stdio.h>

enum { order = 70 };
static magmaDoubleComplex a[order * order];
static magmaDoubleComplex factors[order * order];
static magmaDoubleComplex b[order];
static magmaDoubleComplex x[order];

static int solves(magma_uplo_t uplo) {
  const magma_int_t n = order;
  const magma_int_t all = order * order;
  const magma_int_t one = 1;
  const magma_int_t signed_uniform = 2;
  const magmaDoubleComplex plus = MAGMA_Z_ONE;
  const magmaDoubleComplex minus = MAGMA_Z_NEG_ONE;
  magma_int_t seed[] = {0, 0, 0, 1};
  magma_int_t pivots[order];
  magma_int_t info = 0;
  lapackf77_zlarnv(&signed_uniform, seed, &all, a);
  lapackf77_zlarnv(&signed_uniform, seed, &n, b);
  lapackf77_zlacpy(MagmaFullStr, &n, &n, a, &n, factors, &n);
  blasf77_zcopy(&n, b, &one, x, &one);
  if (magma_zhetrf(uplo, n, factors, n, pivots, &info) != 0) return 0;
  lapackf77_zhetrs(lapack_uplo_const(uplo), &n, &one, factors, &n, pivots, x, &n, &info);
  blasf77_zhemv(lapack_uplo_const(uplo), &n, &minus, a, &n, x, &one, &plus, b, &one);
  const double error = lapackf77_zlange("F", &n, &one, b, &n, NULL) / lapackf77_zlange("F", &n, &one, x, &n, NULL);
  printf("%s: %.2e\n", lapack_uplo_const(uplo), error);
  return info == 0 && error < 1e-12;
}

int main(void) {
  return magma_init() == 0 && solves(MagmaLower) && solves(MagmaUpper) && magma_finalize() == 0 ? 0 : 1;
}
