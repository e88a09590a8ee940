// Cuts rows into pieces of at most `most` entries.

KERNEL(count_pieces, VALUE(i64, rows) VALUE(i32, most) IN(i32, offsets) OUT(i32, counts)) {
  FOR_EACH(row, rows) counts[row] = (i32)(((i64)offsets[row + 1] - offsets[row] + most - 1) / most);
}

// A thread per piece, and one for the end of the last.
KERNEL(start_pieces, VALUE(i64, rows) VALUE(i64, pieces) VALUE(i32, most) IN(i32, offsets) IN(i32, first_pieces)
                     OUT(i32, starts)) {
  FOR_EACH(piece, pieces + 1) {
    i64 row = 0;
    for (i64 after = rows + 1; after - row > 1;) {
      const i64 middle = (row + after) / 2;
      if (first_pieces[middle] <= piece) {
        row = middle;
      } else {
        after = middle;
      }
    }
    starts[piece] = offsets[row] + (i32)(piece - first_pieces[row]) * most;
  }
}
