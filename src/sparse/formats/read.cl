// The elements of strips as triplets. A thread has one element.
#include "sparse/search.cl"

// Lists them row by row, so that sorted input needs no sort. `kept` is 0 for padding and for what lies outside the
// matrix. The indices are `wide` or else `narrow`, and one that is out of range raises the flag.
KERNEL(list_elements, VALUE(i64, count) VALUE(i64, rows) VALUE(i64, cols) VALUE(i64, strips) VALUE(i64, height)
                      VALUE(i64, unit_cols) VALUE(i32, by_rows) VALUE(i32, padded) VALUE(i32, pads_with_first)
                      IN(index_t, starts) IN(i32, narrow) IN(i64, wide) VALUE(i64, stride) VALUE(i64, base)
                      OUT(index_t, row_indices) OUT(index_t, columns) OUT(index_t, places) OUT(index_t, kept)
                      OUT(i32, fault)) {
  const i64 unit_values = height * unit_cols;
  const u64 limit = (u64)((cols + unit_cols - 1) / unit_cols);
  FOR_EACH(k, count) {
    const i64 strip = first_at_least(starts, 0, strips, k / unit_values + 1) - 1;
    const i64 first = starts[strip];
    const i64 width = (starts[strip + 1] - first) * unit_cols;
    const i64 down = (k - first * unit_values) / width;
    const i64 slot = k - first * unit_values - down * width;
    const i64 unit = first + slot / unit_cols;
    const i64 across = slot % unit_cols;
    const i64 place = unit * unit_values + (by_rows != 0 ? down * unit_cols + across : across * height + down);
    const i64 at = (padded != 0 ? place : unit) * stride;
    const i64 index = wide ? wide[at] : narrow[at];

    const i64 row = strip * height + down;
    const bool in_range = (u64)index - (u64)base < limit;
    const bool is_padding = padded != 0 && (index == -1 || (pads_with_first != 0 && index == base && slot > 0));
    const bool is_used = row < rows && !is_padding;
    if (is_used && !in_range) raise_flag(fault);
    const i64 column = in_range ? (index - base) * unit_cols + across : cols;
    row_indices[k] = (index_t)row;
    columns[k] = (index_t)column;
    places[k] = (index_t)place;
    kept[k] = is_used && column < cols ? 1 : 0;
  }
}
