/* Orders and scales for a sparse matrix's rows and columns. gabbro_sparse_permute and gabbro_sparse_scale_rows_cols
 * apply them.
 *
 * Element k of an order is the old number, from 0, of the row or column that comes k-th. Orders have 32 or 64 bits.
 * Scales are positive, have the matrix's real type, and go by the old numbers. Results lie on the host or the device,
 * and must not overlap. Each call waits. A matrix with 2^31 - 1 or more rows, columns or entries is
 * GABBRO_UNSUPPORTED. */
#ifndef GABBRO_ORDERING_H
#define GABBRO_ORDERING_H

#include <gabbro/sparse.h>

typedef int32_t gabbro_ordering;
enum {
  GABBRO_ORDERING_REVERSE_CUTHILL_MCKEE = 1, /* For a narrow band. */
  GABBRO_ORDERING_MINIMUM_DEGREE = 2,        /* For little fill in a factorization. */
  GABBRO_ORDERING_NESTED_DISSECTION = 3      /* The same. It takes longer, and is better for large meshes. */
};

/* One order for both the rows and the columns of a square matrix, from the pattern of A + A^T. Stored zeros count. */
GABBRO_API gabbro_status gabbro_sparse_ordering(gabbro_queue* queue, const gabbro_sparse* a, gabbro_ordering kind,
                                                gabbro_vector_view order);

typedef struct gabbro_matching_info {
  size_t size;
  int64_t rank; /* The structural rank: the most nonzero entries of which no two share a row or a column. */
  /* 0 if scales that make the pairs 1 would leave the type's range. Those given then bound the entries only. */
  int32_t unit_diagonal;
  int32_t reserved;
} gabbro_matching_info;

/* Puts large entries on the diagonal of a matrix of any shape. A(row_order[k], col_order[k]) is nonzero for each k
 * below the rank; those rows are in their old order, so a square matrix of full structural rank keeps its rows in
 * place. If the rank is min(rows, cols), no such entries have a larger product of magnitudes.
 *
 * The scales give those entries the magnitude 1, and no other entry more. Entries that are zero or not finite count as
 * absent. Any of the results may be NULL. */
GABBRO_API gabbro_status gabbro_sparse_match(gabbro_queue* queue, const gabbro_sparse* a,
                                             const gabbro_vector_view* row_order, const gabbro_vector_view* col_order,
                                             const gabbro_vector_view* row_scale, const gabbro_vector_view* col_scale,
                                             gabbro_matching_info* info);

/* Powers of two that bring the largest magnitude of each row and each column to at least 1/2 and below 2, as far as the
 * type's range allows. For a symmetric or Hermitian matrix both scales are the same. Entries that are zero or not
 * finite count as absent, and a row or column without any gets 1. */
GABBRO_API gabbro_status gabbro_sparse_equilibrate(gabbro_queue* queue, const gabbro_sparse* a,
                                                   gabbro_vector_view row_scale, gabbro_vector_view col_scale);

#endif
