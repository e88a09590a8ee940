#include "sparse/sliced_layout.h"
#include "core/factor.cl"
#include "core/reduce.cl"
#include "sparse/product.cl"
#include "sparse/sliced_column.cl"

// A thread per row, the last slice's missing ones included.
KERNEL(write_values, VALUE(i64, rows) VALUE(i64, slices) VALUE(i32, encoding) IN(i32, offsets) IN(scalar, csr_values)
                     IN(i32, slot_starts) IN(i32, pattern) OUT(scalar, values)) {
  FOR_EACH(row, slices * SLICE_ROWS) {
    const i32 lane = (i32)(row % SLICE_ROWS);
    i32 entry = offsets[smaller(row, rows)];
    const i32 end = offsets[smaller(row + 1, rows)];
    const i64 last_slot = slot_starts[row / SLICE_ROWS + 1];
    for (i64 slot = slot_starts[row / SLICE_ROWS]; slot < last_slot; ++slot) {
      const bool present = encoding == BY_DIAGONALS ? (((u32)pattern[2 * slot + 1] >> lane) & 1U) != 0 : entry < end;
      values[slot * SLICE_ROWS + lane] = present ? csr_values[entry++] : ZERO;
    }
  }
}

// Takes the slots four at a time, so that their loads are in flight together.
FUNCTION scalar sliced_row(i32 encoding, GLOBAL const i32* slot_starts, GLOBAL const i32* pattern,
                           GLOBAL const scalar* values, GLOBAL const scalar* x, i32 row, i32 conjugated) {
  const i64 end = slot_starts[row / SLICE_ROWS + 1];
  scalar sum = ZERO;
  for (i64 slot = slot_starts[row / SLICE_ROWS]; slot < end; slot += 4) {
    scalar a[4];
    i32 column[4];
    UNROLL
    for (i32 k = 0; k < 4; ++k) {
      a[k] = slot + k < end ? values[(slot + k) * SLICE_ROWS + (row & (SLICE_ROWS - 1))] : ZERO;
      column[k] = slot + k < end ? column_in_slot(encoding, pattern, slot + k, row) : NO_COLUMN;
    }
    UNROLL
    for (i32 k = 0; k < 4; ++k) sum = add_term(sum, a[k], column[k] == NO_COLUMN ? ZERO : x[column[k]], conjugated);
  }
  return sum;
}

// A thread per row. Bound by reading the values.
KERNEL(multiply, VALUE(i64, rows) VALUE(i32, encoding) IN(i32, slot_starts) IN(i32, pattern) IN(scalar, values)
                 VALUE(i32, conjugated) VALUE(scalar, alpha_value) IN(scalar, alpha_on_device) IN(scalar, x)
                 VALUE(scalar, beta_value) IN(scalar, beta_on_device) OUT(scalar, y) IN(scalar, w)
                 OUT(scalar, w_dot_y) OUT(scalar, y_dot_y) IN(i32, stop)) {
  if (stop && *stop) return;
  const scalar alpha = coefficient(alpha_value, alpha_on_device);
  const scalar beta = coefficient(beta_value, beta_on_device);
  Sum cross = EMPTY_SUM;
  Sum squares = EMPTY_SUM;
  FOR_EACH(row, rows) {
    const scalar sum =
        encoding == BY_DIAGONALS ? sliced_row(BY_DIAGONALS, slot_starts, pattern, values, x, (i32)row, conjugated)
        : encoding == BY_DELTAS  ? sliced_row(BY_DELTAS, slot_starts, pattern, values, x, (i32)row, conjugated)
                                 : sliced_row(BY_COLUMNS, slot_starts, pattern, values, x, (i32)row, conjugated);
    const scalar result = row_result(alpha, sum, beta, y + row);
    if (w) {
      ADD_TO(cross, conj_mul(w[row], result));
      ADD_TO(squares, SCALAR(abs_squared(result), 0));
    }
    y[row] = result;
  }
  if (w) leave_two_partials(group, THREAD_TOTAL(cross), w_dot_y, THREAD_TOTAL(squares), y_dot_y);
}
