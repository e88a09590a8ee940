// Solves with band factors. Each column of a team's grid takes a right-hand side.

// In these four, x is the right-hand side of a column of lanes, and n is 0 without one. Null pivots exchange nothing.
#define SWEEP_PARAMETERS                                                                                    \
  Team team, i32 n, i32 most_steps, GLOBAL const scalar *a, i64 down, i64 across, i32 width, GLOBAL scalar *x, \
      i64 stride

// x = L^-1 x
FUNCTION void sweep_lower(SWEEP_PARAMETERS, GLOBAL const i32* pivots, i64 pivot_stride) {
  for (i32 k = 0; k < most_steps; ++k) {
    const i32 below = k < n ? smaller(width, n - 1 - k) : 0;
    const i64 p = k < n && pivots ? pivots[k * pivot_stride] - 1 : k;
    const scalar chosen = k < n ? x[p * stride] : ZERO;
    const scalar displaced = k < n ? x[k * stride] : ZERO;
    BARRIER();
    if (k < n && team.row == 0) x[k * stride] = chosen;
    // The lane that updates an element also moves it.
    if (p > k && ((p - k - 1) & (team.along - 1)) == team.row) x[p * stride] = displaced;
    if (below > 0) {
      lane_subtract(team, below, a + (k + 1) * down + k * across, down, 1, chosen, x + (k + 1) * stride, stride);
    }
    BARRIER();
  }
}

// x = U^-1 x
FUNCTION void sweep_upper(SWEEP_PARAMETERS) {
  for (i32 k = most_steps - 1; k >= 0; --k) {
    const scalar solved = k < n ? divide(x[k * stride], a[k * (down + across)]) : ZERO;
    const i32 top = larger(k - width, 0);
    BARRIER();
    if (k < n && team.row == 0) x[k * stride] = solved;
    if (k < n) lane_subtract(team, k - top, a + top * down + k * across, down, 1, solved, x + top * stride, stride);
    BARRIER();
  }
}

// x = U^-T x. A sign of -1 conjugates U.
FUNCTION void sweep_upper_transposed(SWEEP_PARAMETERS, real sign) {
  for (i32 k = 0; k < most_steps; ++k) {
    const i32 top = larger(k - width, 0);
    const scalar part =
        k < n ? lane_dot(team, k - top, a + top * down + k * across, down, sign, x + top * stride, stride) : ZERO;
    const scalar known = column_total(team, part);
    if (k < n && team.row == 0) x[k * stride] = divide(x[k * stride] - known, mirrored(a[k * (down + across)], sign));
    BARRIER();
  }
}

// x = L^-T x
FUNCTION void sweep_lower_transposed(SWEEP_PARAMETERS, real sign, GLOBAL const i32* pivots,
                                     i64 pivot_stride) {
  for (i32 k = most_steps - 1; k >= 0; --k) {
    const i32 below = k < n ? smaller(width, n - 1 - k) : 0;
    const scalar part =
        below > 0 ? lane_dot(team, below, a + (k + 1) * down + k * across, down, sign, x + (k + 1) * stride, stride)
                  : ZERO;
    const scalar known = column_total(team, part);
    if (k < n && team.row == 0) {
      const i64 p = pivots ? pivots[k * pivot_stride] - 1 : k;
      const scalar solved = x[k * stride] - known;
      x[k * stride] = x[p * stride];
      x[p * stride] = solved;
    }
    BARRIER();
  }
}

// A bad pivot, or else the first zero on U's diagonal, or 0.
FUNCTION i32 check_factors(i32 n, i32 lower, GLOBAL const scalar* a, i64 diagonal_stride, GLOBAL const i32* pivots,
                           i64 pivot_stride) {
  i32 first_zero = 0;
  bool bad_pivot = false;
  for (i32 k = n - 1; k >= 0; --k) {
    const i64 p = pivots ? (i64)pivots[k * pivot_stride] - 1 : k;
    bad_pivot = bad_pivot || p < k || p >= n || p - k > lower;
    if (is_zero(a[k * diagonal_stride])) first_zero = k + 1;
  }
  return bad_pivot ? BAD_PIVOT : first_zero;
}

// Without `pivoting` the pivots are not read. With `has_pivots` they need room all the same, as in factor_band.
KERNEL(solve_band, VALUE(i64, count) TEAM_PARAMETERS VALUE(i32, pivoting) VALUE(i32, has_pivots)
                   VALUE(i32, transposed) VALUE(real, sign) VALUE(BandShape, shape) IN(i32, each_lower)
                   IN(i32, each_upper) IN(i32, each_rows) BATCH_IN(scalar, a) BATCH_IN(i32, pivots) BATCH_OUT(scalar, b)
                   OUT(i32, info) IN(i32, active)) {
  const Team team = THIS_TEAM;
  FOR_EACH_ROUND(first, team, count) {
    const i64 problem = smaller(first + team.id, count - 1);
    const bool wanted = problem == first + team.id && is_active(active, problem);
    const Located at_a = LOCATE(a, problem);
    const Located at_pivots = LOCATE(pivots, problem);
    const Located at_b = LOCATE(b, problem);
    const Band band = LOCATE_BAND(problem, at_a, smaller(at_a.cols, at_b.rows));
    i32 status = first_fault(band.fault, misfit(at_b, band.cols, at_b.cols));
    if (has_pivots != 0) status = first_fault(status, lacks_room(at_pivots, band.cols));

    const bool readable = wanted && status == 0 && band.cols > 0;
    GLOBAL const scalar* const lu = readable ? FIRST_ELEMENT(const scalar, a, at_a) + band.origin : a;
    GLOBAL const i32* const swaps = pivoting != 0 ? FIRST_ELEMENT(const i32, pivots, at_pivots) : 0;
    const i64 diagonal_stride = band.down + band.across;
    if (readable) status = check_factors(band.cols, band.lower, lu, diagonal_stride, swaps, at_pivots.row_stride);
    if (wanted && team.lane == 0) info[problem] = status;

    const i32 order = readable && status == 0 ? band.cols : 0;
    const i32 above = order > 0 ? band.upper + (pivoting != 0 ? band.lower : 0) : 0;
    const i32 most_steps = common_steps(team, order, a_shape.cols);
    const i32 most_sides = common_steps(team, order > 0 ? at_b.cols : 0, b_shape.cols);
    // Loops of no steps stand in for a branch around barriers, which some OpenCL compilers take badly.
    const i32 plain_steps = transposed != 0 ? 0 : most_steps;
    const i32 turned_steps = most_steps - plain_steps;
    for (i64 left = 0; left < most_sides; left += team.across) {
      const i32 n = left + team.col < at_b.cols ? order : 0;
      GLOBAL scalar* const x = FIRST_ELEMENT(scalar, b, at_b) + (left + team.col) * at_b.col_stride;
      const i64 stride = at_b.row_stride;
      sweep_lower(team, n, plain_steps, lu, band.down, band.across, band.lower, x, stride, swaps, at_pivots.row_stride);
      sweep_upper(team, n, plain_steps, lu, band.down, band.across, above, x, stride);
      sweep_upper_transposed(team, n, turned_steps, lu, band.down, band.across, above, x, stride, sign);
      sweep_lower_transposed(team, n, turned_steps, lu, band.down, band.across, band.lower, x, stride, sign,
                             swaps, at_pivots.row_stride);
    }
  }
}
