// Checks of the caller's indices. Each group adds what it finds to a tally of its own, and the host sums the tallies.

// Takes GROUP_SIZE elements of shared memory.
FUNCTION void add_to_tally(Group group, i64 count, GLOBAL i64* tallies) {
  LOCAL i64* const counts = SHARED(i64);
  counts[THREAD_ID] = count;
  BARRIER();
  if (THREAD_ID == 0) {
    i64 total = 0;
    for (i32 t = 0; t < GROUP_SIZE; ++t) total += counts[t];
    tallies[GROUP_ID] += total;
  }
  BARRIER();
}

// Reads `wide` or else `narrow`, which may be `indices` itself. What is out of range counts as a fault and becomes 0,
// so that later kernels can run before the host has looked.
KERNEL(import_indices, VALUE(i64, n) IN(i32, narrow) IN(i64, wide) VALUE(i64, stride) VALUE(i64, base)
                       VALUE(i64, limit) OUT(index_t, indices) OUT(i64, faults)) {
  i64 invalid = 0;
  FOR_EACH(k, n) {
    const u64 index = (u64)(wide ? wide[k * stride] : narrow[k * stride]) - (u64)base;
    const bool valid = index < (u64)limit;
    indices[k] = valid ? (index_t)index : 0;
    invalid += valid ? 0 : 1;
  }
  add_to_tally(group, invalid, faults);
}

// Counts the entries that do not come after the one before them.
KERNEL(inspect_triplets, VALUE(i64, n) IN(index_t, rows) IN(index_t, columns) OUT(i64, disorder)) {
  i64 descents = 0;
  FOR_EACH(k, larger(n - 1, (i64)0)) {
    descents += (rows[k + 1] == rows[k] ? columns[k + 1] <= columns[k] : rows[k + 1] < rows[k]) ? 1 : 0;
  }
  add_to_tally(group, descents, disorder);
}

// The same for CSR, as the descents anywhere less those at the start of a row: no thread walks along a row.
KERNEL(inspect_csr, VALUE(i64, n) VALUE(i64, rows) IN(index_t, offsets) IN(index_t, columns) OUT(i64, faults)
                    OUT(i64, disorder)) {
  i64 invalid = GROUP_ID == 0 && THREAD_ID == 0 && (offsets[0] != 0 || offsets[rows] != n) ? 1 : 0;
  i64 descents = 0;
  FOR_EACH(k, larger(n - 1, (i64)0)) descents += columns[k + 1] <= columns[k] ? 1 : 0;
  FOR_EACH(row, rows) {
    const index_t begin = offsets[row];
    const index_t end = offsets[row + 1];
    if (end < begin) ++invalid;
    if (0 < begin && begin < end && columns[begin] <= columns[begin - 1]) --descents;
  }
  add_to_tally(group, invalid, faults);
  add_to_tally(group, descents, disorder);
}
