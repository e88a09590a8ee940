/* The C API from C99: each rank has two rows of the matrix with 2 on its diagonal and -1 beside it. */
#include <gabbro/mpi.h>
#include <stdio.h>

static gabbro_vector_view on_host(gabbro_type type, void* elements, int64_t size) {
  const gabbro_vector_view view = {type, {NULL, elements, 0}, size, 1};
  return view;
}

static gabbro_status solve_chain(void* user, const char** message) {
  gabbro_ranks* const ranks = user;
  gabbro_ranks_info place = {.size = sizeof place};
  gabbro_status status = gabbro_ranks_describe(ranks, &place);
  int64_t offsets[3] = {0};
  int64_t columns[6];
  double values[6];
  double b[2] = {0};
  double x[2] = {0};
  int64_t count = 0;
  for (int64_t i = 0; i < 2; ++i) {
    const int64_t row = 2 * (int64_t)place.rank + i;
    for (int64_t column = row - 1; column <= row + 1; ++column) {
      if (column < 0 || column >= 2 * (int64_t)place.count) continue;
      columns[count] = column;
      values[count] = column == row ? 2 : -1;
      b[i] += values[count++];
    }
    offsets[i + 1] = count;
  }

  gabbro_queue* queue = NULL;
  gabbro_distributed* matrix = NULL;
  gabbro_operator* a = NULL;
  gabbro_solver* solver = NULL;
  gabbro_report report = {.size = sizeof report};
  if (status == GABBRO_OK) status = gabbro_ranks_create_queue(ranks, NULL, NULL, &queue);
  if (status == GABBRO_OK) {
    status = gabbro_distributed_from_csr(ranks, queue, 2, on_host(GABBRO_INT64, offsets, 3),
                                         on_host(GABBRO_INT64, columns, count), on_host(GABBRO_DOUBLE, values, count),
                                         NULL, &matrix);
  }
  if (status == GABBRO_OK) status = gabbro_operator_from_distributed(matrix, &a);
  if (status == GABBRO_OK) status = gabbro_solver_create(queue, a, NULL, &solver);
  if (status == GABBRO_OK)
    status = gabbro_solver_solve(solver, on_host(GABBRO_DOUBLE, b, 2), on_host(GABBRO_DOUBLE, x, 2), NULL, &report);
  gabbro_solver_release(solver);
  gabbro_operator_release(a);
  gabbro_distributed_release(matrix);
  gabbro_queue_release(queue);
  if (status != GABBRO_OK) return status;

  *message = "x is not all ones";
  return (x[0] - 1) * (x[0] - 1) + (x[1] - 1) * (x[1] - 1) < 1e-14 ? GABBRO_OK : GABBRO_NOT_SOLVED;
}

int main(int argc, char** argv) {
  gabbro_ranks* ranks = NULL;
  if (gabbro_mpi_ranks_create(MPI_COMM_WORLD, NULL, &ranks) != GABBRO_INVALID_ARGUMENT) return 1;
  MPI_Init(&argc, &argv);
  gabbro_status status = gabbro_mpi_ranks_create_fortran(MPI_Comm_c2f(MPI_COMM_WORLD), NULL, &ranks);
  if (status == GABBRO_OK) status = gabbro_ranks_together(ranks, solve_chain, ranks);
  if (status != GABBRO_OK) fprintf(stderr, "%s\n", gabbro_last_error());
  gabbro_ranks_release(ranks);
  MPI_Finalize();
  return status;
}
