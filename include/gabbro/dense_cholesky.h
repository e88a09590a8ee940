/* Cholesky's factorization of one Hermitian positive definite matrix. dense_lu.h has the rules. */
#ifndef GABBRO_DENSE_CHOLESKY_H
#define GABBRO_DENSE_CHOLESKY_H

#include <gabbro/modes.h>
#include <gabbro/queue.h>
#include <gabbro/view.h>

/* Overwrites one triangle of A with the L of A = L L^H, or the U of A = U^H U. The imaginary parts on the diagonal are
 * not read. `info` becomes 0, or the order of the first leading minor that is not positive definite or holds a NaN.
 * The factor is then that of the minor before, and its next diagonal element is not positive. */
GABBRO_API gabbro_status gabbro_potrf(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view a,
                                      gabbro_scalar_view info);

/* Overwrites B with the X of A X = B, from A's factor. For A^T X = B, give its transpose and the other triangle. */
GABBRO_API gabbro_status gabbro_potrs(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view factor,
                                      gabbro_matrix_view b);

/* Both triangles of A's inverse, from its factor. */
GABBRO_API gabbro_status gabbro_potri(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view factor,
                                      gabbro_matrix_view inverse);

/* The real logarithm of A's determinant, from either factor. */
GABBRO_API gabbro_status gabbro_potrf_log_determinant(gabbro_queue* queue, gabbro_matrix_view factor,
                                                      gabbro_scalar_view logarithm);

#endif
