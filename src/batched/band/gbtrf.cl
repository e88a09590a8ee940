// Band LU. A team works on each matrix where it lies.

// Exchanges with the rows below fill the `lower` diagonals above the band, which come uninitialised.
FUNCTION void clear_fill(Team team, GLOBAL scalar* a, i64 down, i64 across, i32 rows, i32 cols, i32 lower, i32 upper) {
  for (i64 j = team.col; j < cols; j += team.across) {
    const i64 end = smaller(j - upper, (i64)rows);
    for (i64 i = larger(j - upper - lower, (i64)0) + team.row; i < end; i += team.along) {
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
KERNEL(factor_band, VALUE(i64, count) TEAM_PARAMETERS VALUE(i32, pivoting) VALUE(i32, keep_pivots)
                    VALUE(i32, for_solve) VALUE(BandShape, shape) IN(i32, each_lower) IN(i32, each_upper)
                    IN(i32, each_rows) BATCH_OUT(scalar, a) BATCH_OUT(i32, pivots) BATCH_IN(scalar, b) OUT(i32, info)
                    IN(i32, active)) {
  const Team team = THIS_TEAM;
  (void)b;
  FOR_EACH_ROUND(first, team, count) {
    const i64 problem = smaller(first + team.id, count - 1);
    const bool wanted = problem == first + team.id && is_active(active, problem);
    const Located at_a = LOCATE(a, problem);
    const Located at_pivots = LOCATE(pivots, problem);
    const Located at_b = LOCATE(b, problem);
    const Band band = LOCATE_BAND(problem, at_a, for_solve != 0 ? smaller(at_a.cols, at_b.rows) : at_a.cols);
    const i32 order = smaller(band.rows, band.cols);
    i32 status = first_fault(band.fault, for_solve != 0 ? misfit(at_b, order, at_b.cols) : 0);
    if (keep_pivots != 0) status = first_fault(status, lacks_room(at_pivots, order));

    const i32 steps = wanted && status == 0 ? order : 0;
    const i32 most_steps = common_steps(team, steps, a_shape.cols);
    GLOBAL scalar* const matrix = steps > 0 ? FIRST_ELEMENT(scalar, a, at_a) + band.origin : a;
    clear_fill(team, matrix, band.down, band.across, band.rows, steps > 0 ? band.cols : 0, band.lower, band.upper);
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
      if (k < steps && keep_pivots != 0 && team.lane == 0) {
        FIRST_ELEMENT(i32, pivots, at_pivots)[k * at_pivots.row_stride] = k + p + 1;
      }
      if (eliminates) last_col = larger(last_col, smaller((i64)k + p + band.upper, (i64)band.cols - 1));
      const i64 beside = eliminates ? last_col - k : 0;
      BARRIER();

      for (i64 i = team.lane; eliminates && i <= below; i += team.width) {
        corner[i * band.down] = i == 0 ? pivot : divide(i == p ? displaced : corner[i * band.down], pivot);
      }
      for (i64 j = team.lane + 1; p != 0 && j <= beside; j += team.width) {
        const scalar top = corner[j * band.across];
        corner[j * band.across] = corner[p * band.down + j * band.across];
        corner[p * band.down + j * band.across] = top;
      }
      BARRIER();

      for (i64 j = team.col + 1; j <= beside; j += team.across) {
        GLOBAL scalar* const column = corner + j * band.across;
        lane_subtract(team, below, corner + band.down, band.down, 1, column[0], column + band.down, band.down);
      }
      BARRIER();
    }
    if (wanted && team.lane == 0) info[problem] = status;
  }
}
