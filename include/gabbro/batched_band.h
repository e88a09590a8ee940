/* LU factorizations of batches of band and tridiagonal matrices, in LAPACK's layouts. batch_view.h has the rules.
 *
 * A positive info is the position, from 1, of the first zero on U's diagonal. With pivoting the factorization is
 * complete all the same. Such a problem's right-hand sides are not written.
 */
#ifndef GABBRO_BATCHED_BAND_H
#define GABBRO_BATCHED_BAND_H

#include <gabbro/batch_view.h>
#include <gabbro/queue.h>

/* Element (i, j) of A is element (lower + upper + i - j, j) of its storage, which has A's columns and at least
 * 2 lower + upper + 1 rows. The first `lower` rows are room for the factors, and need not be set. */
typedef struct gabbro_band_view {
  gabbro_batch_view storage;
  int64_t lower; /* Diagonals below the main one. With each_lower, an upper bound. */
  int64_t upper;
  gabbro_address each_lower; /* int32_t, for each matrix; or a NULL handle. */
  gabbro_address each_upper;

  /* All zero for square matrices. Only gbtrf takes others. */
  int64_t rectangular; /* 1 if A has `rows` rows. */
  int64_t rows;        /* With each_rows, an upper bound. */
  gabbro_address each_rows;
} gabbro_band_view;

/* Overwrites each A with its factors. `pivots` has at least min(rows, cols) rows. */
GABBRO_API gabbro_status gabbro_batched_gbtrf(gabbro_queue* queue, const gabbro_band_view* a,
                                              const gabbro_batch_view* pivots, gabbro_vector_view info,
                                              const gabbro_batched_options* options);

/* Overwrites B with the X of op(A) X = B, from A's factors. */
GABBRO_API gabbro_status gabbro_batched_gbtrs(gabbro_queue* queue, gabbro_op op, const gabbro_band_view* lu,
                                              const gabbro_batch_view* pivots, const gabbro_batch_view* b,
                                              gabbro_vector_view info, const gabbro_batched_options* options);

/* Overwrites A with its factors, and B with the X of A X = B. */
GABBRO_API gabbro_status gabbro_batched_gbsv(gabbro_queue* queue, const gabbro_band_view* a,
                                             const gabbro_batch_view* pivots, const gabbro_batch_view* b,
                                             gabbro_vector_view info, const gabbro_batched_options* options);

/* A tridiagonal A of order n has the n values of `d` on its diagonal, the first n - 1 of `dl` below it, and the first
 * n - 1 of `du` above it. This overwrites them with the factors, which need n - 2 values of `du2` and n pivots too. */
GABBRO_API gabbro_status gabbro_batched_gttrf(gabbro_queue* queue, const gabbro_batch_view* dl,
                                              const gabbro_batch_view* d, const gabbro_batch_view* du,
                                              const gabbro_batch_view* du2, const gabbro_batch_view* pivots,
                                              gabbro_vector_view info, const gabbro_batched_options* options);

/* Overwrites B with the X of op(A) X = B, from A's factors. */
GABBRO_API gabbro_status gabbro_batched_gttrs(gabbro_queue* queue, gabbro_op op, const gabbro_batch_view* dl,
                                              const gabbro_batch_view* d, const gabbro_batch_view* du,
                                              const gabbro_batch_view* du2, const gabbro_batch_view* pivots,
                                              const gabbro_batch_view* b, gabbro_vector_view info,
                                              const gabbro_batched_options* options);

/* Overwrites B with the X of A X = B, and `d`, `du` and the first n - 2 values of `dl` with U's three diagonals. Of a
 * singular problem nothing but its info is written. */
GABBRO_API gabbro_status gabbro_batched_gtsv(gabbro_queue* queue, const gabbro_batch_view* dl,
                                             const gabbro_batch_view* d, const gabbro_batch_view* du,
                                             const gabbro_batch_view* b, gabbro_vector_view info,
                                             const gabbro_batched_options* options);

#endif
