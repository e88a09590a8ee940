/* Factorizations of one Hermitian (he) or symmetric (sy) matrix that need not be definite. For a real type the two are
 * the same. dense_lu.h has the rules.
 *
 * A = P L D L^H P^T or P U D U^H P^T, with ^T for ^H if A is symmetric. D has blocks of order 1 and 2, which Bunch and
 * Kaufman's rule picks. The layout is that of LAPACK's hetrf_rk and sytrf_rk:
 *
 * - The triangle holds the unit triangular factor, and on its diagonal that of D.
 * - `e` has A's type and at least its order, and is contiguous. e[k] is D(k + 1, k) for the lower triangle and
 *   D(k - 1, k) for the upper. It is 0 wherever there is no block of order 2.
 * - Row and column k were exchanged with |pivots[k]|, first to last for the lower triangle and last to first for the
 *   upper. Both pivots of a block of order 2 are negative.
 */
#ifndef GABBRO_DENSE_LDLT_H
#define GABBRO_DENSE_LDLT_H

#include <gabbro/modes.h>
#include <gabbro/queue.h>
#include <gabbro/view.h>

/* Overwrites one triangle of A with its factors. `info` becomes 0, or the position from 1 of the first pivot met that
 * is zero or NaN; the factorization is complete all the same. hetrf does not read the imaginary
 * parts on the diagonal. */
GABBRO_API gabbro_status gabbro_hetrf(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view a,
                                      gabbro_vector_view e, gabbro_vector_view pivots, gabbro_scalar_view info);
GABBRO_API gabbro_status gabbro_sytrf(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view a,
                                      gabbro_vector_view e, gabbro_vector_view pivots, gabbro_scalar_view info);

/* Overwrites B with the X of op(A) X = B, from A's factors. */
GABBRO_API gabbro_status gabbro_hetrs(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op,
                                      gabbro_matrix_view factors, gabbro_vector_view e, gabbro_vector_view pivots,
                                      gabbro_matrix_view b);
GABBRO_API gabbro_status gabbro_sytrs(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op,
                                      gabbro_matrix_view factors, gabbro_vector_view e, gabbro_vector_view pivots,
                                      gabbro_matrix_view b);

/* Both triangles of A's inverse, from its factors. They mirror each other up to the inverse's own error. */
GABBRO_API gabbro_status gabbro_hetri(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view factors,
                                      gabbro_vector_view e, gabbro_vector_view pivots, gabbro_matrix_view inverse);
GABBRO_API gabbro_status gabbro_sytri(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view factors,
                                      gabbro_vector_view e, gabbro_vector_view pivots, gabbro_matrix_view inverse);

/* A's determinant as sign * exp(logarithm), with a real logarithm. A singular matrix has 0 and minus infinity. */
GABBRO_API gabbro_status gabbro_hetrf_log_determinant(gabbro_queue* queue, gabbro_triangle triangle,
                                                      gabbro_matrix_view factors, gabbro_vector_view e,
                                                      gabbro_scalar_view sign, gabbro_scalar_view logarithm);
GABBRO_API gabbro_status gabbro_sytrf_log_determinant(gabbro_queue* queue, gabbro_triangle triangle,
                                                      gabbro_matrix_view factors, gabbro_vector_view e,
                                                      gabbro_scalar_view sign, gabbro_scalar_view logarithm);

/* How many of D's eigenvalues, and so of A's, are positive, negative and exactly zero. `counts` has these three
 * GABBRO_INT64, on the device or on the host. A block that is not finite is in none of them. */
GABBRO_API gabbro_status gabbro_hetrf_inertia(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view factors,
                                              gabbro_vector_view e, gabbro_vector_view counts);

#endif
