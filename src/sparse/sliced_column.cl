// The column of a row's value in a slot (sliced_layout.h), or NO_COLUMN.
FUNCTION i32 column_in_slot(i32 encoding, GLOBAL const i32* pattern, i64 slot, i32 row) {
  const i32 lane = row & (SLICE_ROWS - 1);
  if (encoding == BY_COLUMNS) return pattern[slot * SLICE_ROWS + lane];
  if (encoding == BY_DIAGONALS) {
    const i32 distance = pattern[2 * slot];
    return (((u32)pattern[2 * slot + 1] >> lane) & 1U) != 0 ? row + distance : NO_COLUMN;
  }
  const i32 delta = ((GLOBAL const i16*)pattern)[slot * SLICE_ROWS + lane];
  return delta == NO_DELTA ? NO_COLUMN : row + delta;
}
