// Forward and backward substitution. A team owns a few right-hand sides of one problem, and streams the factors past
// them, a column and a barrier a step. Each team makes the problem's checks for itself.
#include "batched/shape.h"
#include "batched/batch.cl"
#include "batched/flaws.cl"
#include "batched/teams.cl"
#include "core/factor.cl"

// The bits of `mode`.
enum {
  sweeps_forward = 1,
  sweeps_backward = 2,
  unit_forward = 4,
  unit_backward = 8,
  mirrored = 16,  // The backward sweep uses the adjoint of the lower triangle.
  conjugated = 32,
  swaps_first = 64,
  swaps_last = 128
};

FUNCTION void swap_rows(Team team, Tile x, GLOBAL const i32* pivots, i64 stride, bool forward) {
  for (i32 j = team.lane; j < x.cols; j += team.width) {
    for (i32 step = 0; step < x.rows; ++step) {
      const i32 k = forward ? step : x.rows - 1 - step;
      swap_in_column(x, j, k, pivots[k * stride] - 1);
    }
  }
}

FUNCTION scalar with_sign(scalar value, real sign) { return SCALAR(real_part(value), sign * imag_part(value)); }

// Adds a multiple of a column of the factors to rows first, first + step, ... of column j.
FUNCTION void add_multiple(Tile x, i32 j, GLOBAL const scalar* column, i64 stride, real sign, scalar weight, i32 first,
                           i32 end, i32 step) {
  if (x.staged) {
    LOCAL scalar* const to = x.copy + j * x.leading;
    for (i32 i = first; i < end; i += step) to[i] = mul_add(with_sign(column[i * stride], sign), weight, to[i]);
  } else {
    for (i32 i = first; i < end; i += step) {
      GLOBAL scalar* const to = x.home + (i * x.row_stride + j * x.col_stride);
      *to = mul_add(with_sign(column[i * stride], sign), weight, *to);
    }
  }
}

// Takes the unknown that the step before finished out of the other rows, and finishes the next. A row stays with one
// lane, so that needs no barrier in between.
FUNCTION void substitute_step(Team team, Tile x, i32 mode, bool forward, i32 step, GLOBAL const scalar* a,
                              i64 row_stride, i64 col_stride) {
  const bool turned = !forward && (mode & mirrored);
  const real sign = turned != ((mode & conjugated) != 0) ? -1 : 1;
  const i32 k = forward ? step : x.rows - 1 - step;
  const i32 known = forward ? k - 1 : k + 1;
  const i32 ahead = (team.row - k) & (team.along - 1);
  const bool divides = ahead == 0 && !(mode & (forward ? unit_forward : unit_backward));
  const scalar divisor = divides ? a[k * (row_stride + col_stride)] : ONE;
  for (i32 j = team.col; j < x.cols; j += team.across) {
    if (step > 0) {
      add_multiple(x, j, a + known * (turned ? row_stride : col_stride), turned ? col_stride : row_stride, sign,
                   -get(x, known, j), forward ? k + ahead : team.row, forward ? x.rows : k + 1, team.along);
    }
    if (divides) {
      const scalar value = get(x, k, j);
      put(x, k, j, (mode & mirrored) ? value / real_part(divisor) : divide(value, with_sign(divisor, sign)));
    }
  }
}

KERNEL(substitute, VALUE(i64, count) VALUE(i64, chunks) VALUE(i32, chunk_cols) TEAM_PARAMETERS VALUE(i32, mode)
                       VALUE(scalar, alpha) IN(scalar, alpha_on_device) BATCH_IN(scalar, a) BATCH_IN(i32, pivots)
                           BATCH_OUT(scalar, b) IN(i32, active) OUT(i32, info)) {
  const Team team = THIS_TEAM;
  const scalar scale = coefficient(alpha, alpha_on_device);
  const i32 sweeps = (mode & sweeps_forward) && (mode & sweeps_backward) ? 2 : 1;
  const bool pivoted = (mode & (swaps_first | swaps_last)) != 0;
  const i32 checkers = smaller(team.width, 16);
  const i64 items = count * chunks;
  FOR_EACH_ROUND(first, team, items) {
    const i64 item = smaller(first + team.id, items - 1);
    const i64 problem = chunks == 1 ? item : item / chunks;
    const i64 first_col = (item - problem * chunks) * chunk_cols;
    const Located at_a = LOCATE(a, problem);
    const Located at_pivots = LOCATE(pivots, problem);
    const Located at_b = LOCATE(b, problem);
    const bool mine = first + team.id < items && is_active(active, problem) && (first_col == 0 || first_col < at_b.cols);
    const i32 order = smaller(smaller(at_a.rows, at_a.cols), at_b.rows);
    i32 status = first_fault(misfit(at_a, order, order), misfit(at_b, order, at_b.cols));
    if (pivoted) status = first_fault(status, lacks_room(at_pivots, order));
    GLOBAL const scalar* const factors = FIRST_ELEMENT(const scalar, a, at_a);
    GLOBAL const i32* const swaps = FIRST_ELEMENT(const i32, pivots, at_pivots);

    if (team.lane < checkers) {
      team.numbers[team.lane] = first_flaw(team.lane, checkers, mine && status == 0 && sweeps == 2 ? order : 0,
                                           factors, at_a.row_stride + at_a.col_stride, (mode & mirrored) != 0, pivoted, swaps, at_pivots.row_stride);
    }
    BARRIER();
    for (i32 lane = 0; lane < checkers; ++lane) {
      const i32 flaw = team.numbers[lane];
      if (flaw != 0 && (status == 0 || flaw < status)) status = flaw;
    }
    if (info && mine && first_col == 0 && team.lane == 0) info[problem] = status;

    const i32 cols = mine && status == 0 && order > 0 ? (i32)smaller(at_b.cols - first_col, (i64)chunk_cols) : 0;
    const i32 n = cols > 0 ? order : 0;
    const Tile x = tile_of(team, FIRST_ELEMENT(scalar, b, at_b) + first_col * at_b.col_stride, at_b, n, cols);
    if (!is_zero(scale)) transfer(team, x, false, true);
    BARRIER();
    if (mode & swaps_first) swap_rows(team, x, swaps, at_pivots.row_stride, true);
    // Only a single triangle has a coefficient, and it has no swaps.
    for (i32 j = team.col; j < (is_zero(scale - ONE) ? 0 : cols); j += team.across) {
      for (i32 i = team.row; i < n; i += team.along) put(x, i, j, is_zero(scale) ? ZERO : mul(scale, get(x, i, j)));
    }
    BARRIER();

    const i32 bound = smaller(smaller(a_shape.rows, a_shape.cols), b_shape.rows);
    const i32 steps = is_zero(scale) ? 0 : common_steps(team, n, bound);
    for (i32 turn = 0; turn < sweeps * steps; ++turn) {
      const i32 step = turn < steps ? turn : turn - steps;
      const bool forward = turn < steps && (mode & sweeps_forward);
      if (step < n) substitute_step(team, x, mode, forward, step, factors, at_a.row_stride, at_a.col_stride);
      BARRIER();
    }

    if (mode & swaps_last) swap_rows(team, x, swaps, at_pivots.row_stride, false);
    BARRIER();
    transfer(team, x, false, false);
  }
}
