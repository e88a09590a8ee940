// r = b - A x, as if computed in twice the precision.
#include "sparse/compensated.cl"
#include "sparse/row_residual.cl"

// A thread per row of at most `longest` entries.
KERNEL(short_rows, VALUE(i64, rows) VALUE(i64, longest) IN(index_t, offsets) IN(index_t, columns) IN(scalar, values)
                   IN(scalar, x) IN(scalar, b) VALUE(i32, cautious) OUT(scalar, r)) {
  FOR_EACH(row, rows) {
    const i64 begin = offsets[row];
    const i64 end = offsets[row + 1];
    if (end - begin <= longest) {
      r[row] = rounded(minus_entries(starting_at(b[row]), columns, values, x, begin, end, 1), cautious);
    }
  }
}

// A group per row that is longer than a tile (tiled.cl). The tile in which such a row ends finds it.
KERNEL(long_rows, VALUE(i64, tiles) VALUE(i64, longest) IN(i64, tile_rows) IN(index_t, offsets) IN(index_t, columns)
                  IN(scalar, values) IN(scalar, x) IN(scalar, b) VALUE(i32, cautious) OUT(scalar, r)) {
  LOCAL Accumulator* const parts = SHARED(Accumulator);
  for (i64 tile = GROUP_ID; tile < tiles; tile += GROUP_COUNT) {
    const i64 row = tile_rows[tile];
    const bool found = row < tile_rows[tile + 1] && offsets[row + 1] - offsets[row] > longest;
    if (found) {
      const i64 first = (i64)offsets[row] + THREAD_ID;
      parts[THREAD_ID] = minus_entries(starting_at(ZERO), columns, values, x, first, offsets[row + 1], GROUP_SIZE);
    }
    BARRIER();
    if (found && THREAD_ID == 0) {
      Accumulator total = starting_at(b[row]);
      for (i32 thread = 0; thread < GROUP_SIZE; ++thread) {
        total.re = merged(total.re, parts[thread].re);
        total.im = merged(total.im, parts[thread].im);
      }
      r[row] = rounded(total, cautious);
    }
    BARRIER();
  }
}
