/* Arithmetic on sparse matrices, on the device.
 *
 * A result is a new matrix that shares nothing with the operands, and gabbro_sparse_update takes its values in its own
 * CSR order. Its pattern follows from the operands' patterns alone: entries that cancel are kept. Calls that make a
 * matrix allocate, and may wait. */
#ifndef GABBRO_SPARSE_ARITHMETIC_H
#define GABBRO_SPARSE_ARITHMETIC_H

#include <gabbro/sparse.h>

/* op(A). With GABBRO_OP_NONE it is a copy. */
GABBRO_API gabbro_status gabbro_sparse_transpose(gabbro_queue* queue, gabbro_op op, const gabbro_sparse* a,
                                                 gabbro_sparse** result);

/* alpha A + beta B, on the union of the two patterns. A coefficient of 0 multiplies like any other. */
GABBRO_API gabbro_status gabbro_sparse_add(gabbro_queue* queue, gabbro_scalar_view alpha, const gabbro_sparse* a,
                                           gabbro_scalar_view beta, const gabbro_sparse* b, gabbro_sparse** result);

/* alpha A */
GABBRO_API gabbro_status gabbro_sparse_scale(gabbro_queue* queue, gabbro_scalar_view alpha, const gabbro_sparse* a,
                                             gabbro_sparse** result);

/* Entry (i, j) is row_factors[i] A(i, j) col_factors[j]. Each vector has A's type or its real type, lies on the host or
 * the device, and may be NULL for ones. */
GABBRO_API gabbro_status gabbro_sparse_scale_rows_cols(gabbro_queue* queue, const gabbro_sparse* a,
                                                       const gabbro_vector_view* row_factors,
                                                       const gabbro_vector_view* col_factors, gabbro_sparse** result);

/* Entry (i, j) is A(row_order[i], col_order[j]). Each order is a permutation that counts from 0, which is checked. It
 * has 32 or 64 bits, lies on the host or the device, and may be NULL for the identity. */
GABBRO_API gabbro_status gabbro_sparse_permute(gabbro_queue* queue, const gabbro_sparse* a,
                                               const gabbro_vector_view* row_order, const gabbro_vector_view* col_order,
                                               gabbro_sparse** result);

/* Writes A(i, i) for each i below min(rows, cols), to the host or the device. An absent entry gives 0. */
GABBRO_API gabbro_status gabbro_sparse_diagonal(gabbro_queue* queue, const gabbro_sparse* a,
                                                gabbro_vector_view diagonal);

/* C = alpha op(A) B + beta C, for dense B and C with any strides, which must not overlap. With beta = 0, C is not read.
 * Once gabbro_sparse_plan has been called for the op, it does not wait. */
GABBRO_API gabbro_status gabbro_sparse_multiply_dense(gabbro_queue* queue, gabbro_op op, gabbro_scalar_view alpha,
                                                      const gabbro_sparse* a, gabbro_matrix_view b,
                                                      gabbro_scalar_view beta, gabbro_matrix_view c);

/* A B. It is GABBRO_UNSUPPORTED if A, B or the product has 2^31 - 1 or more rows, columns or entries. */
GABBRO_API gabbro_status gabbro_sparse_multiply_sparse(gabbro_queue* queue, const gabbro_sparse* a,
                                                       const gabbro_sparse* b, gabbro_sparse** result);

#endif
