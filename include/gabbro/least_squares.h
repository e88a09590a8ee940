/* Least squares for a dense matrix of any shape and rank. */
#ifndef GABBRO_LEAST_SQUARES_H
#define GABBRO_LEAST_SQUARES_H

#include <gabbro/queue.h>
#include <gabbro/solve.h>
#include <gabbro/view.h>

/* From the fastest to the most general. A path that cannot vouch for its answer hands the problem to the next. */
typedef int32_t gabbro_lstsq_path;
enum {
  GABBRO_LSTSQ_AUTO = 0,
  GABBRO_LSTSQ_SEMINORMAL = 1,  /* Cholesky's factor of A^H A, refined until it is as accurate as the next. */
  GABBRO_LSTSQ_HOUSEHOLDER = 2, /* QR, or LQ for a wide A. */
  GABBRO_LSTSQ_PIVOTED = 3      /* Column pivoting, and a complete orthogonal decomposition. */
};

/* NULL for a number that is no path. */
GABBRO_API const char* gabbro_lstsq_path_name(gabbro_lstsq_path path);

typedef struct gabbro_lstsq_options {
  size_t size;
  double rank_threshold;        /* As in gabbro_solver_options. */
  gabbro_lstsq_path first_path; /* The default is the fastest for the shape. */
  int32_t reserved;
} gabbro_lstsq_options;

typedef struct gabbro_lstsq_report {
  size_t size;
  /* GABBRO_CONVERGED; or GABBRO_NOT_FINITE if A, B or X holds a NaN or an infinity. Columns of X that are finite are
   * solutions even then. GABBRO_STAGNATED if a column of X underflows. */
  gabbro_outcome outcome;
  gabbro_lstsq_path path; /* The one that gave X, never auto. */
  int64_t rank;
  double rcond;        /* Estimates the least singular value that counts over the largest; 0 for a rank of 0. */
  int64_t refinements; /* The corrections that the semi-normal path made, if it gave X. */
} gabbro_lstsq_report;

/* Each column of X becomes the shortest that minimises |A x - b|. A is m x n, B is m x k and X is n x k, all on the
 * queue's device. A and B are not changed, and X must not overlap them. GABBRO_OK means that the solve ran: the report
 * says how it ended. The call returns when X is complete. */
GABBRO_API gabbro_status gabbro_lstsq(gabbro_queue* queue, gabbro_matrix_view a, gabbro_matrix_view b,
                                      gabbro_matrix_view x, const gabbro_lstsq_options* options,
                                      gabbro_lstsq_report* report);

#endif
