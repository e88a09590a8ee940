/* Solves with a triangle of a sparse matrix. */
#ifndef GABBRO_SPARSE_TRIANGULAR_H
#define GABBRO_SPARSE_TRIANGULAR_H

#include <gabbro/modes.h>
#include <gabbro/outcome.h>
#include <gabbro/sparse.h>

typedef struct gabbro_triangular_solver gabbro_triangular_solver;

typedef struct gabbro_triangular_options {
  size_t size;
  gabbro_diagonal diagonal;
  int32_t reserved;
  /* 0 solves exactly. Otherwise x starts as b over the diagonal and takes this many Jacobi sweeps, which need no
   * analysis, and are exact once they are one fewer than the levels. */
  int64_t sweeps;
} gabbro_triangular_options;

/* Plans solves with T, one triangle of a square matrix, whose updates it follows. Entries outside T are ignored.
 * `options` may be NULL. GABBRO_OK means that the plan was made: its info says whether T can be inverted. */
GABBRO_API gabbro_status gabbro_triangular_solver_create(gabbro_queue* queue, gabbro_sparse* matrix,
                                                         gabbro_triangle triangle,
                                                         const gabbro_triangular_options* options,
                                                         gabbro_triangular_solver** result);

GABBRO_API void gabbro_triangular_solver_retain(gabbro_triangular_solver* solver);
GABBRO_API void gabbro_triangular_solver_release(gabbro_triangular_solver* solver);

/* Solves op(T) x = b on the device. x is b itself, or apart from it. A zero on the diagonal is refused, with its row.
 * It waits only if the matrix has new values, and to plan the first solve with the transpose or the adjoint.
 * In a graph it reads the matrix's values at each replay, and a new zero on the diagonal makes x not finite. */
GABBRO_API gabbro_status gabbro_triangular_solver_solve(gabbro_queue* queue, gabbro_op op,
                                                        gabbro_triangular_solver* solver, gabbro_vector_view b,
                                                        gabbro_vector_view x);

typedef struct gabbro_triangular_info {
  size_t size;
  gabbro_outcome outcome; /* GABBRO_CONVERGED if it can solve, else GABBRO_ZERO_DIAGONAL. */
  int64_t row;            /* The first, from 0, whose diagonal entry is absent or has no finite inverse; else -1. */
  int64_t nnz;            /* The entries of T, with its whole diagonal. */
  int64_t levels;         /* The longest chain of rows that each need the one before. 0 with sweeps. */
  int64_t bytes;          /* Device memory that the plan for op adds to the matrix. */
} gabbro_triangular_info;

/* It first follows an update of the matrix, and makes the plan for op if there is none yet. */
GABBRO_API gabbro_status gabbro_triangular_solver_describe(gabbro_queue* queue, gabbro_op op,
                                                           gabbro_triangular_solver* solver,
                                                           gabbro_triangular_info* info);

#endif
