/* Cholesky factorizations of batches of Hermitian positive definite matrices. batch_view.h has the rules.
 *
 * A positive info is the order of the first leading minor that is not positive definite. The factor is then
 * unfinished, its diagonal holds a value there that is not positive, and the right-hand sides are not written.
 */
#ifndef GABBRO_BATCHED_CHOLESKY_H
#define GABBRO_BATCHED_CHOLESKY_H

#include <gabbro/batch_view.h>
#include <gabbro/queue.h>

/* Overwrites one triangle of each A with the L of A = L L^H, or the U of A = U^H U. */
GABBRO_API gabbro_status gabbro_batched_potrf(gabbro_queue* queue, gabbro_triangle triangle, const gabbro_batch_view* a,
                                              gabbro_vector_view info, const gabbro_batched_options* options);

/* Overwrites B with the X of A X = B, from A's factor. */
GABBRO_API gabbro_status gabbro_batched_potrs(gabbro_queue* queue, gabbro_triangle triangle,
                                              const gabbro_batch_view* factor, const gabbro_batch_view* b,
                                              gabbro_vector_view info, const gabbro_batched_options* options);

/* Overwrites A's triangle with its factor, and B with the X of A X = B. */
GABBRO_API gabbro_status gabbro_batched_posv(gabbro_queue* queue, gabbro_triangle triangle, const gabbro_batch_view* a,
                                             const gabbro_batch_view* b, gabbro_vector_view info,
                                             const gabbro_batched_options* options);

#endif
