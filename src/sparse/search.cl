// Finding an entry in a sorted row.

// The first position in [low, high) that holds at least `value`, or high.
FUNCTION i64 first_at_least(GLOBAL const index_t* sorted, i64 low, i64 high, i64 value) {
  while (low < high) {
    const i64 middle = low + (high - low) / 2;
    if (sorted[middle] < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

FUNCTION scalar entry_at(GLOBAL const index_t* offsets, GLOBAL const index_t* columns, GLOBAL const scalar* values,
                         i64 row, i64 column) {
  const i64 end = offsets[row + 1];
  const i64 found = first_at_least(columns, offsets[row], end, column);
  return found < end && columns[found] == column ? values[found] : ZERO;
}
