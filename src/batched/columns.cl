// Sums and updates along columns, each of which the lanes of one column of a team's grid share. columns.hpp picks the
// grid. The including file includes teams.cl.
#include "batched/mirror.cl"

// The sum of the parts of one column's lanes, for each of them. A barrier must follow before the next call.
FUNCTION scalar column_total(Team team, scalar part) {
  if (GROUP_SIZE == 1) return part;
  LOCAL scalar* const parts = team.values + (team.lane - team.row);
  parts[team.row] = part;
  BARRIER();
  scalar sum = parts[0];
  for (i32 row = 1; row < team.along; ++row) sum += parts[row];
  return sum;
}

// Independent sums, which let the CPU vectorise.
enum { strands = 8 };

// `dot` gives this lane's part of the sum of x[i] y[i], and `subtract` does its part of y[i] -= x[i] weight. A sign of
// -1 conjugates x. They are defined for each pair of address spaces, since OpenCL has no pointer to either.
#define COLUMN_LOOPS(dot, subtract, X_SPACE, Y_SPACE)                                                                 \
  FUNCTION scalar dot(Team team, i64 n, X_SPACE const scalar* x, i64 x_stride, real sign, Y_SPACE const scalar* y,    \
                      i64 y_stride) {                                                                                 \
    const i64 whole = GROUP_SIZE == 1 && x_stride == 1 && y_stride == 1 ? n / strands * strands : 0;                  \
    scalar sum = ZERO;                                                                                                \
    if (whole > 0) {                                                                                                  \
      scalar sums[strands];                                                                                           \
      for (i32 k = 0; k < strands; ++k) sums[k] = ZERO;                                                               \
      for (i64 i = 0; i < whole; i += strands) {                                                                      \
        for (i32 k = 0; k < strands; ++k) sums[k] = mul_add(mirrored(x[i + k], sign), y[i + k], sums[k]);             \
      }                                                                                                               \
      sum = ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));                \
    }                                                                                                                 \
    for (i64 i = whole + team.row; i < n; i += team.along) {                                                          \
      sum = mul_add(mirrored(x[i * x_stride], sign), y[i * y_stride], sum);                                           \
    }                                                                                                                 \
    return sum;                                                                                                       \
  }                                                                                                                   \
  FUNCTION void subtract(Team team, i64 n, X_SPACE const scalar* x, i64 x_stride, real sign, scalar weight,           \
                         Y_SPACE scalar* y, i64 y_stride) {                                                           \
    if (GROUP_SIZE == 1 && x_stride == 1 && y_stride == 1) {                                                          \
      for (i64 i = 0; i < n; ++i) y[i] = mul_add(mirrored(x[i], sign), -weight, y[i]);                                \
      return;                                                                                                         \
    }                                                                                                                 \
    for (i64 i = team.row; i < n; i += team.along) {                                                                  \
      y[i * y_stride] = mul_add(mirrored(x[i * x_stride], sign), -weight, y[i * y_stride]);                           \
    }                                                                                                                 \
  }

COLUMN_LOOPS(lane_dot, lane_subtract, GLOBAL, GLOBAL)
