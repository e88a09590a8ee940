// The lower Cholesky factor. A team owns a matrix, and works from left to right in narrow panels.
// On a GPU the latency of its barriers bounds it.
#include "batched/shape.h"
#include "batched/batch.cl"
#include "batched/teams.cl"

// After column k: the rest of its panel, or at a panel's end all that lies to the right.
FUNCTION void update_after(Team team, Tile a, i32 k) {
  const i32 start = k - k % panel_width;
  if (k + 1 - start < panel_width) {
    for (i32 j = k + 1; j < a.cols && j - start < panel_width; ++j) {
      const scalar weight = -conjugate(get(a, j, k));
      add_columns(a, j, k, &weight, 1, j + team.lane, team.width);
    }
    return;
  }
  for (i32 j = k + 1 + team.col; j < a.cols; j += team.across) {
    scalar weights[panel_width];
    UNROLL
    for (i32 d = 0; d < panel_width; ++d) weights[d] = -conjugate(get(a, j, start + d));
    add_columns(a, j, start, weights, panel_width, j + team.row, team.along);
  }
}

KERNEL(factor_cholesky, VALUE(i64, count) TEAM_PARAMETERS BATCH_OUT(scalar, a) IN(i32, active) OUT(i32, info)) {
  const Team team = THIS_TEAM;
  FOR_EACH_ROUND(first, team, count) {
    const i64 problem = smaller(first + team.id, count - 1);
    const bool mine = first + team.id < count && is_active(active, problem);
    const Located at_a = LOCATE(a, problem);
    const i32 order = smaller(at_a.rows, at_a.cols);
    i32 status = misfit(at_a, order, order);
    const i32 n = mine && status == 0 ? order : 0;
    const Tile tile = tile_of(team, FIRST_ELEMENT(scalar, a, at_a), at_a, n, n);
    transfer(team, tile, true, true);
    BARRIER();

    const i32 steps = common_steps(team, n, smaller(a_shape.rows, a_shape.cols));
    for (i32 k = 0; k < steps; ++k) {
      const real square = k < n && status == 0 ? real_part(get(tile, k, k)) : 0;
      const bool positive = square > 0;
      const real root = sqrt(positive ? square : 1);
      if (k < n && status == 0 && !positive) status = k + 1;
      if (positive) {
        const real inverse = 1 / root;
        for (i32 i = k + 1 + team.lane; i < n; i += team.width) put(tile, i, k, inverse * get(tile, i, k));
      }
      BARRIER();
      if (positive) {
        if (team.lane == 0) put(tile, k, k, SCALAR(root, 0));
        update_after(team, tile, k);
      }
      BARRIER();
    }

    transfer(team, tile, true, false);
    if (mine && team.lane == 0) info[problem] = status;
    BARRIER();
  }
}
