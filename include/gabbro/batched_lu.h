/* LU factorizations of batches. batch_view.h has the rules.
 *
 * A positive info is the position, from 1, of the first zero on U's diagonal. With pivoting the factorization is
 * complete all the same. Such a problem's right-hand sides and inverse are not written; its determinant is 0.
 * With GABBRO_PIVOTING_NONE no pivots are read, and any that are given to a factorization become 1, 2, 3 and so on.
 */
#ifndef GABBRO_BATCHED_LU_H
#define GABBRO_BATCHED_LU_H

#include <gabbro/batch_view.h>
#include <gabbro/queue.h>

/* Overwrites each A, of any shape, with the L and U of P A = L U. `pivots` has at least min(rows, cols) rows. */
GABBRO_API gabbro_status gabbro_batched_getrf(gabbro_queue* queue, const gabbro_batch_view* a,
                                              const gabbro_batch_view* pivots, gabbro_vector_view info,
                                              const gabbro_batched_options* options);

/* Factors I - gamma_k J_k into `lu`, as a stiff integrator needs. gamma has J's type, and may have a stride of 0. */
GABBRO_API gabbro_status gabbro_batched_getrf_shifted(gabbro_queue* queue, gabbro_vector_view gamma,
                                                      const gabbro_batch_view* j, const gabbro_batch_view* lu,
                                                      const gabbro_batch_view* pivots, gabbro_vector_view info,
                                                      const gabbro_batched_options* options);

/* Overwrites B with the X of op(A) X = B, from A's factors. */
GABBRO_API gabbro_status gabbro_batched_getrs(gabbro_queue* queue, gabbro_op op, const gabbro_batch_view* lu,
                                              const gabbro_batch_view* pivots, const gabbro_batch_view* b,
                                              gabbro_vector_view info, const gabbro_batched_options* options);

/* Overwrites A with its factors, and B with the X of A X = B. */
GABBRO_API gabbro_status gabbro_batched_gesv(gabbro_queue* queue, const gabbro_batch_view* a,
                                             const gabbro_batch_view* pivots, const gabbro_batch_view* b,
                                             gabbro_vector_view info, const gabbro_batched_options* options);

/* Overwrites B with the X of A X = B, and keeps no factors. A is not written, and up to order 32 it is read once. */
GABBRO_API gabbro_status gabbro_batched_solve(gabbro_queue* queue, const gabbro_batch_view* a,
                                              const gabbro_batch_view* b, gabbro_vector_view info,
                                              const gabbro_batched_options* options);

/* A's inverse, from its factors. */
GABBRO_API gabbro_status gabbro_batched_getri(gabbro_queue* queue, const gabbro_batch_view* lu,
                                              const gabbro_batch_view* pivots, const gabbro_batch_view* inverse,
                                              gabbro_vector_view info, const gabbro_batched_options* options);

/* A's determinant, from its factors. It overflows or underflows only if the result does. */
GABBRO_API gabbro_status gabbro_batched_determinant(gabbro_queue* queue, const gabbro_batch_view* lu,
                                                    const gabbro_batch_view* pivots, gabbro_vector_view determinant,
                                                    gabbro_vector_view info, const gabbro_batched_options* options);

/* The determinant as sign * exp(logarithm), with a real logarithm. A singular matrix has 0 and minus infinity. */
GABBRO_API gabbro_status gabbro_batched_log_determinant(gabbro_queue* queue, const gabbro_batch_view* lu,
                                                        const gabbro_batch_view* pivots, gabbro_vector_view sign,
                                                        gabbro_vector_view logarithm, gabbro_vector_view info,
                                                        const gabbro_batched_options* options);

#endif
