// What the panels of LU and LDL^T share: the search for a pivot, and bringing a column up to date.

// A thread takes `run` neighbouring rows at once, which the CPU vectorises, and loads `held` columns ahead, which hides
// a GPU's latency.
enum { run = GROUP_SIZE == 1 ? 32 : 1, held = GROUP_SIZE == 1 ? 1 : 8 };
enum { strands = GROUP_SIZE < 16 ? GROUP_SIZE : 16, no_row = 0x7FFFFFFF };

// A NaN counts as the largest, so that it becomes a pivot and spreads.
FUNCTION real pivot_size(scalar x) { return abs_sum(x) < LARGEST ? abs_sum(x) : LARGEST; }

// The first row wins a tie, as in LAPACK. No row has a size of -1.
FUNCTION void keep_better(real size, i32 row, real* best_size, i32* best_row) {
  const bool better = size > *best_size || (size == *best_size && row < *best_row);
  *best_size = better ? size : *best_size;
  *best_row = better ? row : *best_row;
}

// The same for a thread that meets its rows in rising order.
FUNCTION void consider(scalar x, i32 row, real* best_size, i32* best_row) {
  if (abs_sum(x) <= *best_size) return;
  keep_better(pivot_size(x), row, best_size, best_row);
}

// Every thread gets the group's best row. `room` has the ballot_bytes of pivoting.hpp.
FUNCTION i32 best_of_group(LOCAL scalar* room, real size, i32 row) {
  LOCAL real* const sizes = (LOCAL real*)room;
  LOCAL i32* const rows = (LOCAL i32*)(sizes + GROUP_SIZE + strands);
  sizes[THREAD_ID] = size;
  rows[THREAD_ID] = row;
  BARRIER();
  if (THREAD_ID < strands) {
    for (i32 t = strands; t < GROUP_SIZE; t += strands) {
      keep_better(sizes[t + THREAD_ID], rows[t + THREAD_ID], &size, &row);
    }
    sizes[GROUP_SIZE + THREAD_ID] = size;
    rows[GROUP_SIZE + THREAD_ID] = row;
  }
  BARRIER();
  for (i32 t = 0; t < strands; ++t) keep_better(sizes[GROUP_SIZE + t], rows[GROUP_SIZE + t], &size, &row);
  return row;
}

// Subtracts `depth` columns, times their weights, from the sums of `count` contiguous rows.
FUNCTION void subtract_columns(scalar* sums, i32 count, GLOBAL const scalar* a, i64 across, LOCAL const scalar* weights,
                               i32 depth) {
  for (i32 first = 0; first < depth; first += held) {
    UNROLL
    for (i32 t = 0; t < held; ++t) {
      // Without a branch, all of the loads start at once.
      const i32 d = smaller(first + t, depth - 1);
      const scalar weight = first + t < depth ? -weights[d] : ZERO;
      for (i32 r = 0; r < count; ++r) sums[r] = mul_add(a[r + d * across], weight, sums[r]);
    }
  }
}
