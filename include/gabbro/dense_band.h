/* LU with partial pivoting of one band matrix, in LAPACK's layout. dense_lu.h has the rules. */
#ifndef GABBRO_DENSE_BAND_H
#define GABBRO_DENSE_BAND_H

#include <gabbro/queue.h>
#include <gabbro/view.h>

/* Element (i, j) of A is element (lower + upper + i - j, j) of its storage, which has A's columns and at least
 * 2 lower + upper + 1 rows. The first `lower` rows are room for the factors, and need not be set. What stands for no
 * element of A or of its factors is not touched. Storage by columns is fastest. */
typedef struct gabbro_band_matrix_view {
  gabbro_matrix_view storage;
  int64_t rows;  /* A's. Only gabbro_pack_band and gabbro_gbtrf take a matrix that is not square. */
  int64_t lower; /* Diagonals below the main one. */
  int64_t upper;
} gabbro_band_matrix_view;

/* Copies the band's diagonals out of a dense matrix of the same shape, whose other elements are not read. */
GABBRO_API gabbro_status gabbro_pack_band(gabbro_queue* queue, gabbro_matrix_view a, gabbro_band_matrix_view band);

/* Overwrites A with its factors. `pivots` has at least min(rows, cols) elements. `info` becomes 0, or the position
 * from 1 of the first zero on U's diagonal; the factorization is complete all the same. */
GABBRO_API gabbro_status gabbro_gbtrf(gabbro_queue* queue, gabbro_band_matrix_view a, gabbro_vector_view pivots,
                                      gabbro_scalar_view info);

/* Overwrites B with the X of op(A) X = B, from A's factors. */
GABBRO_API gabbro_status gabbro_gbtrs(gabbro_queue* queue, gabbro_op op, gabbro_band_matrix_view lu,
                                      gabbro_vector_view pivots, gabbro_matrix_view b);

/* A's determinant as sign * exp(logarithm), with a real logarithm. A singular matrix has 0 and minus infinity. */
GABBRO_API gabbro_status gabbro_gbtrf_log_determinant(gabbro_queue* queue, gabbro_band_matrix_view lu,
                                                      gabbro_vector_view pivots, gabbro_scalar_view sign,
                                                      gabbro_scalar_view logarithm);

#endif
