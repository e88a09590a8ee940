#include "sparse/search.cl"

KERNEL(invert_order, VALUE(i64, n) IN(i32, old_rows) OUT(i32, new_rows)) {
  FOR_EACH(row, n) new_rows[old_rows[row]] = (i32)row;
}

// Where each row enters a range of columns, and how many entries it has there.
KERNEL(measure_part, VALUE(i64, rows) VALUE(i64, first_col) VALUE(i64, cols) IN(i32, offsets) IN(i32, columns)
                     OUT(i32, firsts) OUT(i32, counts)) {
  FOR_EACH(row, rows) {
    const i64 first = first_at_least(columns, offsets[row], offsets[row + 1], first_col);
    firsts[row] = (i32)first;
    counts[row] = (i32)(first_at_least(columns, first, offsets[row + 1], first_col + cols) - first);
  }
}

// A thread per entry of the part. Its columns come in holding each entry's row.
KERNEL(copy_part, VALUE(i64, nnz) VALUE(i64, first_col) IN(i32, firsts) IN(i32, columns) IN(i32, source)
                  IN(i32, part_offsets) OUT(i32, part_columns) OUT(i32, part_source)) {
  FOR_EACH(k, nnz) {
    const i32 row = part_columns[k];
    const i64 from = firsts[row] + (k - part_offsets[row]);
    part_columns[k] = columns[from] - (i32)first_col;
    part_source[k] = source[from];
  }
}
