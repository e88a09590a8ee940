// Between a rank's own block and its wide rows (share.hpp). A thread per row.
#include "sparse/search.cl"

// Each wide row is one of the block's, if that has so many, and then one of the rest's.
KERNEL(join_rows, VALUE(i64, rows) VALUE(i64, own_rows) IN(i32, own_offsets) IN(i32, own_columns) IN(scalar, own_values)
                  IN(i32, rest_offsets) IN(i32, rest_columns) IN(scalar, rest_values) OUT(i32, offsets)
                  OUT(i32, columns) OUT(scalar, values)) {
  FOR_EACH(row, rows + 1) {
    const i32 own_begin = own_offsets[smaller(row, own_rows)];
    const i32 own_end = own_offsets[smaller(row + 1, own_rows)];
    const i32 rest_begin = rest_offsets[row];
    const i32 rest_end = rest_offsets[smaller(row + 1, rows)];
    offsets[row] = own_begin + rest_begin;
    for (i32 k = own_begin; k < own_end; ++k) {
      columns[k + rest_begin] = own_columns[k];
      values[k + rest_begin] = own_values[k];
    }
    for (i32 k = rest_begin; k < rest_end; ++k) {
      columns[k + own_end] = rest_columns[k];
      values[k + own_end] = rest_values[k];
    }
  }
}

KERNEL(count_own_entries, VALUE(i64, rows) VALUE(i64, own_cols) IN(i32, offsets) IN(i32, columns) OUT(i32, counts)) {
  FOR_EACH(row, rows) counts[row] = (i32)first_at_least(columns, offsets[row], offsets[row + 1], own_cols) - offsets[row];
}

// The rest become triplets.
KERNEL(cut_rows, VALUE(i64, rows) IN(i32, offsets) IN(i32, columns) IN(scalar, values) IN(i32, own_offsets)
                 OUT(i32, own_columns) OUT(scalar, own_values) OUT(i32, rest_rows) OUT(i32, rest_columns)
                 OUT(scalar, rest_values)) {
  FOR_EACH(row, rows) {
    const i32 rest_begin = offsets[row] - own_offsets[row];
    const i32 own_end = own_offsets[row + 1];
    for (i32 k = own_offsets[row]; k < own_end; ++k) {
      own_columns[k] = columns[k + rest_begin];
      own_values[k] = values[k + rest_begin];
    }
    for (i32 k = rest_begin, end = offsets[row + 1] - own_end; k < end; ++k) {
      rest_rows[k] = (i32)row;
      rest_columns[k] = columns[k + own_end];
      rest_values[k] = values[k + own_end];
    }
  }
}
