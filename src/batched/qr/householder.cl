// Householder reflectors H = I - tau v v^H, as LAPACK has them: v lies below the diagonal, under a 1 that is not
// stored. Every thread of a group must reach each call, with n = 0 if its team has no work. The including file
// includes columns.cl.

COLUMN_LOOPS(dot_of_copies, subtract_in_copies, LOCAL, LOCAL)
COLUMN_LOOPS(dot_with_copy, subtract_from_copy, GLOBAL, LOCAL)
COLUMN_LOOPS(dot_with_home, subtract_from_home, LOCAL, GLOBAL)

// Each gives a pointer to element (i, j), and the stride of its column.
#define IN_COPY(tile, i, j) (tile).copy + (i32)(i) + (i32)(j) * (tile).leading, 1
#define AT_HOME(tile, i, j) (tile).home + (i) * (tile).row_stride + (j) * (tile).col_stride, (tile).row_stride

FUNCTION Tile tile_at_home(Team team, GLOBAL scalar* home, Located place, i32 rows, i32 cols) {
  Tile tile = tile_of(team, home, place, rows, cols);
  tile.staged = false;
  return tile;
}

// Of n rows from `top` on, in V's column k and C's column j.
FUNCTION scalar tile_dot(Team team, i64 top, i32 n, Tile v, i64 k, real sign, Tile c, i64 j) {
  if (n <= 0) return ZERO;
  if (v.staged && c.staged) return dot_of_copies(team, n, IN_COPY(v, top, k), sign, IN_COPY(c, top, j));
  if (c.staged) return dot_with_copy(team, n, AT_HOME(v, top, k), sign, IN_COPY(c, top, j));
  if (v.staged) return dot_with_home(team, n, IN_COPY(v, top, k), sign, AT_HOME(c, top, j));
  return lane_dot(team, n, AT_HOME(v, top, k), sign, AT_HOME(c, top, j));
}

FUNCTION void tile_subtract(Team team, i64 top, i32 n, Tile v, i64 k, real sign, scalar weight, Tile c, i64 j) {
  if (n <= 0) return;
  if (v.staged && c.staged) {
    subtract_in_copies(team, n, IN_COPY(v, top, k), sign, weight, IN_COPY(c, top, j));
  } else if (c.staged) {
    subtract_from_copy(team, n, AT_HOME(v, top, k), sign, weight, IN_COPY(c, top, j));
  } else if (v.staged) {
    subtract_from_home(team, n, IN_COPY(v, top, k), sign, weight, AT_HOME(c, top, j));
  } else {
    lane_subtract(team, n, AT_HOME(v, top, k), sign, weight, AT_HOME(c, top, j));
  }
}

// A sum of squares has a level: -1 for tiny values, 1 for huge ones, and else 0. It is that of the values times the
// level's scale, a power of two that keeps it far from overflow and underflow.
FUNCTION i32 level_of(real plain_sum) {
  if (plain_sum < BY_PRECISION(0x1p-80F, 0x1p-800)) return -1;
  return plain_sum > BY_PRECISION(0x1p80F, 0x1p800) ? 1 : 0;
}

FUNCTION real scale_of(i32 level) {
  if (level < 0) return BY_PRECISION(0x1p90F, 0x1p600);
  return level > 0 ? BY_PRECISION(0x1p-90F, 0x1p-600) : 1;
}

// The total has the higher level of the two.
FUNCTION real add_squares(real sum, i32* level, real other, i32 other_level) {
  for (; *level < other_level; ++*level) sum = sum * scale_of(1) * scale_of(1);
  for (; other_level < *level; ++other_level) other = other * scale_of(1) * scale_of(1);
  return sum + other;
}

// Of n rows from `top` on, in column j. A barrier must follow before the next sum.
FUNCTION real sum_squares(Team team, Tile a, i64 top, i64 j, i32 n, i32* level) {
  real sum = real_part(tile_dot(team, top, n, a, j, -1, a, j));
  *level = level_of(sum);
  if (*level != 0) {
    sum = 0;
    for (i64 i = team.row; i < n; i += team.along) sum += abs_squared(scale_of(*level) * get(a, top + i, j));
  }
  if (GROUP_SIZE == 1) return sum;
  const i32 first = team.lane - team.row;
  team.values[team.lane] = SCALAR(sum, 0);
  team.numbers[team.lane] = *level;
  BARRIER();
  sum = real_part(team.values[first]);
  *level = team.numbers[first];
  for (i32 lane = first + 1; lane < first + team.along; ++lane) {
    sum = add_squares(sum, level, real_part(team.values[lane]), team.numbers[lane]);
  }
  return sum;
}

// For the n elements x from (k, k) down, finds the H with H^H x = (beta, 0, ..., 0) and a real beta. It leaves beta
// and v in their place, and returns tau.
FUNCTION scalar make_reflector(Team team, Tile a, i32 k, i32 n) {
  const scalar alpha = n > 0 ? get(a, k, k) : ZERO;
  i32 level = 0;
  real sum = sum_squares(team, a, k + 1, k, n - 1, &level);
  scalar tau = ZERO;
  if (sum != 0 || imag_part(alpha) != 0) {
    const i32 alpha_level = level_of(abs_squared(alpha));
    sum = add_squares(sum, &level, abs_squared(scale_of(alpha_level) * alpha), alpha_level);
    const real scale = scale_of(level);
    const real beta = -copysign(sqrt(sum), real_part(alpha));
    const scalar gap = scale * alpha - SCALAR(beta, 0);
    const scalar inverse = divide(ONE, gap);
    for (i64 i = team.lane + 1; i < n; i += team.width) put(a, k + i, k, mul(scale * get(a, k + i, k), inverse));
    if (team.lane == 0) put(a, k, k, SCALAR(beta * scale_of(-level), 0));
    tau = -gap / beta;
  }
  BARRIER();
  return tau;
}

// Applies V's reflector k, of length n, to C's columns from `first_col` on. No team's C has more than `most_cols`. A
// sign of -1 conjugates v.
FUNCTION void reflect(Team team, Tile v, i32 k, i32 n, real sign, scalar tau, Tile c, i32 first_col, i32 most_cols) {
  for (i64 left = first_col; left < most_cols; left += team.across) {
    const i64 j = left + team.col;
    const i32 rows = j < c.cols ? n : 0;
    const bool has_head = rows > 0 && team.row == 0;
    const scalar head = has_head ? get(c, k, j) : ZERO;
    const scalar weight = mul(tau, column_total(team, head + tile_dot(team, k + 1, rows - 1, v, k, -sign, c, j)));
    if (has_head) put(c, k, j, head - weight);
    tile_subtract(team, k + 1, rows - 1, v, k, sign, weight, c, j);
    BARRIER();
  }
}
