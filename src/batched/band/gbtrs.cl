// Solves with band factors. A crew's lanes go down the band, and its slots take the right-hand sides.

// In these four, x is a slot's right-hand side, and n is 0 for a slot that has none. Null pivots exchange nothing.
#define SWEEP_PARAMETERS                                                                                    \
  Crew crew, i32 n, i32 most_steps, GLOBAL const scalar *a, i64 down, i64 across, i32 width, GLOBAL scalar *x, \
      i64 stride

// x = L^-1 x
FUNCTION void sweep_lower(SWEEP_PARAMETERS, GLOBAL const i32* pivots, i64 pivot_stride) {
  for (i32 k = 0; k < most_steps; ++k) {
    const i32 below = k < n ? smaller(width, n - 1 - k) : 0;
    const i64 p = k < n && pivots ? pivots[k * pivot_stride] - 1 : k;
    const scalar chosen = k < n ? x[p * stride] : ZERO;
    const scalar displaced = k < n ? x[k * stride] : ZERO;
    BARRIER();
    if (k < n && crew.lane == 0) x[k * stride] = chosen;
    // The lane that updates an element also moves it.
    if (p > k && ((p - k - 1) & (crew.lanes - 1)) == crew.lane) x[p * stride] = displaced;
    if (below > 0) {
      lane_subtract(crew, below, a + (k + 1) * down + k * across, down, 1, chosen, x + (k + 1) * stride, stride);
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
    if (k < n && crew.lane == 0) x[k * stride] = solved;
    if (k < n) lane_subtract(crew, k - top, a + top * down + k * across, down, 1, solved, x + top * stride, stride);
    BARRIER();
  }
}

// x = U^-T x. A sign of -1 conjugates U.
FUNCTION void sweep_upper_transposed(SWEEP_PARAMETERS, Group group, real sign) {
  for (i32 k = 0; k < most_steps; ++k) {
    const i32 top = larger(k - width, 0);
    const scalar part =
        k < n ? lane_dot(crew, k - top, a + top * down + k * across, down, sign, x + top * stride, stride) : ZERO;
    const scalar known = sum_over_lanes(group, crew, part);
    if (k < n && crew.lane == 0) x[k * stride] = divide(x[k * stride] - known, mirrored(a[k * (down + across)], sign));
    BARRIER();
  }
}

// x = L^-T x
FUNCTION void sweep_lower_transposed(SWEEP_PARAMETERS, Group group, real sign, GLOBAL const i32* pivots,
                                     i64 pivot_stride) {
  for (i32 k = most_steps - 1; k >= 0; --k) {
    const i32 below = k < n ? smaller(width, n - 1 - k) : 0;
    const scalar part =
        below > 0 ? lane_dot(crew, below, a + (k + 1) * down + k * across, down, sign, x + (k + 1) * stride, stride)
                  : ZERO;
    const scalar known = sum_over_lanes(group, crew, part);
    if (k < n && crew.lane == 0) {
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

// Without `pivoting` the pivots are not read. With `has_pivots` they need room all the same, as they did in factor_band.
KERNEL(solve_band, VALUE(i64, count) VALUE(i32, lanes) VALUE(i32, slots) VALUE(i32, pivoting) VALUE(i32, has_pivots)
                   VALUE(i32, transposed) VALUE(real, sign) VALUE(BandShape, shape) IN(i32, each_lower)
                   IN(i32, each_upper) IN(i32, each_rows) BATCH_IN(scalar, a) BATCH_IN(i32, pivots) BATCH_OUT(scalar, b)
                   OUT(i32, info) IN(i32, active)) {
  const Crew crew = join_crew(lanes, slots);
  FOR_EACH_TURN(turn, crew, count) {
    const i64 problem = smaller(problem_of_turn(crew, turn), count - 1);
    const bool wanted = problem == problem_of_turn(crew, turn) && is_active(active, problem);
    const Located at_a = LOCATE(a, problem);
    const Located at_pivots = LOCATE(pivots, problem);
    const Located at_b = LOCATE(b, problem);
    const Band band = LOCATE_BAND(problem, at_a, smaller(at_a.cols, at_b.rows));
    i32 status = first_fault(band.fault, misfit(at_b, band.cols, at_b.cols));
    if (has_pivots != 0) status = first_fault(status, lacks_room(at_pivots, band.cols));

    const bool readable = wanted && status == 0 && band.cols > 0;
    GLOBAL const scalar* const lu = readable ? FIRST_ELEMENT(const scalar, a, at_a) + band.origin : a;
    GLOBAL const i32* const swaps = pivoting != 0 ? FIRST_ELEMENT(const i32, pivots, at_pivots) : 0;
    if (readable) status = check_factors(band.cols, band.lower, lu, band.down + band.across, swaps, at_pivots.row_stride);
    if (wanted && crew.member == 0) info[problem] = status;

    const i32 order = readable && status == 0 ? band.cols : 0;
    const i32 above = order > 0 ? band.upper + (pivoting != 0 ? band.lower : 0) : 0;
    const i32 most_steps = in_step(crew, order, a_shape.cols);
    const i32 most_sides = in_step(crew, order > 0 ? at_b.cols : 0, b_shape.cols);
    // Loops of no steps stand in for a branch around barriers, which some OpenCL compilers take badly.
    const i32 plain_steps = transposed != 0 ? 0 : most_steps;
    const i32 turned_steps = most_steps - plain_steps;
    for (i64 first = 0; first < most_sides; first += crew.slots) {
      const i32 n = first + crew.slot < at_b.cols ? order : 0;
      GLOBAL scalar* const x = FIRST_ELEMENT(scalar, b, at_b) + (first + crew.slot) * at_b.col_stride;
      const i64 stride = at_b.row_stride;
      sweep_lower(crew, n, plain_steps, lu, band.down, band.across, band.lower, x, stride, swaps, at_pivots.row_stride);
      sweep_upper(crew, n, plain_steps, lu, band.down, band.across, above, x, stride);
      sweep_upper_transposed(crew, n, turned_steps, lu, band.down, band.across, above, x, stride, group, sign);
      sweep_lower_transposed(crew, n, turned_steps, lu, band.down, band.across, band.lower, x, stride, group, sign,
                             swaps, at_pivots.row_stride);
    }
  }
}
