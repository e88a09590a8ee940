// One level of merges, and the lists that its kernels pass to each other.
//
// Two neighbouring blocks, already diagonal, are coupled by w w^T. An eigenpair never leaves its column: one that
// deflates stays, and root j of the secular equation takes the column of pole j.

// Each list has n entries, of which a merge has those from its first row on.
enum {
  // By column: the eigenvalue, and the vector's entries in its block's first and last row.
  list_values,
  list_tops,
  list_bottoms,
  // By pole, ascending.
  list_poles,
  list_weights,
  list_pole_tops,
  list_pole_bottoms,
  // By root. It is origin + offset, where the origin is the nearer pole, so that all differences are accurate.
  list_origins,
  list_offsets,
  list_scales,  // One over the length of its vector.
  // By rotation.
  list_cosines,
  list_sines,
  real_lists
};
enum {
  list_order,    // The columns by ascending value.
  list_columns,  // Of each pole.
  list_terms,    // From each half's first row on, the poles whose columns are not zero in that half.
  list_rotated_out,
  list_rotated_in,
  integer_lists
};
#define REAL_LIST(name) (reals + (i64)list_##name * n)
#define INTEGER_LIST(name) (integers + (i64)list_##name * n)

// What `counts` has for each merge.
enum { count_of_poles, count_of_upper_terms, count_of_lower_terms, count_of_rotations, counts_each };

// The rows are dealt to `halves` blocks in `units` of `unit` rows. Blocks 2 m and 2 m + 1 merge. One may be empty.
#define HALVES VALUE(i32, n) VALUE(i32, unit) VALUE(i32, units) VALUE(i32, halves)
#define LEVEL HALVES OUT(i32, counts)
#define REALS OUT(real, reals)
#define INTEGERS OUT(i32, integers)

FUNCTION i32 start_of_half(i32 n, i32 unit, i32 units, i32 halves, i32 which) {
  return (i32)smaller((i64)which * units / halves * unit, (i64)n);
}
#define START_OF_HALF(which) start_of_half(n, unit, units, halves, which)
#define HALF_OF(row) ((i32)((((i64)((row) / unit) + 1) * halves - 1) / units))

// A team of `lanes` threads has an item. Every thread of the group makes every round, also beyond the last item.
#define TEAM_LANE (THREAD_ID % lanes)
#define TEAM_ITEM(round_start) ((i32)(round_start) + THREAD_ID / lanes)
#define FIRST_ROUND (GROUP_ID * (GROUP_SIZE / lanes))
#define ROUND_STEP (GROUP_COUNT * (GROUP_SIZE / lanes))
enum { most_team_values = 4 };

// Gives each lane the sums, or the products, of its team's values. A team of one needs no shared memory.
FUNCTION void join_team(Group group, i32 lanes, bool multiplies, real* values, i32 count) {
  UNROLL
  for (i32 k = 0; k < most_team_values; ++k) {
    if (k < count && lanes > 1) SHARED(real)[k * GROUP_SIZE + THREAD_ID] = values[k];
  }
  BARRIER();
  UNROLL
  for (i32 k = 0; k < most_team_values; ++k) {
    if (k < count && lanes > 1) {
      LOCAL const real* const team = SHARED(real) + (k * GROUP_SIZE + THREAD_ID - TEAM_LANE);
      real joined = team[0];
      for (i32 lane = 1; lane < lanes; ++lane) joined = multiplies ? joined * team[lane] : joined + team[lane];
      values[k] = joined;
    }
  }
  BARRIER();
}

// Keeps NaN out of the values, whose order gives addresses.
FUNCTION real finite_or_flagged(real value, GLOBAL i32* failed) {
  if (is_finite(value)) return value;
  raise_flag(failed);
  return 0;
}
