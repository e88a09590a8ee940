// Leaves each group's sum and largest of n counts. They are `counts`; or else the lengths of A's rows; or, with B's
// offsets too, the terms of the rows of A B.
KERNEL(tally, VALUE(i64, n) IN(i32, counts) IN(i32, offsets) IN(i32, columns) IN(i32, b_offsets) OUT(i64, results)) {
  i64 sum = 0;
  i64 most = 0;
  FOR_EACH(row, n) {
    i64 count = 0;
    if (b_offsets) {
      for (i32 k = offsets[row]; k < offsets[row + 1]; ++k) count += b_offsets[columns[k] + 1] - b_offsets[columns[k]];
    } else {
      count = counts ? counts[row] : offsets[row + 1] - offsets[row];
    }
    sum += count;
    most = larger(most, count);
  }
  LOCAL i64* const pairs = SHARED(i64);
  pairs[THREAD_ID] = sum;
  pairs[GROUP_SIZE + THREAD_ID] = most;
  BARRIER();
  if (THREAD_ID == 0) {
    for (i32 t = 1; t < GROUP_SIZE; ++t) {
      sum += pairs[t];
      most = larger(most, pairs[GROUP_SIZE + t]);
    }
    results[2 * GROUP_ID] = sum;
    results[2 * GROUP_ID + 1] = most;
  }
}
