/* QR factorizations of batches, and least squares. batch_view.h has the rules. */
#ifndef GABBRO_BATCHED_QR_H
#define GABBRO_BATCHED_QR_H

#include <gabbro/batch_view.h>
#include <gabbro/queue.h>

/* Overwrites each A, of any shape, with R and LAPACK's reflectors. `tau` has at least min(rows, cols) rows. */
GABBRO_API gabbro_status gabbro_batched_geqrf(gabbro_queue* queue, const gabbro_batch_view* a,
                                              const gabbro_batch_view* tau, gabbro_vector_view info,
                                              const gabbro_batched_options* options);

/* C = op(Q) C, or from the right C op(Q), with `a` and `tau` as geqrf left them. Q's order is A's number of rows. */
GABBRO_API gabbro_status gabbro_batched_apply_q(gabbro_queue* queue, gabbro_side side, gabbro_op op,
                                                const gabbro_batch_view* a, const gabbro_batch_view* tau,
                                                const gabbro_batch_view* c, gabbro_vector_view info,
                                                const gabbro_batched_options* options);

/* Writes Q's first columns to `q`, which has A's rows and at most as many columns. */
GABBRO_API gabbro_status gabbro_batched_form_q(gabbro_queue* queue, const gabbro_batch_view* a,
                                               const gabbro_batch_view* tau, const gabbro_batch_view* q,
                                               gabbro_vector_view info, const gabbro_batched_options* options);

#endif
