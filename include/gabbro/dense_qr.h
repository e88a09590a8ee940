/* QR and LQ factorizations in place, with LAPACK's reflectors. A has any shape and strides, and `tau` has at least
 * min(rows, cols) elements. What a call writes must not overlap its other operands. No call waits for the device,
 * unless A lies on the host. All but geqp3 and the forming of Q allow that, as dense_lu.h says of getrf. */
#ifndef GABBRO_DENSE_QR_H
#define GABBRO_DENSE_QR_H

#include <gabbro/modes.h>
#include <gabbro/queue.h>
#include <gabbro/view.h>

/* A = Q R. Overwrites A with R, and below the diagonal with the reflectors. */
GABBRO_API gabbro_status gabbro_geqrf(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view tau);

/* A P = Q R, where each step takes the longest of the columns that remain. `columns` gets a GABBRO_INT32 for each of
 * A's, and is contiguous: column j of A P is column columns[j] of A, counted from 1. */
GABBRO_API gabbro_status gabbro_geqp3(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view columns,
                                      gabbro_vector_view tau);

/* C = op(Q) C, or from the right C op(Q), with `a` and `tau` as geqrf or geqp3 left them. Q's order is A's number of
 * rows. */
GABBRO_API gabbro_status gabbro_apply_q(gabbro_queue* queue, gabbro_side side, gabbro_op op, gabbro_matrix_view a,
                                        gabbro_vector_view tau, gabbro_matrix_view c);

/* Writes Q's first columns to `q`, which has A's rows and at most as many columns. */
GABBRO_API gabbro_status gabbro_form_q(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view tau,
                                       gabbro_matrix_view q);

/* A = L Q. Overwrites A with L, and above the diagonal with the reflectors. */
GABBRO_API gabbro_status gabbro_gelqf(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view tau);

/* As gabbro_apply_q, with `a` and `tau` as gelqf left them. Q's order is A's number of columns. */
GABBRO_API gabbro_status gabbro_apply_q_of_lq(gabbro_queue* queue, gabbro_side side, gabbro_op op, gabbro_matrix_view a,
                                              gabbro_vector_view tau, gabbro_matrix_view c);

/* Writes that Q's first rows to `q`, which has A's columns and at most as many rows. */
GABBRO_API gabbro_status gabbro_form_q_of_lq(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view tau,
                                             gabbro_matrix_view q);

#endif
