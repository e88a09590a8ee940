// QR factorizations, and products with their Q. A crew works on each matrix where it lies, so that the cache bounds it.
#include "batched/shape.h"

#include "batched/batch.cl"
#include "batched/crew.cl"
#include "batched/qr/householder.cl"

KERNEL(factor_qr, VALUE(i64, count) VALUE(i32, lanes) VALUE(i32, slots) BATCH_OUT(scalar, a) BATCH_OUT(scalar, tau)
                  OUT(i32, info) IN(i32, active)) {
  const Crew crew = join_crew(lanes, slots);
  FOR_EACH_TURN(turn, crew, count) {
    const i64 problem = smaller(problem_of_turn(crew, turn), count - 1);
    const bool wanted = problem == problem_of_turn(crew, turn) && is_active(active, problem);
    const Located at_a = LOCATE(a, problem);
    const Located at_tau = LOCATE(tau, problem);
    const i32 order = smaller(at_a.rows, at_a.cols);
    const i32 fault = first_fault(misfit(at_a, at_a.rows, at_a.cols), lacks_room(at_tau, order));
    if (wanted && crew.member == 0) info[problem] = fault;

    const i32 steps = wanted && fault == 0 ? order : 0;
    const i32 most_steps = in_step(crew, steps, smaller(a_shape.rows, a_shape.cols));
    const i32 most_cols = in_step(crew, at_a.cols, a_shape.cols);
    for (i32 k = 0; k < most_steps; ++k) {
      const i32 n = k < steps ? at_a.rows - k : 0;
      GLOBAL scalar* const v = FIRST_ELEMENT(scalar, a, at_a) + k * (at_a.row_stride + at_a.col_stride);
      const scalar t = make_reflector(group, crew, n, v, at_a.row_stride);
      if (n > 0 && crew.member == 0) FIRST_ELEMENT(scalar, tau, at_tau)[k * at_tau.row_stride] = t;
      reflect(group, crew, n, v, at_a.row_stride, 1, conjugate(t), v + at_a.col_stride, at_a.row_stride,
              at_a.col_stride, at_a.cols - k - 1, most_cols - k - 1);
    }
  }
}

// Why Q cannot multiply C, or 0. Their common number of rows is the smaller.
FUNCTION i32 product_fault(Located at_a, Located at_tau, Located at_c, i32 cols) {
  const i32 m = smaller(at_a.rows, at_c.rows);
  return first_fault(first_fault(misfit(at_a, m, at_a.cols), misfit(at_c, m, cols)),
                     lacks_room(at_tau, smaller(m, at_a.cols)));
}

// C = Q C or Q^H C. A sign of -1 conjugates Q.
KERNEL(multiply_by_q, VALUE(i64, count) VALUE(i32, lanes) VALUE(i32, slots) VALUE(i32, adjoint) VALUE(real, sign)
                      BATCH_IN(scalar, a) BATCH_IN(scalar, tau) BATCH_OUT(scalar, c) OUT(i32, info) IN(i32, active)) {
  const Crew crew = join_crew(lanes, slots);
  FOR_EACH_TURN(turn, crew, count) {
    const i64 problem = smaller(problem_of_turn(crew, turn), count - 1);
    const bool wanted = problem == problem_of_turn(crew, turn) && is_active(active, problem);
    const Located at_a = LOCATE(a, problem);
    const Located at_tau = LOCATE(tau, problem);
    const Located at_c = LOCATE(c, problem);
    const i32 fault = product_fault(at_a, at_tau, at_c, at_c.cols);
    if (wanted && crew.member == 0) info[problem] = fault;

    const i32 m = smaller(at_a.rows, at_c.rows);
    const i32 steps = wanted && fault == 0 && at_c.cols > 0 ? smaller(m, at_a.cols) : 0;
    const i32 most_steps = in_step(crew, steps, smaller(a_shape.rows, a_shape.cols));
    const i32 most_cols = in_step(crew, at_c.cols, c_shape.cols);
    for (i32 step = 0; step < most_steps; ++step) {
      const i32 k = adjoint != 0 ? step : most_steps - 1 - step;
      const scalar t = k < steps ? FIRST_ELEMENT(const scalar, tau, at_tau)[k * at_tau.row_stride] : ZERO;
      reflect(group, crew, k < steps ? m - k : 0,
              FIRST_ELEMENT(const scalar, a, at_a) + k * (at_a.row_stride + at_a.col_stride), at_a.row_stride, sign,
              mirrored(t, adjoint != 0 ? -sign : sign), FIRST_ELEMENT(scalar, c, at_c) + k * at_c.row_stride,
              at_c.row_stride, at_c.col_stride, at_c.cols, most_cols);
    }
  }
}

// Sets Q to the identity's first columns. It leaves each Q's width, which is 0 where no product is to follow.
KERNEL(start_q, VALUE(i64, count) VALUE(i32, lanes) VALUE(i32, slots) BATCH_IN(scalar, a) BATCH_IN(scalar, tau)
                BATCH_OUT(scalar, q) OUT(i32, info) IN(i32, active) OUT(i32, widths)) {
  const Crew crew = join_crew(lanes, slots);
  (void)a;
  (void)tau;
  FOR_EACH_TURN(turn, crew, count) {
    const i64 problem = problem_of_turn(crew, turn);
    if (problem >= count) continue;
    const Located at_a = LOCATE(a, problem);
    const Located at_q = LOCATE(q, problem);
    const i32 m = smaller(at_a.rows, at_q.rows);
    const i32 fault = product_fault(at_a, LOCATE(tau, problem), at_q, smaller(at_q.cols, m));
    const bool wanted = is_active(active, problem);
    const i32 width = wanted && fault == 0 ? smaller(at_q.cols, m) : 0;
    if (crew.member == 0) {
      if (wanted) info[problem] = fault;
      widths[problem] = width;
    }
    for (i64 j = crew.slot; j < width; j += crew.slots) {
      GLOBAL scalar* const column = FIRST_ELEMENT(scalar, q, at_q) + j * at_q.col_stride;
      for (i64 i = crew.lane; i < m; i += crew.lanes) column[i * at_q.row_stride] = i == j ? ONE : ZERO;
    }
  }
}
