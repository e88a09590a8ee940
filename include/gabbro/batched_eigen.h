/* Hermitian eigenproblems and singular value decompositions of batches. batch_view.h has the rules.
 *
 * - `values` has A's real type. Vectors that are NULL are not computed.
 * - A is not changed, unless a result takes its place.
 * - After a positive info a problem's values are NaN, and its vectors are not written.
 */
#ifndef GABBRO_BATCHED_EIGEN_H
#define GABBRO_BATCHED_EIGEN_H

#include <gabbro/batch_view.h>
#include <gabbro/queue.h>

enum {
  GABBRO_INFO_NOT_FINITE = 1,   /* A holds a NaN or an infinity, or a value overflows. */
  GABBRO_INFO_NOT_CONVERGED = 2 /* The iteration gave up. */
};

/* A v = lambda v, where only `triangle` is read, without the diagonal's imaginary parts. The values ascend, and the
 * vectors are orthonormal columns. `vectors` may be the very view that `a` is. */
GABBRO_API gabbro_status gabbro_batched_eigh(gabbro_queue* queue, gabbro_triangle triangle, const gabbro_batch_view* a,
                                             const gabbro_batch_view* values, const gabbro_batch_view* vectors,
                                             gabbro_vector_view info, const gabbro_batched_options* options);

/* A = U S V^H for an m x n A. The k = min(m, n) values descend. U has m rows and from k to m columns, and V has n rows
 * and from k to n columns. They are orthonormal, whatever A's rank. */
GABBRO_API gabbro_status gabbro_batched_svd(gabbro_queue* queue, const gabbro_batch_view* a,
                                            const gabbro_batch_view* values, const gabbro_batch_view* u,
                                            const gabbro_batch_view* v, gabbro_vector_view info,
                                            const gabbro_batched_options* options);

#endif
