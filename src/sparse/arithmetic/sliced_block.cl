// Sliced storage times a block of contiguous columns. A thread has one row of 4 columns, and so reads the matrix once
// for them. Neighbouring groups have the same rows of further columns, and find the matrix in the cache.
#include "sparse/sliced_layout.h"
#include "core/factor.cl"
#include "sparse/product.cl"
#include "sparse/sliced_column.cl"

enum { set_columns = 4, slots_at_once = 4 };

// Bit t of `wanted` is for column t.
FUNCTION void sum_sliced_row(scalar* sums, u32 wanted, i32 row, i32 encoding, GLOBAL const i32* slot_starts,
                             GLOBAL const i32* pattern, GLOBAL const scalar* values, i32 conjugated,
                             GLOBAL const scalar* b, i64 b_across) {
  const i64 end = slot_starts[row / SLICE_ROWS + 1];
  for (i64 slot = slot_starts[row / SLICE_ROWS]; slot < end; slot += slots_at_once) {
    scalar a[slots_at_once];
    i32 column[slots_at_once];
    UNROLL
    for (i32 k = 0; k < slots_at_once; ++k) {
      a[k] = slot + k < end ? values[(slot + k) * SLICE_ROWS + (row & (SLICE_ROWS - 1))] : ZERO;
      column[k] = slot + k < end ? column_in_slot(encoding, pattern, slot + k, row) : NO_COLUMN;
    }
    UNROLL
    for (i32 t = 0; t < set_columns; ++t) {
      UNROLL
      for (i32 k = 0; k < slots_at_once; ++k) {
        const bool present = column[k] != NO_COLUMN && ((wanted >> t) & 1U) != 0;
        sums[t] = add_term(sums[t], a[k], present ? b[t * b_across + column[k]] : ZERO, conjugated);
      }
    }
  }
}

// W lies as C does. The partials of a column's dots start `room` after those of the one before.
KERNEL(multiply_slices, VALUE(i64, rows) VALUE(i32, width) VALUE(i32, encoding) IN(i32, slot_starts) IN(i32, pattern)
                        IN(scalar, values) VALUE(i32, conjugated) VALUE(scalar, alpha_value)
                        IN(scalar, alpha_on_device) IN(scalar, b) VALUE(i64, b_across) VALUE(scalar, beta_value)
                        IN(scalar, beta_on_device) OUT(scalar, c) VALUE(i64, c_across) IN(scalar, w)
                        OUT(scalar, w_dot_c) OUT(scalar, c_dot_c) VALUE(i64, room) IN(i32, stops)) {
  const i64 sets = (width + set_columns - 1) / set_columns;
  const i64 first = GROUP_ID % sets * set_columns;
  const i64 part = GROUP_ID / sets;
  const i64 parts = GROUP_COUNT / sets;
  u32 wanted = 0;
  UNROLL
  for (i32 t = 0; t < set_columns; ++t) {
    if (first + t < width && !(stops && stops[first + t] != 0)) wanted |= 1U << t;
  }
  const scalar alpha = coefficient(alpha_value, alpha_on_device);
  const scalar beta = coefficient(beta_value, beta_on_device);
  const i64 count = wanted != 0 ? rows : 0;
  scalar dots[2 * set_columns] = {ZERO};
  FOR_EACH_IN_PART(row, count, part, parts) {
    scalar sums[set_columns] = {ZERO};
    sum_sliced_row(sums, wanted, (i32)row, encoding, slot_starts, pattern, values, conjugated, b + first * b_across,
                   b_across);
    UNROLL
    for (i32 t = 0; t < set_columns; ++t) {
      if (((wanted >> t) & 1U) != 0) {
        const i64 at = (first + t) * c_across + row;
        const scalar result = row_result(alpha, sums[t], beta, c + at);
        if (w) {
          dots[t] += conj_mul(w[at], result);
          dots[set_columns + t] += SCALAR(abs_squared(result), 0);
        }
        c[at] = result;
      }
    }
  }
  group_sums(group, dots, 2 * set_columns);
  UNROLL
  for (i32 t = 0; t < set_columns; ++t) {
    if (w && THREAD_ID == 0 && first + t < width) {
      w_dot_c[(first + t) * room + part] = dots[t];
      c_dot_c[(first + t) * room + part] = dots[set_columns + t];
    }
  }
}
