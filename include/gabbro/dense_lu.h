/* LU with partial pivoting of one dense matrix, and what the in-place factorizations have in common.
 *
 * - Matrices have any strides, and fewer than 2^31 - 1 rows and columns. Like pivots, they lie on the device.
 * - getrf, potrf, their solves and their determinants also take a matrix on the host, which need not fit on the device.
 *   The other operands may then lie on either side, and the call waits. docs/large.md has the details.
 * - `info` is a GABBRO_INT32. If it and all other results lie on the device, a call does not wait, and a CUDA graph can
 *   capture it. A scalar result on the host makes the call wait.
 * - Pivots are contiguous GABBRO_INT32 and count from 1, as in LAPACK. A longer vector's other elements are left alone.
 *   Pivots that no factorization could have chosen give a meaningless result, but no access outside the operands.
 * - No element that is written may be part of another operand.
 * - Only a factorization reports a failure. With the factors of a singular matrix, a solve divides by zero.
 */
#ifndef GABBRO_DENSE_LU_H
#define GABBRO_DENSE_LU_H

#include <gabbro/queue.h>
#include <gabbro/view.h>

/* Overwrites A, of any shape, with the L and U of P A = L U. `pivots` has at least min(rows, cols) elements. `info`
 * becomes 0, or the position from 1 of the first zero on U's diagonal; the factorization is complete all the same. */
GABBRO_API gabbro_status gabbro_getrf(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view pivots,
                                      gabbro_scalar_view info);

/* Overwrites B with the X of op(A) X = B, from A's factors. */
GABBRO_API gabbro_status gabbro_getrs(gabbro_queue* queue, gabbro_op op, gabbro_matrix_view lu,
                                      gabbro_vector_view pivots, gabbro_matrix_view b);

/* A's inverse, from its factors. */
GABBRO_API gabbro_status gabbro_getri(gabbro_queue* queue, gabbro_matrix_view lu, gabbro_vector_view pivots,
                                      gabbro_matrix_view inverse);

/* A's determinant as sign * exp(logarithm), with a real logarithm. A singular matrix has 0 and minus infinity. */
GABBRO_API gabbro_status gabbro_getrf_log_determinant(gabbro_queue* queue, gabbro_matrix_view lu,
                                                      gabbro_vector_view pivots, gabbro_scalar_view sign,
                                                      gabbro_scalar_view logarithm);

#endif
