/* Level-3 BLAS, and the rules that level 2 shares.
 *
 * Operands have one type and any strides. The last one is written, and must not overlap another. No call waits.
 * With beta = 0 the output is not read, and with alpha = 0 the inputs are not. A sum of no terms is 0.
 * Of a symmetric, Hermitian or triangular matrix only the named triangle is read or written. The imaginary parts on a
 * Hermitian diagonal are not read, and in an output become 0. For real types Hermitian means symmetric.
 * A solve does not look for a zero on the diagonal: that gives infinities or NaN. */
#ifndef GABBRO_BLAS3_H
#define GABBRO_BLAS3_H

#include <gabbro/modes.h>
#include <gabbro/queue.h>
#include <gabbro/view.h>

/* C = alpha op_a(A) op_b(B) + beta C */
GABBRO_API gabbro_status gabbro_gemm(gabbro_queue* queue, gabbro_op op_a, gabbro_op op_b, gabbro_scalar_view alpha,
                                     gabbro_matrix_view a, gabbro_matrix_view b, gabbro_scalar_view beta,
                                     gabbro_matrix_view c);

/* C = alpha A B + beta C, or from the right alpha B A + beta C, with a symmetric A. */
GABBRO_API gabbro_status gabbro_symm(gabbro_queue* queue, gabbro_side side, gabbro_triangle triangle,
                                     gabbro_scalar_view alpha, gabbro_matrix_view a, gabbro_matrix_view b,
                                     gabbro_scalar_view beta, gabbro_matrix_view c);

/* The same with a Hermitian A. */
GABBRO_API gabbro_status gabbro_hemm(gabbro_queue* queue, gabbro_side side, gabbro_triangle triangle,
                                     gabbro_scalar_view alpha, gabbro_matrix_view a, gabbro_matrix_view b,
                                     gabbro_scalar_view beta, gabbro_matrix_view c);

/* One triangle of C = alpha op(A) op(A)^T + beta C. For complex types op is not the adjoint. */
GABBRO_API gabbro_status gabbro_syrk(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op,
                                     gabbro_scalar_view alpha, gabbro_matrix_view a, gabbro_scalar_view beta,
                                     gabbro_matrix_view c);

/* One triangle of C = alpha op(A) op(A)^H + beta C, with real coefficients. For complex types op is not the
 * transpose. */
GABBRO_API gabbro_status gabbro_herk(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op,
                                     gabbro_scalar_view alpha, gabbro_matrix_view a, gabbro_scalar_view beta,
                                     gabbro_matrix_view c);

/* One triangle of C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C. For complex types op is not the adjoint. */
GABBRO_API gabbro_status gabbro_syr2k(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op,
                                      gabbro_scalar_view alpha, gabbro_matrix_view a, gabbro_matrix_view b,
                                      gabbro_scalar_view beta, gabbro_matrix_view c);

/* One triangle of C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, with a real beta. For complex types
 * op is not the transpose. */
GABBRO_API gabbro_status gabbro_her2k(gabbro_queue* queue, gabbro_triangle triangle, gabbro_op op,
                                      gabbro_scalar_view alpha, gabbro_matrix_view a, gabbro_matrix_view b,
                                      gabbro_scalar_view beta, gabbro_matrix_view c);

/* B = alpha op(A) B, or from the right alpha B op(A), with a triangular A. */
GABBRO_API gabbro_status gabbro_trmm(gabbro_queue* queue, gabbro_side side, gabbro_triangle triangle, gabbro_op op,
                                     gabbro_diagonal diagonal, gabbro_scalar_view alpha, gabbro_matrix_view a,
                                     gabbro_matrix_view b);

/* Overwrites B with the X of op(A) X = alpha B, or from the right of X op(A) = alpha B, with a triangular A. */
GABBRO_API gabbro_status gabbro_trsm(gabbro_queue* queue, gabbro_side side, gabbro_triangle triangle, gabbro_op op,
                                     gabbro_diagonal diagonal, gabbro_scalar_view alpha, gabbro_matrix_view a,
                                     gabbro_matrix_view b);

#endif
