// A team is the threads that solve one system: a whole group, or for small systems a part of one. A group's teams pass
// the same barriers, and one that has nothing to do passes them with loops of no length.

typedef struct {
  VECTOR_SPACE scalar* of_first;  // The memory of the group's first team.
  VECTOR_SPACE scalar* own;       // A flag, two values for each lane and for each strand, and then the vectors.
  i64 length;
  i32 lanes;
  i32 lane;
  i32 strands;
} Team;

#define LANES (GROUP_SIZE == 1 ? 1 : team->lanes)
#define FOR_LANE(i, first, end) for (i32 i = (first) + team->lane; i < (end); i += LANES)

// Replaces one or two values by their sums over the team. Two barriers.
FUNCTION void team_sums(const Team* team, scalar* values, i32 count) {
  if (GROUP_SIZE == 1) return;
  VECTOR_SPACE scalar* const of_lanes = team->own + 1;
  VECTOR_SPACE scalar* const of_strands = of_lanes + 2 * team->lanes;
  const bool two = count == 2;
  of_lanes[team->lane] = values[0];
  if (two) of_lanes[team->lanes + team->lane] = values[1];
  BARRIER();
  if (team->lane < team->strands) {
    scalar first = ZERO;
    scalar second = ZERO;
    for (i32 lane = team->lane; lane < team->lanes; lane += team->strands) {
      first += of_lanes[lane];
      if (two) second += of_lanes[team->lanes + lane];
    }
    of_strands[team->lane] = first;
    if (two) of_strands[team->strands + team->lane] = second;
  }
  BARRIER();
  values[0] = ZERO;
  if (two) values[1] = ZERO;
  for (i32 strand = 0; strand < team->strands; ++strand) {
    values[0] += of_strands[strand];
    if (two) values[1] += of_strands[team->strands + strand];
  }
}

FUNCTION scalar team_sum(const Team* team, scalar value) {
  scalar values[2] = {value, value};
  team_sums(team, values, 1);
  return values[0];
}

FUNCTION real team_real_sum(const Team* team, real value) { return real_part(team_sum(team, SCALAR(value, 0))); }

// The same answer in the whole group. One barrier; another must come before the next call.
FUNCTION bool in_any_team(const Team* team, bool holds) {
  if (GROUP_SIZE == 1) return holds;
  if (team->lane == 0) team->own[0] = holds ? ONE : ZERO;
  BARRIER();
  real count = 0;
  for (i32 other = 0; other * team->lanes < GROUP_SIZE; ++other) {
    count += real_part(team->of_first[other * team->length]);
  }
  return count != 0;
}
