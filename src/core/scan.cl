// Prefix sums in two launches, so that no group waits for another. Each group owns one stretch of the counts: it first
// adds it up, and then scans it, starting from the stretches before. Two reads and one write of each count.
// Shared memory holds 2 GROUP_SIZE indices.

enum { counts_per_thread = 8 };

// The sum of the values of the threads before this one. *total becomes that of all threads.
FUNCTION index_t sum_before(Group group, index_t value, index_t* total) {
  LOCAL index_t* const sums = SHARED(index_t);
  index_t sum = value;
  i32 side = 0;
  for (i32 reach = 1; reach < GROUP_SIZE; reach *= 2) {
    sums[side + THREAD_ID] = sum;
    BARRIER();
    if (THREAD_ID >= reach) sum += sums[side + THREAD_ID - reach];
    side = GROUP_SIZE - side;
  }
  *total = sum;
  if (GROUP_SIZE > 1) {
    sums[side + THREAD_ID] = sum;
    BARRIER();
    *total = sums[side + GROUP_SIZE - 1];
    BARRIER();
  }
  return sum - value;
}

KERNEL(add_stretches, VALUE(i64, n) VALUE(i64, stretch) IN(index_t, counts) OUT(index_t, stretch_totals)) {
  const i64 end = smaller(n, (GROUP_ID + 1) * stretch);
  index_t sum = 0;
  for (i64 i = GROUP_ID * stretch + THREAD_ID; i < end; i += GROUP_SIZE) sum += counts[i];
  index_t total = 0;
  sum_before(group, sum, &total);
  if (THREAD_ID == 0) stretch_totals[GROUP_ID] = total;
}

// A stretch is a whole number of tiles of counts_per_thread GROUP_SIZE.
KERNEL(scan_stretches, VALUE(i64, n) VALUE(i64, stretch) IN(index_t, stretch_totals) OUT(index_t, counts)) {
  index_t earlier = 0;
  for (i64 k = THREAD_ID; k < GROUP_ID; k += GROUP_SIZE) earlier += stretch_totals[k];
  index_t carried = 0;
  sum_before(group, earlier, &carried);

  const i64 end = smaller(n, (GROUP_ID + 1) * stretch);
  for (i64 tile = GROUP_ID * stretch; tile < end; tile += (i64)counts_per_thread * GROUP_SIZE) {
    const i64 first = tile + (i64)counts_per_thread * THREAD_ID;
    index_t mine[counts_per_thread];
    index_t sum = 0;
    UNROLL
    for (i32 k = 0; k < counts_per_thread; ++k) {
      mine[k] = sum;
      if (first + k < end) sum += counts[first + k];
    }
    index_t of_tile = 0;
    const index_t start = carried + sum_before(group, sum, &of_tile);
    UNROLL
    for (i32 k = 0; k < counts_per_thread; ++k) {
      if (first + k < end) counts[first + k] = start + mine[k];
    }
    carried += of_tile;
  }
  if (GROUP_ID == GROUP_COUNT - 1 && THREAD_ID == 0) counts[n] = carried;
}
