/* Batches of matrices, and what all batched routines have in common.
 *
 * - A routine works on `count` independent problems. It does not wait, and once warm it takes no memory from the
 *   driver, so a CUDA graph can capture it. Everything but a coefficient lies on the queue's device.
 * - `info` is a contiguous vector of `count` GABBRO_INT32. Each becomes 0, or positive as in LAPACK, or one of the
 *   negative values below, and then nothing else of that problem is written.
 * - Pivots are GABBRO_INT32 and count from 1, as in LAPACK. They and other vectors are batches of one column.
 * - Where operands share a dimension, those with sizes of their own must agree. One without is cut to fit.
 * - No element that is written may be part of another problem or operand.
 */
#ifndef GABBRO_BATCH_VIEW_H
#define GABBRO_BATCH_VIEW_H

#include <gabbro/modes.h>
#include <gabbro/view.h>

/* Element (i, j) of a matrix lies i * row_stride + j * col_stride elements after its first. No stride is negative, and
 * no two elements of a matrix coincide. An array that is not used has a NULL handle; each holds `count` values. */
typedef struct gabbro_batch_view {
  gabbro_type type;
  gabbro_address data;
  int64_t count;
  int64_t rows; /* Below 2^31. With each_rows, an upper bound; a tight one is fastest. */
  int64_t cols;
  int64_t row_stride;
  int64_t col_stride;

  /* Matrix k starts k * stride elements after data; an input's stride may be 0. Or it starts offsets[k] elements after
   * data, or at pointers[k], which OpenCL does not have. */
  int64_t stride;
  gabbro_address offsets; /* int64_t */
  gabbro_address pointers;

  /* Sizes of its own for each matrix, as int32_t. each_leading stands for whichever of row_stride and col_stride is 0;
   * the other is then 1. */
  gabbro_address each_rows;
  gabbro_address each_cols;
  gabbro_address each_leading;
} gabbro_batch_view;

/* Misuse that only the device can see. */
enum {
  GABBRO_INFO_BAD_SIZE = -1,      /* Negative, or above its bound. */
  GABBRO_INFO_SHORT_LEADING = -2, /* A leading dimension is shorter than what it leads. */
  GABBRO_INFO_MISMATCH = -3,      /* The operands' sizes do not fit each other. */
  GABBRO_INFO_NULL_POINTER = -4,
  GABBRO_INFO_BAD_PIVOT = -5,    /* A pivot that was given is not one that the factorization could have chosen. */
  GABBRO_INFO_BAD_TOLERANCE = -6 /* Negative, or not finite. */
};

typedef struct gabbro_batched_options {
  size_t size;
  /* `count` contiguous GABBRO_INT32, or all zero for none. A problem whose value is 0 is left alone, its info too. */
  gabbro_vector_view active;
  gabbro_pivoting pivoting; /* For LU. With GABBRO_PIVOTING_NONE, pivots may be NULL. */
  int32_t reserved;
} gabbro_batched_options;

#endif
