// How a kernel takes a batch. BATCH_IN and BATCH_OUT stand among its parameters, and batch.cl finds each matrix.
#ifndef GABBRO_BATCHED_SHAPE_H
#define GABBRO_BATCHED_SHAPE_H

// NOLINTBEGIN(modernize-macro-to-enum, modernize-use-using, bugprone-macro-parentheses): OpenCL C reads this too
#define BATCH_TABLES_(name)       \
  VALUE(BatchShape, name##_shape) \
  IN(i64, name##_table) IN(i32, name##_rows) IN(i32, name##_cols) IN(i32, name##_leading)
#define BATCH_IN(type, name) IN(type, name) BATCH_TABLES_(name)
#define BATCH_OUT(type, name) OUT(type, name) BATCH_TABLES_(name)

// The negative values of info, as batch_view.h has them.
#define BAD_SIZE (-1)
#define SHORT_LEADING (-2)
#define MISMATCH (-3)
#define NULL_POINTER (-4)
#define BAD_PIVOT (-5)

#ifdef __cplusplus
#include "runtime/kernel/number.hpp"
namespace gabbro::impl {
#endif

typedef struct BatchShape {
  i32 by_pointer;  // Whether the table holds pointers, not offsets.
  i64 stride;
  i64 row_stride;
  i64 col_stride;
  i32 rows;
  i32 cols;
} BatchShape;

#ifdef __cplusplus
}  // namespace gabbro::impl
#endif
// NOLINTEND(modernize-macro-to-enum, modernize-use-using, bugprone-macro-parentheses)

#endif
