// Steps between triplets and CSR. No thread walks along a row or across empty ones, so the shape does not matter.

// How many of n sorted elements are less than `value`.
FUNCTION i64 count_below(GLOBAL const index_t* sorted, i64 n, i64 value) {
  i64 low = 0;
  while (n > 0) {
    const i64 lower = n >> 1;
    low += sorted[low + lower] < value ? n - lower : 0;
    n = lower;
  }
  return low;
}

// The row of each entry. A thread takes a run of entries, and searches only at its start and across empty rows.
KERNEL(expand_offsets, VALUE(i64, n) VALUE(i64, run_size) VALUE(i64, rows) IN(index_t, offsets)
                       OUT(index_t, row_indices)) {
  FOR_EACH(part, (n + run_size - 1) / run_size) {
    const i64 end = smaller(part * run_size + run_size, n);
    i64 row = 0;
    for (i64 k = part * run_size; k < end; ++k) {
      if (offsets[row + 1] <= k) ++row;
      if (offsets[row + 1] <= k) row = count_below(offsets, rows, k + 1) - 1;
      row_indices[k] = (index_t)row;
    }
  }
}

// Where each row starts among n sorted entries, or, given `places`, among those that remain once duplicates merge.
KERNEL(find_offsets, VALUE(i64, n) VALUE(i64, rows) IN(index_t, row_indices) IN(index_t, places)
                     OUT(index_t, offsets)) {
  FOR_EACH(row, rows + 1) {
    const i64 first = count_below(row_indices, n, row);
    offsets[row] = places ? places[first] : (index_t)first;
  }
}

KERNEL(gather_indices, VALUE(i64, n) IN(index_t, source) IN(index_t, from) OUT(index_t, to)) {
  FOR_EACH(k, n) to[k] = from[source[k]];
}

// 1 for the first of each set of duplicates, and 0 for the others.
KERNEL(mark_firsts, VALUE(i64, n) IN(index_t, row_indices) IN(index_t, columns) OUT(index_t, marks)) {
  FOR_EACH(k, n) marks[k] = k == 0 || row_indices[k] != row_indices[k - 1] || columns[k] != columns[k - 1] ? 1 : 0;
}

// `places` holds the n + 1 prefix sums of the marks.
KERNEL(find_starts, VALUE(i64, n) IN(index_t, places) OUT(index_t, starts)) {
  FOR_EACH(k, n + 1) {
    if (k == n || places[k] != places[k + 1]) starts[places[k]] = (index_t)k;
  }
}
