/* Solves a sparse system from CSR arrays on the host, and again with new values. */
#include "common.h"

int main(void) {
  const int32_t offsets[] = {0, 2, 5, 7};
  const int32_t cols[] = {0, 1, 0, 1, 2, 1, 2};
  double values[] = {2, -1, -1, 2, -1, -1, 2};
  const double b[] = {0, 0, 4};
  double x[3];

  gabbro_queue* queue = NULL;
  check(gabbro_queue_create(NULL, NULL, &queue));

  const gabbro_host_operator a = gabbro_host_csr(3, 3, 7, GABBRO_INT32, offsets, cols, GABBRO_DOUBLE, values);
  gabbro_solver* solver = NULL;
  check(gabbro_host_solver_create(queue, &a, GABBRO_SIZED(gabbro_solver_options, .tolerance = 1e-10), NULL, &solver));

  const gabbro_vector_view b_view = gabbro_host_vector(GABBRO_DOUBLE, b, 3);
  const gabbro_vector_view x_view = gabbro_host_vector(GABBRO_DOUBLE, x, 3);
  gabbro_report report = {.size = sizeof report};
  check(gabbro_solver_solve(solver, b_view, x_view, NULL, &report));
  printf("%s\nx = %g %g %g\n", report.message, x[0], x[1], x[2]);
  /* GABBRO_OK says only that the solve ran. */
  if (report.outcome != GABBRO_CONVERGED || !is_near(x[2], 3)) return 1;

  for (int i = 0; i < 7; ++i) values[i] *= 2;
  check(gabbro_host_solver_update(solver, a.values));
  check(gabbro_solver_solve(solver, b_view, x_view, NULL, &report));
  printf("With twice the matrix, x = %g %g %g\n", x[0], x[1], x[2]);

  gabbro_solver_release(solver);
  gabbro_queue_release(queue);
  return report.outcome == GABBRO_CONVERGED && is_near(x[2], 1.5) ? 0 : 1;
}
