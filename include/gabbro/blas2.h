/* Level-2 BLAS. blas3.h has the rules. */
#ifndef GABBRO_BLAS2_H
#define GABBRO_BLAS2_H

#include <gabbro/modes.h>
#include <gabbro/queue.h>
#include <gabbro/view.h>

/* y = alpha op(A) x + beta y */
GABBRO_API gabbro_status gabbro_gemv(gabbro_queue* queue, gabbro_op op, gabbro_scalar_view alpha, gabbro_matrix_view a,
                                     gabbro_vector_view x, gabbro_scalar_view beta, gabbro_vector_view y);

/* y = alpha A x + beta y, with a symmetric A. */
GABBRO_API gabbro_status gabbro_symv(gabbro_queue* queue, gabbro_triangle triangle, gabbro_scalar_view alpha,
                                     gabbro_matrix_view a, gabbro_vector_view x, gabbro_scalar_view beta,
                                     gabbro_vector_view y);

/* y = alpha A x + beta y, with a Hermitian A. */
GABBRO_API gabbro_status gabbro_hemv(gabbro_queue* queue, gabbro_triangle triangle, gabbro_scalar_view alpha,
                                     gabbro_matrix_view a, gabbro_vector_view x, gabbro_scalar_view beta,
                                     gabbro_vector_view y);

/* x = op(A) x, with a triangular A. */
GABBRO_API gabbro_status gabbro_trmv(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op,
                                     gabbro_diagonal diagonal, gabbro_matrix_view a, gabbro_vector_view x);

/* Overwrites x with the solution of op(A) y = x, with a triangular A. */
GABBRO_API gabbro_status gabbro_trsv(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op,
                                     gabbro_diagonal diagonal, gabbro_matrix_view a, gabbro_vector_view x);

/* A = alpha x y^H + A */
GABBRO_API gabbro_status gabbro_ger(gabbro_queue* queue, gabbro_scalar_view alpha, gabbro_vector_view x,
                                    gabbro_vector_view y, gabbro_matrix_view a);

/* A = alpha x y^T + A */
GABBRO_API gabbro_status gabbro_geru(gabbro_queue* queue, gabbro_scalar_view alpha, gabbro_vector_view x,
                                     gabbro_vector_view y, gabbro_matrix_view a);

/* One triangle of A = alpha x x^T + A. */
GABBRO_API gabbro_status gabbro_syr(gabbro_queue* queue, gabbro_triangle triangle, gabbro_scalar_view alpha,
                                    gabbro_vector_view x, gabbro_matrix_view a);

/* One triangle of A = alpha x x^H + A, with a real alpha. */
GABBRO_API gabbro_status gabbro_her(gabbro_queue* queue, gabbro_triangle triangle, gabbro_scalar_view alpha,
                                    gabbro_vector_view x, gabbro_matrix_view a);

/* One triangle of A = alpha x y^T + alpha y x^T + A. */
GABBRO_API gabbro_status gabbro_syr2(gabbro_queue* queue, gabbro_triangle triangle, gabbro_scalar_view alpha,
                                     gabbro_vector_view x, gabbro_vector_view y, gabbro_matrix_view a);

/* One triangle of A = alpha x y^H + conj(alpha) y x^H + A. */
GABBRO_API gabbro_status gabbro_her2(gabbro_queue* queue, gabbro_triangle triangle, gabbro_scalar_view alpha,
                                     gabbro_vector_view x, gabbro_vector_view y, gabbro_matrix_view a);

#endif
