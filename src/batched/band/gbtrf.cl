// Band LU. A crew works on each matrix where it lies: its lanes go down the band, and its slots across.

// Exchanges with the rows below fill the `lower` diagonals above the band, which come uninitialised.
FUNCTION void clear_fill(Crew crew, GLOBAL scalar* a, i64 down, i64 across, i32 rows, i32 cols, i32 lower, i32 upper) {
  for (i64 j = crew.slot; j < cols; j += crew.slots) {
    const i64 end = smaller(j - upper, (i64)rows);
    for (i64 i = larger(j - upper - lower, (i64)0) + crew.lane; i < end; i += crew.lanes) {
      a[i * down + j * across] = ZERO;
    }
  }
}

FUNCTION i32 largest_of_column(GLOBAL const scalar* x, i64 stride, i32 below) {
  i32 best = 0;
  real size = abs_sum(x[0]);
  for (i32 i = 1; i <= below; ++i) {
    if (abs_sum(x[i * stride]) > size) {
      best = i;
      size = abs_sum(x[i * stride]);
    }
  }
  return best;
}

// With `for_solve`, B is checked too, so that a solve that will be refused leaves A as it was.
KERNEL(factor_band, VALUE(i64, count) VALUE(i32, lanes) VALUE(i32, slots) VALUE(i32, pivoting) VALUE(i32, keep_pivots)
                    VALUE(i32, for_solve) VALUE(BandShape, shape) IN(i32, each_lower) IN(i32, each_upper)
                    IN(i32, each_rows) BATCH_OUT(scalar, a) BATCH_OUT(i32, pivots) BATCH_IN(scalar, b) OUT(i32, info)
                    IN(i32, active)) {
  const Crew crew = join_crew(lanes, slots);
  (void)b;
  FOR_EACH_TURN(turn, crew, count) {
    const i64 problem = smaller(problem_of_turn(crew, turn), count - 1);
    const bool wanted = problem == problem_of_turn(crew, turn) && is_active(active, problem);
    const Located at_a = LOCATE(a, problem);
    const Located at_pivots = LOCATE(pivots, problem);
    const Located at_b = LOCATE(b, problem);
    const Band band = LOCATE_BAND(problem, at_a, for_solve != 0 ? smaller(at_a.cols, at_b.rows) : at_a.cols);
    const i32 order = smaller(band.rows, band.cols);
    i32 status = first_fault(band.fault, for_solve != 0 ? misfit(at_b, order, at_b.cols) : 0);
    if (keep_pivots != 0) status = first_fault(status, lacks_room(at_pivots, order));

    const i32 steps = wanted && status == 0 ? order : 0;
    const i32 most_steps = in_step(crew, steps, a_shape.cols);
    GLOBAL scalar* const matrix = steps > 0 ? FIRST_ELEMENT(scalar, a, at_a) + band.origin : a;
    clear_fill(crew, matrix, band.down, band.across, band.rows, steps > 0 ? band.cols : 0, band.lower, band.upper);
    BARRIER();

    i64 last_col = 0;  // Of U's rows so far.
    for (i32 k = 0; k < most_steps; ++k) {
      GLOBAL scalar* const corner = matrix + k * (band.down + band.across);
      const i32 below = k < steps ? smaller(band.lower, band.rows - 1 - k) : 0;
      const i32 p = k < steps && pivoting != 0 ? largest_of_column(corner, band.down, below) : 0;
      const scalar pivot = k < steps ? corner[p * band.down] : ZERO;
      const scalar displaced = k < steps ? corner[0] : ZERO;
      const bool eliminates = !is_zero(pivot);
      if (k < steps && !eliminates && status == 0) status = k + 1;
      if (k < steps && keep_pivots != 0 && crew.member == 0) {
        FIRST_ELEMENT(i32, pivots, at_pivots)[k * at_pivots.row_stride] = k + p + 1;
      }
      if (eliminates) last_col = larger(last_col, smaller((i64)k + p + band.upper, (i64)band.cols - 1));
      const i64 beside = eliminates ? last_col - k : 0;
      BARRIER();

      for (i64 i = crew.member; eliminates && i <= below; i += crew.size) {
        corner[i * band.down] = i == 0 ? pivot : divide(i == p ? displaced : corner[i * band.down], pivot);
      }
      for (i64 j = crew.member + 1; p != 0 && j <= beside; j += crew.size) {
        const scalar top = corner[j * band.across];
        corner[j * band.across] = corner[p * band.down + j * band.across];
        corner[p * band.down + j * band.across] = top;
      }
      BARRIER();

      for (i64 j = crew.slot + 1; j <= beside; j += crew.slots) {
        GLOBAL scalar* const column = corner + j * band.across;
        lane_subtract(crew, below, corner + band.down, band.down, 1, column[0], column + band.down, band.down);
      }
      BARRIER();
    }
    if (wanted && crew.member == 0) info[problem] = status;
  }
}
