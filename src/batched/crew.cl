// A crew is the threads that work on one problem: `lanes` of them share a column, and it takes `slots` columns at a
// time. A group holds one crew or several, which pass all barriers together, so one that has no work goes through the
// motions with lengths of 0. On the CPU a crew is one thread. crew.hpp is the host's side.

typedef struct {
  bool is_group;
  i32 lanes;
  i32 slots;
  i32 size;
  i32 lane;
  i32 slot;
  i32 member;
} Crew;

FUNCTION Crew join_crew(i32 lanes, i32 slots) {
  Crew crew;
  crew.lanes = GROUP_SIZE == 1 ? 1 : lanes;
  crew.slots = GROUP_SIZE == 1 ? 1 : slots;
  crew.size = crew.lanes * crew.slots;
  crew.is_group = crew.size == GROUP_SIZE;
  crew.member = THREAD_ID & (crew.size - 1);
  crew.lane = THREAD_ID & (crew.lanes - 1);
  crew.slot = crew.member / crew.lanes;
  return crew;
}

// In each turn every crew of the group takes one problem.
FUNCTION i64 first_turn(Crew crew, i64 count, i64 group_id, i64 group_count) {
  const i32 crews = GROUP_SIZE / crew.size;
  return (count + crews - 1) / crews * group_id / group_count;
}
#define FOR_EACH_TURN(turn, crew, count)                                  \
  for (i64 turn = first_turn(crew, count, GROUP_ID, GROUP_COUNT),         \
           end_turn = first_turn(crew, count, GROUP_ID + 1, GROUP_COUNT); \
       turn < end_turn; ++turn)

// It may be beyond the last.
FUNCTION i64 problem_of_turn(Crew crew, i64 turn) { return turn * (GROUP_SIZE / crew.size) + THREAD_ID / crew.size; }

// How far a loop with barriers runs: all of a group's crews must agree.
FUNCTION i32 in_step(Crew crew, i32 own, i32 bound) { return crew.is_group ? own : bound; }

// The sum over a slot's lanes, for each of them. A barrier must follow before shared memory is written again.
FUNCTION scalar sum_over_lanes(Group group, Crew crew, scalar part) {
  if (GROUP_SIZE == 1) return part;
  LOCAL scalar* const parts = SHARED(scalar) + (THREAD_ID - crew.lane);
  parts[crew.lane] = part;
  BARRIER();
  scalar sum = parts[0];
  for (i32 lane = 1; lane < crew.lanes; ++lane) sum += parts[lane];
  return sum;
}

// A sign of -1 conjugates, with no branch in an inner loop.
FUNCTION scalar mirrored(scalar x, real sign) { return SCALAR(real_part(x), sign * imag_part(x)); }

// Independent sums, which let the CPU vectorise.
enum { strands = 8 };

FUNCTION scalar dot_in_strands(i64 n, GLOBAL const scalar* x, real sign, GLOBAL const scalar* y) {
  scalar sums[strands];
  for (i32 k = 0; k < strands; ++k) sums[k] = ZERO;
  for (i64 i = 0; i < n; i += strands) {
    for (i32 k = 0; k < strands; ++k) sums[k] = mul_add(mirrored(x[i + k], sign), y[i + k], sums[k]);
  }
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

// This lane's part of the sum of mirrored(x[i]) y[i].
FUNCTION scalar lane_dot(Crew crew, i64 n, GLOBAL const scalar* x, i64 x_stride, real sign, GLOBAL const scalar* y,
                         i64 y_stride) {
  const i64 done = GROUP_SIZE == 1 && x_stride == 1 && y_stride == 1 ? n / strands * strands : 0;
  scalar sum = done > 0 ? dot_in_strands(done, x, sign, y) : ZERO;
  for (i64 i = done + crew.lane; i < n; i += crew.lanes) {
    sum = mul_add(mirrored(x[i * x_stride], sign), y[i * y_stride], sum);
  }
  return sum;
}

// This lane's part of y[i] -= mirrored(x[i]) weight.
FUNCTION void lane_subtract(Crew crew, i64 n, GLOBAL const scalar* x, i64 x_stride, real sign, scalar weight,
                            GLOBAL scalar* y, i64 y_stride) {
  for (i64 i = crew.lane; i < n; i += crew.lanes) {
    y[i * y_stride] = mul_add(mirrored(x[i * x_stride], sign), -weight, y[i * y_stride]);
  }
}
