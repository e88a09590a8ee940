/* The singular value decomposition of a dense matrix, and what follows from it. eigen_report.h has the rules.
 * A is m x n, and k is min(m, n). */
#ifndef GABBRO_SVD_H
#define GABBRO_SVD_H

#include <gabbro/eigen_report.h>

typedef struct gabbro_svd_options {
  size_t size;
  /* Singular values up to this share of the largest count as zero, for the report's rank and the pseudo-inverse. The
   * default is max(m, n) eps. */
  double rank_threshold;
} gabbro_svd_options;

/* A = U S V^H. The k values descend. U is m x k or m x m, and V is n x k or n x n. Their columns are orthonormal,
 * whatever A's rank. */
GABBRO_API gabbro_status gabbro_svd(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view values,
                                    const gabbro_matrix_view* u, const gabbro_matrix_view* v,
                                    const gabbro_svd_options* options, gabbro_eigen_report* report);

/* Writes Moore and Penrose's inverse, which is n x m. */
GABBRO_API gabbro_status gabbro_pinv(gabbro_queue* queue, gabbro_matrix_view a, gabbro_matrix_view inverse,
                                     const gabbro_svd_options* options, gabbro_eigen_report* report);

/* A = U H. U is m x n with orthonormal columns, or rows if A is wide. H is n x n, Hermitian and semidefinite. */
GABBRO_API gabbro_status gabbro_polar(gabbro_queue* queue, gabbro_matrix_view a, const gabbro_matrix_view* u,
                                      const gabbro_matrix_view* h, gabbro_eigen_report* report);

/* A zero means the default. */
typedef struct gabbro_svd_randomized_options {
  size_t size;
  int64_t oversampling; /* Vectors that are carried beyond those wanted: 10. */
  int64_t passes;       /* The most that are made, each with a product by A and one by A^H: 100. */
  /* Passes go on until Frobenius's norm of A V - U S is at most this share of the largest value: the root of eps.
   * Infinity accepts anything: exactly `passes` are made, by default 4, and nothing is measured. */
  double tolerance;
  uint64_t seed;
} gabbro_svd_randomized_options;

/* Approximates the largest values.size values, from below, and their vectors. U and V have that many columns, which are
 * orthonormal, and A^H U = V S. The report's iterations are the passes, and its rank counts among these values. */
GABBRO_API gabbro_status gabbro_svd_randomized(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view values,
                                               const gabbro_matrix_view* u, const gabbro_matrix_view* v,
                                               const gabbro_svd_randomized_options* options,
                                               gabbro_eigen_report* report);

#endif
