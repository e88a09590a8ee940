/* Factors a dense matrix, solves with the factors, and estimates its condition. */
#include "common.h"

int main(void) {
  const double a[3][3] = {{4, 2, 0}, {1, 5, 1}, {0, 1, 3}};
  double x[] = {8, 14, 11};

  gabbro_queue* queue = NULL;
  check(gabbro_queue_create(NULL, NULL, &queue));

  gabbro_factorization* lu = NULL;
  check(gabbro_factorization_create(queue, GABBRO_FACTOR_LU, gabbro_host_matrix_by_rows(GABBRO_DOUBLE, a, 3, 3), NULL,
                                    &lu));

  /* In place. Had the matrix been singular, this call would fail and say so. */
  const gabbro_matrix_view column = gabbro_host_matrix_by_columns(GABBRO_DOUBLE, x, 3, 1);
  check(gabbro_factorization_solve(lu, GABBRO_OP_NONE, column, column));

  double rcond = 0;
  check(gabbro_factorization_rcond(lu, &rcond));
  printf("x = %g %g %g, and the condition is about %g\n", x[0], x[1], x[2], 1 / rcond);

  gabbro_factorization_release(lu);
  gabbro_queue_release(queue);
  return is_near(x[0], 1) && is_near(x[1], 2) && is_near(x[2], 3) ? 0 : 1;
}
