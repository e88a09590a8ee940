// A sparse product by merging sorted rows.

enum { merged_at_once = 8, list_ended = 0x7fffffff };

// A thread per row of A, which has at most merged_at_once entries: it merges those rows of B. Without columns and
// weights, A's entry k is a 1 in column k. With `counts` it only counts, and without `values` it leaves a pattern.
KERNEL(merge_rows, VALUE(i64, rows) IN(i32, a_offsets) IN(i32, a_columns) IN(scalar, weights) IN(i32, b_offsets)
                   IN(i32, b_columns) IN(scalar, b_values) OUT(i32, counts) IN(i32, offsets) OUT(i32, columns)
                   OUT(scalar, values)) {
  FOR_EACH(row, rows) {
    i32 cursor[merged_at_once];
    i32 end[merged_at_once];
    i32 head[merged_at_once];
    const i32 first = a_offsets[row];
    const i32 lists = a_offsets[row + 1] - first;
    i32 least = list_ended;
    UNROLL
    for (i32 k = 0; k < merged_at_once; ++k) {
      cursor[k] = 0;
      end[k] = 0;
      if (k < lists) {
        const i32 list = a_columns ? a_columns[first + k] : first + k;
        cursor[k] = b_offsets[list];
        end[k] = b_offsets[list + 1];
      }
      head[k] = cursor[k] < end[k] ? b_columns[cursor[k]] : list_ended;
      least = smaller(least, head[k]);
    }
    i32 place = counts ? 0 : offsets[row];
    for (; least != list_ended; ++place) {
      const i32 column = least;
      scalar sum = ZERO;
      least = list_ended;
      UNROLL
      for (i32 k = 0; k < merged_at_once; ++k) {
        if (head[k] == column) {
          if (values) sum += weights ? mul(weights[first + k], b_values[cursor[k]]) : b_values[cursor[k]];
          ++cursor[k];
          head[k] = cursor[k] < end[k] ? b_columns[cursor[k]] : list_ended;
        }
        least = smaller(least, head[k]);
      }
      if (columns) columns[place] = column;
      if (values) values[place] = sum;
    }
    if (counts) counts[row] = place;
  }
}
