// Between a band's storage and the dense blocks that the products and solves take.

// Copies the elements (i, j) with least <= i - j <= most. Without a source they become 0. Items go down the columns,
// each of which has `height` that are or would be copied.
KERNEL(copy_diagonals, VALUE(i64, rows) VALUE(i64, cols) VALUE(i64, least) VALUE(i64, most) VALUE(i64, height)
                       IN(scalar, from) VALUE(i64, from_down) VALUE(i64, from_across) OUT(scalar, to)
                       VALUE(i64, to_down) VALUE(i64, to_across)) {
  if (GROUP_SIZE == 1) {
    FOR_EACH(j, cols) {
      for (i64 i = larger(j + least, (i64)0); i <= smaller(j + most, rows - 1); ++i) {
        to[i * to_down + j * to_across] = from ? from[i * from_down + j * from_across] : ZERO;
      }
    }
    return;
  }
  FOR_EACH(item, height * cols) {
    const i64 j = item / height;
    const i64 i = larger(j + least, (i64)0) + item % height;
    if (i < rows && i <= j + most) to[i * to_down + j * to_across] = from ? from[i * from_down + j * from_across] : ZERO;
  }
}

// Exchanges rows by `count` pivots, in which the first row is `origin` + 1. The first `count` rows are at `head` and
// the others at `tail`. With `staggered`, column j has only the pivots after its own. A thread takes a column.
KERNEL(exchange_rows, VALUE(i64, rows) VALUE(i64, cols) VALUE(i32, count) IN(i32, pivots) VALUE(i64, origin)
                      VALUE(i32, backwards) VALUE(i32, staggered) OUT(scalar, head) VALUE(i64, head_across)
                      OUT(scalar, tail) VALUE(i64, tail_down) VALUE(i64, tail_across)) {
  FOR_EACH(j, cols) {
    for (i32 step = 0; step < count; ++step) {
      const i64 k = backwards != 0 ? count - 1 - step : step;
      const i64 partner = (i64)pivots[k] - 1 - origin;
      if (partner <= k || partner >= rows || (staggered != 0 && k <= j)) continue;
      GLOBAL scalar* const other =
          partner < count ? head + partner + j * head_across : tail + (partner - count) * tail_down + j * tail_across;
      const scalar kept = *other;
      *other = head[k + j * head_across];
      head[k + j * head_across] = kept;
    }
  }
}

// Turns the pivots and the info of the panel at `origin` into the whole matrix's. One group.
KERNEL(record_pivots, VALUE(i32, count) VALUE(i32, origin) VALUE(i64, below) IN(i32, panel_info) OUT(i32, pivots)
                      OUT(i32, info)) {
  for (i32 k = THREAD_ID; k < count; k += GROUP_SIZE) {
    // Only a NaN spreads beyond the band.
    pivots[k] = origin + (pivots[k] - 1 - k <= below ? pivots[k] : k + 1);
  }
  if (THREAD_ID == 0 && *info == 0 && *panel_info != 0) *info = origin + *panel_info;
}
