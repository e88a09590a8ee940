// How the rows of a level are dealt out: a contiguous share to each group, and in it a row to each team of threads.

// A team has 2 to this power threads: at most 32, and at most a group.
FUNCTION i32 team_shift(i32 rows, i32 entries, i32 entries_per_lane, i32 group_size) {
  i32 shift = 0;
  UNROLL
  for (i32 power = 0; power < 5; ++power) {
    shift += (1 << power) < group_size && ((i64)rows * entries_per_lane << power) < entries ? 1 : 0;
  }
  return shift;
}

FUNCTION i32 rows_per_group(i32 rows, i64 groups) { return (i32)((u32)(rows - 1) / (u32)groups) + 1; }

// How many rows of a level a group has. It may be negative.
FUNCTION i32 rows_of_group(i32 rows, i32 share, i64 id) { return (i32)smaller((i64)share, rows - id * share); }
