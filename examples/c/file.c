/* Reads the matrix that the argument names, or generates one, and solves for a right-hand side of ones. All data stays
 * on the device. */
#include "common.h"

int main(int argc, char** argv) {
  gabbro_queue* queue = NULL;
  check(gabbro_queue_create(NULL, NULL, &queue));

  gabbro_sparse* matrix = NULL;
  gabbro_sparse_info info = {.size = sizeof info};
  check(gabbro_read_sparse(queue, argc > 1 ? argv[1] : "poisson7:6", GABBRO_DOUBLE, NULL, NULL, &matrix));
  check(gabbro_sparse_describe(matrix, &info));

  gabbro_buffer* buffers[2];
  gabbro_vector_view b;
  gabbro_vector_view x;
  check(gabbro_vector_create(queue, GABBRO_DOUBLE, info.rows, &buffers[0], &b));
  check(gabbro_vector_create(queue, GABBRO_DOUBLE, info.cols, &buffers[1], &x));
  check(gabbro_fill(queue, gabbro_host_scalar(GABBRO_DOUBLE, &(double){1}), b));

  gabbro_operator* a = NULL;
  gabbro_solver* solver = NULL;
  gabbro_report report = {.size = sizeof report};
  check(gabbro_operator_from_sparse(matrix, &a));
  check(gabbro_solver_create(queue, a, NULL, &solver));
  check(gabbro_solver_solve(solver, b, x, NULL, &report));

  double norm = 0;
  check(gabbro_nrm2(queue, x, gabbro_host_scalar(GABBRO_DOUBLE, &norm)));
  printf("%s\n|x| = %g\n", report.message, norm);

  gabbro_solver_release(solver);
  gabbro_operator_release(a);
  gabbro_sparse_release(matrix);
  for (int i = 0; i < 2; ++i) gabbro_buffer_release(buffers[i]);
  gabbro_queue_release(queue);
  return report.outcome == GABBRO_CONVERGED ? 0 : 1;
}
