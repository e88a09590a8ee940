// Merges a few sorted rows of B into one.

enum { merged_at_once = 8, list_ended = 0x7fffffff };

// They are named by A's entries from `first` on. Without columns and weights, A's entry k is a 1 in column k. Returns
// how many entries result. Either output may be null.
FUNCTION i32 merge_row(i32 first, i32 lists, GLOBAL const i32* a_columns, GLOBAL const scalar* weights,
                       GLOBAL const i32* b_offsets, GLOBAL const i32* b_columns, GLOBAL const scalar* b_values,
                       GLOBAL i32* columns, GLOBAL scalar* values) {
  i32 cursor[merged_at_once];
  i32 end[merged_at_once];
  i32 head[merged_at_once];
  scalar weight[merged_at_once];
  i32 least = list_ended;
  UNROLL
  for (i32 k = 0; k < merged_at_once; ++k) {
    cursor[k] = 0;
    end[k] = 0;
    weight[k] = weights && k < lists ? weights[first + k] : ONE;
    if (k < lists) {
      const i32 list = a_columns ? a_columns[first + k] : first + k;
      cursor[k] = b_offsets[list];
      end[k] = b_offsets[list + 1];
    }
    head[k] = cursor[k] < end[k] ? b_columns[cursor[k]] : list_ended;
    least = smaller(least, head[k]);
  }
  i32 count = 0;
  for (; least != list_ended; ++count) {
    const i32 column = least;
    scalar terms[merged_at_once];
    UNROLL
    for (i32 k = 0; k < merged_at_once; ++k) terms[k] = values && head[k] == column ? b_values[cursor[k]] : ZERO;
    scalar sum = ZERO;
    least = list_ended;
    UNROLL
    for (i32 k = 0; k < merged_at_once; ++k) {
      if (head[k] == column) {
        sum = IS_COMPLEX && !weights ? sum + terms[k] : mul_add(weight[k], terms[k], sum);
        ++cursor[k];
        head[k] = cursor[k] < end[k] ? b_columns[cursor[k]] : list_ended;
      }
    }
    UNROLL
    for (i32 k = 0; k < merged_at_once; ++k) least = smaller(least, head[k]);
    if (columns) columns[count] = column;
    if (values) values[count] = sum;
  }
  return count;
}
