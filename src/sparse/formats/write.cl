// From CSR to other formats.
#include "sparse/search.cl"

// The largest of each run of lengths, which are given as they are or as offsets.
KERNEL(longest_in_runs, VALUE(i64, n) VALUE(i64, runs) VALUE(i64, run_size) IN(index_t, offsets) IN(index_t, lengths)
                        OUT(index_t, longest)) {
  FOR_EACH(run, runs) {
    const i64 end = smaller(n, (run + 1) * run_size);
    index_t most = 0;
    for (i64 k = run * run_size; k < end; ++k) {
      const index_t length = offsets ? offsets[k + 1] - offsets[k] : lengths[k];
      most = larger(most, length);
    }
    longest[run] = most;
  }
}

// Where each entry lies among the strips' values. It searches the blocks' columns, or else writes those of ELL.
KERNEL(place_entries, VALUE(i64, nnz) IN(index_t, offsets) IN(index_t, rows) IN(index_t, columns) VALUE(i64, height)
                      VALUE(i64, unit_cols) VALUE(i32, by_rows) IN(index_t, starts) IN(index_t, block_columns)
                      OUT(index_t, slot_columns) OUT(i64, places)) {
  FOR_EACH(k, nnz) {
    const i64 strip = rows[k] / height;
    const i64 down = rows[k] - strip * height;
    const i64 across = columns[k] % unit_cols;
    const i64 unit = block_columns
                         ? first_at_least(block_columns, starts[strip], starts[strip + 1], columns[k] / unit_cols)
                         : starts[strip] + k - offsets[rows[k]];
    const i64 place = unit * height * unit_cols + (by_rows != 0 ? down * unit_cols + across : across * height + down);
    if (slot_columns) slot_columns[place] = columns[k];
    places[k] = place;
  }
}

// to[places[k]] = from[source[k]], for values of 2^word_bits words. Either list may be null, for k itself.
KERNEL(move_values, VALUE(i64, n) VALUE(i32, word_bits) IN(index_t, source) IN(i32, from) IN(i64, places) OUT(i32, to)
                    VALUE(i64, stride)) {
  const i64 words = (i64)1 << word_bits;
  FOR_EACH(item, n * words) {
    const i64 k = item >> word_bits;
    const i64 word = item & (words - 1);
    to[(places ? places[k] : k) * stride * words + word] = from[(source ? source[k] : k) * words + word];
  }
}
