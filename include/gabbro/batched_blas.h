/* BLAS on batches. batch_view.h has the rules. Here `info` may be all zero, for none, unless an operand has pointers or
 * sizes on the device. With beta = 0 the output is not read, and with alpha = 0 the inputs are not. */
#ifndef GABBRO_BATCHED_BLAS_H
#define GABBRO_BATCHED_BLAS_H

#include <gabbro/batch_view.h>
#include <gabbro/queue.h>

/* y = alpha op(A) x + beta y */
GABBRO_API gabbro_status gabbro_batched_gemv(gabbro_queue* queue, gabbro_op op, gabbro_scalar_view alpha,
                                             const gabbro_batch_view* a, const gabbro_batch_view* x,
                                             gabbro_scalar_view beta, const gabbro_batch_view* y,
                                             gabbro_vector_view info, const gabbro_batched_options* options);

/* C = alpha op_a(A) op_b(B) + beta C */
GABBRO_API gabbro_status gabbro_batched_gemm(gabbro_queue* queue, gabbro_op op_a, gabbro_op op_b,
                                             gabbro_scalar_view alpha, const gabbro_batch_view* a,
                                             const gabbro_batch_view* b, gabbro_scalar_view beta,
                                             const gabbro_batch_view* c, gabbro_vector_view info,
                                             const gabbro_batched_options* options);

/* One triangle of C = alpha op(A) op(A)^T + beta C. For complex types op is not the adjoint. */
GABBRO_API gabbro_status gabbro_batched_syrk(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op,
                                             gabbro_scalar_view alpha, const gabbro_batch_view* a,
                                             gabbro_scalar_view beta, const gabbro_batch_view* c,
                                             gabbro_vector_view info, const gabbro_batched_options* options);

/* One triangle of C = alpha op(A) op(A)^H + beta C, with real coefficients; its diagonal becomes real. For complex
 * types op is not the transpose. */
GABBRO_API gabbro_status gabbro_batched_herk(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op,
                                             gabbro_scalar_view alpha, const gabbro_batch_view* a,
                                             gabbro_scalar_view beta, const gabbro_batch_view* c,
                                             gabbro_vector_view info, const gabbro_batched_options* options);

/* Overwrites B with the X of op(A) X = alpha B, or from the right of X op(A) = alpha B. As in BLAS, a zero on the
 * diagonal is not looked for: it gives infinities or NaN. */
GABBRO_API gabbro_status gabbro_batched_trsm(gabbro_queue* queue, gabbro_side side, gabbro_triangle triangle,
                                             gabbro_op op, gabbro_diagonal diagonal, gabbro_scalar_view alpha,
                                             const gabbro_batch_view* a, const gabbro_batch_view* b,
                                             gabbro_vector_view info, const gabbro_batched_options* options);

#endif
