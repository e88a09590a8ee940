#include "sparse/triangular/teams.cl"

// Solves with a triangle whose rows are copied in the order of their levels.

// A source of -1 gives zero.
KERNEL(gather_entries, VALUE(i64, count) IN(i32, sources) IN(scalar, values) OUT(scalar, gathered)) {
  FOR_EACH(k, count) gathered[k] = sources[k] >= 0 ? values[sources[k]] : ZERO;
}

// An infinite entry gives NaN: its inverse, zero, would pass for a sound one.
KERNEL(invert_diagonal, VALUE(i64, n) IN(i32, order) IN(i32, diagonal) IN(scalar, values) OUT(scalar, inverses)) {
  FOR_EACH(place, n) {
    const i32 source = diagonal[order[place]];
    const scalar entry = source >= 0 ? values[source] : ZERO;
    inverses[place] = is_finite(entry) ? divide(ONE, entry) : (real)0 * entry;
  }
}

// A NaN is not looked for: it reaches the solution.
KERNEL(find_zero_diagonal, VALUE(i64, n) IN(i32, diagonal) IN(scalar, values) OUT(i32, found)) {
  FOR_EACH(row, n) {
    const scalar entry = diagonal[row] >= 0 ? values[diagonal[row]] : ZERO;
    if (is_finite(entry) && !is_finite(divide(ONE, entry))) raise_flag(found);
  }
}

FUNCTION scalar conjugate_if(i32 wanted, scalar value) { return wanted != 0 ? conjugate(value) : value; }

// `sum`, less every step-th term of a row.
FUNCTION scalar less_terms(scalar sum, i64 begin, i64 end, i32 step, i32 conjugated, GLOBAL const i32* columns,
                           GLOBAL const scalar* values, GLOBAL const scalar* known) {
  for (i64 k = begin; k < end; k += step) sum = mul_add(-conjugate_if(conjugated, values[k]), known[columns[k]], sum);
  return sum;
}

// A team of threads for each row. Several levels need a launch of one group. In an exact solve `known` is x; in a sweep
// it is the iterate before, or null for zeros. Bound by the latency of a level, or of its launch.
KERNEL(substitute, VALUE(i32, first_level) VALUE(i32, end_level) VALUE(i32, entries_per_lane) VALUE(i32, conjugated)
                   IN(i32, starts) IN(i32, order) IN(i32, offsets) IN(i32, columns) IN(scalar, values)
                   IN(scalar, inverses) IN(scalar, b) IN(scalar, known) OUT(scalar, x) IN(i32, stop)) {
  if (stop && *stop) return;
  LOCAL scalar* const sums = SHARED(scalar);
  i32 level = first_level;
  i32 done = 0;
  do {
    const i32 begin = starts[level];
    const i32 rows = starts[level + 1] - begin;
    const i32 shift = team_shift(rows, offsets[begin + rows] - offsets[begin], entries_per_lane, GROUP_SIZE);
    const i32 share = rows_per_group(rows, GROUP_COUNT);
    const i32 left = rows_of_group(rows, share, GROUP_ID) - done;
    const i32 team = THREAD_ID >> shift;
    const i32 lane = THREAD_ID - (team << shift);
    const i64 place = begin + GROUP_ID * share + done + team;
    scalar sum = ZERO;
    if (team < left && known) {
      sum = less_terms(sum, (i64)offsets[place] + lane, offsets[place + 1], 1 << shift, conjugated, columns, values,
                       known);
    }
    sums[THREAD_ID] = sum;
    BARRIER();
    if (team < left && lane == 0) {
      for (i32 other = 1; other < 1 << shift; ++other) sum += sums[THREAD_ID + other];
      const i32 row = order[place];
      sum += b[row];
      x[row] = inverses ? mul(sum, conjugate_if(conjugated, inverses[place])) : sum;
    }
    BARRIER();
    const bool more = left > GROUP_SIZE >> shift;
    done = more ? done + (GROUP_SIZE >> shift) : 0;
    level += more ? 0 : 1;
  } while (level < end_level);
}
