// QR factorizations, and products with their Q. A team takes each problem, a reflector at a time.
#include "batched/shape.h"

#include "batched/batch.cl"
#include "batched/teams.cl"

#include "batched/columns.cl"
#include "batched/qr/householder.cl"

KERNEL(factor_qr, VALUE(i64, count) TEAM_PARAMETERS BATCH_OUT(scalar, a) BATCH_OUT(scalar, tau)
                  OUT(i32, info) IN(i32, active)) {
  const Team team = THIS_TEAM;
  FOR_EACH_ROUND(first, team, count) {
    const i64 problem = smaller(first + team.id, count - 1);
    const bool wanted = problem == first + team.id && is_active(active, problem);
    const Located at_a = LOCATE(a, problem);
    const Located at_tau = LOCATE(tau, problem);
    const i32 order = smaller(at_a.rows, at_a.cols);
    const i32 fault = first_fault(misfit(at_a, at_a.rows, at_a.cols), lacks_room(at_tau, order));
    if (wanted && team.lane == 0) info[problem] = fault;

    const i32 steps = wanted && fault == 0 ? order : 0;
    const i32 most_steps = common_steps(team, steps, smaller(a_shape.rows, a_shape.cols));
    const i32 most_cols = common_steps(team, at_a.cols, a_shape.cols);
    const Tile matrix = tile_of(team, FIRST_ELEMENT(scalar, a, at_a), at_a, at_a.rows, steps > 0 ? at_a.cols : 0);
    transfer(team, matrix, false, true);
    BARRIER();
    for (i32 k = 0; k < most_steps; ++k) {
      const i32 n = k < steps ? at_a.rows - k : 0;
      const scalar t = make_reflector(team, matrix, k, n);
      if (n > 0 && team.lane == 0) FIRST_ELEMENT(scalar, tau, at_tau)[k * at_tau.row_stride] = t;
      reflect(team, matrix, k, n, 1, conjugate(t), matrix, k + 1, most_cols);
    }
    transfer(team, matrix, false, false);
    BARRIER();
  }
}

// Why Q cannot multiply C, or 0. Their common number of rows is the smaller.
FUNCTION i32 product_fault(Located at_a, Located at_tau, Located at_c, i32 cols) {
  const i32 m = smaller(at_a.rows, at_c.rows);
  return first_fault(first_fault(misfit(at_a, m, at_a.cols), misfit(at_c, m, cols)),
                     lacks_room(at_tau, smaller(m, at_a.cols)));
}

// C = Q C or Q^H C. A sign of -1 conjugates Q.
KERNEL(multiply_by_q, VALUE(i64, count) TEAM_PARAMETERS VALUE(i32, adjoint) VALUE(real, sign)
                      BATCH_IN(scalar, a) BATCH_IN(scalar, tau) BATCH_OUT(scalar, c) OUT(i32, info) IN(i32, active)) {
  const Team team = THIS_TEAM;
  FOR_EACH_ROUND(first, team, count) {
    const i64 problem = smaller(first + team.id, count - 1);
    const bool wanted = problem == first + team.id && is_active(active, problem);
    const Located at_a = LOCATE(a, problem);
    const Located at_tau = LOCATE(tau, problem);
    const Located at_c = LOCATE(c, problem);
    const i32 fault = product_fault(at_a, at_tau, at_c, at_c.cols);
    if (wanted && team.lane == 0) info[problem] = fault;

    const i32 m = smaller(at_a.rows, at_c.rows);
    const i32 steps = wanted && fault == 0 && at_c.cols > 0 ? smaller(m, at_a.cols) : 0;
    const i32 most_steps = common_steps(team, steps, smaller(a_shape.rows, a_shape.cols));
    const i32 most_cols = common_steps(team, at_c.cols, c_shape.cols);
    const Tile reflectors = tile_at_home(team, (GLOBAL scalar*)FIRST_ELEMENT(const scalar, a, at_a), at_a, m, steps);
    const Tile product = tile_of(team, FIRST_ELEMENT(scalar, c, at_c), at_c, m, steps > 0 ? at_c.cols : 0);
    transfer(team, product, false, true);
    BARRIER();
    for (i32 step = 0; step < most_steps; ++step) {
      const i32 k = adjoint != 0 ? step : most_steps - 1 - step;
      const scalar t = k < steps ? FIRST_ELEMENT(const scalar, tau, at_tau)[k * at_tau.row_stride] : ZERO;
      reflect(team, reflectors, k, k < steps ? m - k : 0, sign, mirrored(t, adjoint != 0 ? -sign : sign), product, 0,
              most_cols);
    }
    transfer(team, product, false, false);
    BARRIER();
  }
}

// Sets Q to the identity's first columns. It leaves each Q's width, which is 0 where no product is to follow.
KERNEL(start_q, VALUE(i64, count) TEAM_PARAMETERS BATCH_IN(scalar, a) BATCH_IN(scalar, tau)
                BATCH_OUT(scalar, q) OUT(i32, info) IN(i32, active) OUT(i32, widths)) {
  const Team team = THIS_TEAM;
  (void)a;
  (void)tau;
  FOR_EACH_ROUND(first, team, count) {
    const i64 problem = first + team.id;
    if (problem >= count) continue;
    const Located at_a = LOCATE(a, problem);
    const Located at_q = LOCATE(q, problem);
    const i32 m = smaller(at_a.rows, at_q.rows);
    const i32 fault = product_fault(at_a, LOCATE(tau, problem), at_q, smaller(at_q.cols, m));
    const bool wanted = is_active(active, problem);
    const i32 width = wanted && fault == 0 ? smaller(at_q.cols, m) : 0;
    if (team.lane == 0) {
      if (wanted) info[problem] = fault;
      widths[problem] = width;
    }
    for (i64 j = team.col; j < width; j += team.across) {
      GLOBAL scalar* const column = FIRST_ELEMENT(scalar, q, at_q) + j * at_q.col_stride;
      for (i64 i = team.row; i < m; i += team.along) column[i * at_q.row_stride] = i == j ? ONE : ZERO;
    }
  }
}
