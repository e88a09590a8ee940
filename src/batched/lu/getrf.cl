// LU with partial pivoting. A team owns a matrix, and works from left to right in narrow panels.
// On a GPU the latency of its barriers bounds it.
#include "batched/shape.h"
#include "batched/batch.cl"
#include "batched/teams.cl"

// Each scout leaves the best row that it saw in column k. Row k wins a tie, and keeps a NaN, as in LAPACK.
FUNCTION void nominate_pivot(Team team, Tile a, i32 k, i32 scouts, bool searches) {
  i32 best = k;
  real size = abs_sum(get(a, k, k));
  for (i64 i = (i64)k + 1 + team.lane; i < (searches ? a.rows : 0); i += scouts) {
    const real candidate = abs_sum(get(a, i, k));
    best = candidate > size ? (i32)i : best;
    size = candidate > size ? candidate : size;
  }
  team.numbers[team.lane] = best;
  team.values[team.lane] = get(a, best, k);
}

FUNCTION i32 winning_scout(Team team, i32 scouts) {
  i32 winner = 0;
  for (i32 scout = 1; scout < scouts; ++scout) {
    const real size = abs_sum(team.values[scout]);
    const real best = abs_sum(team.values[winner]);
    if (size > best || (size == best && team.numbers[scout] < team.numbers[winner])) winner = scout;
  }
  return winner;
}

// Swaps rows k and `chosen`, and divides column k by the pivot. One lane does all that touches an element.
FUNCTION void eliminate(Team team, Tile a, i32 k, i32 chosen, scalar pivot) {
  const i64 first = (i64)k + 1 + team.lane;
  if (chosen != k) {
    for (i64 j = team.lane; j < a.cols; j += team.width) {
      if (j != k) swap_in_column(a, j, k, chosen);
    }
    if (((chosen - k - 1) & (team.width - 1)) == team.lane) swap_in_column(a, k, k, chosen);
  }
  const real size = abs_sum(pivot);
  if (size >= LEAST_NORMAL && size <= (real)0.25F / LEAST_NORMAL) {
    const scalar inverse = divide(ONE, pivot);
    for (i64 i = first; i < a.rows; i += team.width) put(a, i, k, mul(get(a, i, k), inverse));
  } else if (size != 0) {
    for (i64 i = first; i < a.rows; i += team.width) put(a, i, k, divide(get(a, i, k), pivot));
  }
}

FUNCTION void update_panel(Team team, Tile a, i32 k, i32 end) {
  for (i32 j = k + 1; j < end; ++j) {
    const scalar weight = -get(a, k, j);
    add_columns(a, j, k, &weight, 1, (i64)k + 1 + team.lane, team.width);
  }
}

// The rows of U to the right of the panel.
FUNCTION void finish_rows(Team team, Tile a, i32 start, i32 end) {
  for (i64 j = (i64)end + team.lane; j < a.cols; j += team.width) {
    for (i32 i = start + 1; i < end; ++i) {
      scalar sum = get(a, i, j);
      for (i32 k = start; k < i; ++k) sum = mul_add(get(a, i, k), -get(a, k, j), sum);
      put(a, i, j, sum);
    }
  }
}

// Only a full panel has anything both below it and to its right.
FUNCTION void update_rest(Team team, Tile a, i64 start) {
  const i64 end = start + panel_width;
  for (i64 j = end + team.col; j < (end < a.rows ? a.cols : 0); j += team.across) {
    scalar weights[panel_width];
    UNROLL
    for (i32 d = 0; d < panel_width; ++d) weights[d] = -get(a, start + d, j);
    add_columns(a, j, start, weights, panel_width, end + team.row, team.along);
  }
}

KERNEL(factor_lu, VALUE(i64, count) TEAM_PARAMETERS VALUE(i32, searches) BATCH_OUT(scalar, a) BATCH_OUT(i32, pivots)
                      IN(i32, active) OUT(i32, info)) {
  const Team team = THIS_TEAM;
  const bool records = searches || pivots_shape.rows > 0;
  const i32 scouts = smaller(team.width, a_shape.rows > 256 ? 32 : 8);
  FOR_EACH_ROUND(first, team, count) {
    const i64 problem = smaller(first + team.id, count - 1);
    const bool mine = first + team.id < count && is_active(active, problem);
    const Located at_a = LOCATE(a, problem);
    const Located at_pivots = LOCATE(pivots, problem);
    i32 status = first_fault(misfit(at_a, at_a.rows, at_a.cols),
                             records ? lacks_room(at_pivots, smaller(at_a.rows, at_a.cols)) : 0);
    const i32 n = mine && status == 0 ? smaller(at_a.rows, at_a.cols) : 0;
    const Tile tile = tile_of(team, FIRST_ELEMENT(scalar, a, at_a), at_a, n > 0 ? at_a.rows : 0, n > 0 ? at_a.cols : 0);
    transfer(team, tile, false, true);
    BARRIER();

    const i32 steps = common_steps(team, n, smaller(a_shape.rows, a_shape.cols));
    for (i32 k = 0; k < steps; ++k) {
      const i32 start = k - k % panel_width;
      const i32 end = start + smaller(n - start, (i32)panel_width);
      if (k < n && team.lane < scouts) nominate_pivot(team, tile, k, scouts, searches != 0);
      BARRIER();
      if (k < n) {
        const i32 winner = winning_scout(team, scouts);
        const i32 chosen = team.numbers[winner];
        const scalar pivot = team.values[winner];
        if (status == 0 && is_zero(pivot)) status = k + 1;
        if (records && team.lane == 0) FIRST_ELEMENT(i32, pivots, at_pivots)[k * at_pivots.row_stride] = chosen + 1;
        eliminate(team, tile, k, chosen, pivot);
      }
      BARRIER();
      if (k + 1 < end) update_panel(team, tile, k, end);
      if (k + 1 == end) finish_rows(team, tile, start, end);
      BARRIER();
      if (k + 1 == end) update_rest(team, tile, start);
      BARRIER();
    }

    transfer(team, tile, false, false);
    if (mine && team.lane == 0) info[problem] = status;
    BARRIER();
  }
}
