// Counts the infos that are not 0, and finds the first; -1 means none. Each group leaves its own two results. Without
// infos, it merges those of an earlier launch instead. Shared memory holds two results for each thread.

FUNCTION i64 earlier(i64 p, i64 q) { return (u64)p < (u64)q ? p : q; }

KERNEL(tally_failures, VALUE(i64, n) IN(i32, info) VALUE(i64, stride) IN(i64, given_counts) IN(i64, given_firsts)
                           OUT(i64, counts) OUT(i64, firsts)) {
  i64 count = 0;
  i64 first = -1;
  FOR_EACH(k, n) {
    if (!info) {
      count += given_counts[k];
      first = earlier(first, given_firsts[k]);
    } else if (info[k * stride] != 0) {
      ++count;
      first = earlier(first, k);
    }
  }
  LOCAL i64* const handed = SHARED(i64);
  for (i32 reach = GROUP_SIZE / 2; reach > 0; reach /= 2) {
    if (THREAD_ID >= reach && THREAD_ID < 2 * reach) {
      handed[THREAD_ID] = count;
      handed[GROUP_SIZE + THREAD_ID] = first;
    }
    BARRIER();
    if (THREAD_ID < reach) {
      count += handed[THREAD_ID + reach];
      first = earlier(first, handed[GROUP_SIZE + THREAD_ID + reach]);
    }
  }
  if (THREAD_ID == 0) {
    counts[GROUP_ID] = count;
    firsts[GROUP_ID] = first;
  }
}
