// A sparse product by merging. A thread has a row of A, with at most merged_at_once entries.
#include "sparse/spgemm/merge_row.cl"

KERNEL(count_merged, VALUE(i64, rows) IN(i32, a_offsets) IN(i32, a_columns) IN(i32, b_offsets) IN(i32, b_columns)
                     OUT(i32, counts)) {
  FOR_EACH(row, rows) {
    counts[row] = merge_row(a_offsets[row], a_offsets[row + 1] - a_offsets[row], a_columns, 0, b_offsets, b_columns, 0, 0, 0);
  }
}

// Without `values` it leaves a pattern.
KERNEL(fill_merged, VALUE(i64, rows) IN(i32, a_offsets) IN(i32, a_columns) IN(scalar, weights) IN(i32, b_offsets)
                    IN(i32, b_columns) IN(scalar, b_values) IN(i32, offsets) OUT(i32, columns) OUT(scalar, values)) {
  FOR_EACH(row, rows) {
    merge_row(a_offsets[row], a_offsets[row + 1] - a_offsets[row], a_columns, weights, b_offsets, b_columns, b_values,
              columns + offsets[row], values ? values + offsets[row] : values);
  }
}
