// BiCGSTAB, preconditioned on the right: two products and three kernels an iteration, with 15 passes over vectors
// between them. s lives in r. z, the preconditioned input of the next product, is null except with Jacobi.
// The scalars are handled as in cg.cl.
#include "krylov/progress.h"
#include "core/reduce.cl"
#include "krylov/progress.cl"
#include "krylov/bicgstab/steps.cl"

// Leaves things as finish_step would in an iteration before the first.
KERNEL(begin_round, VALUE(i64, n) VALUE(real, scale) IN(scalar, residual) OUT(scalar, r) OUT(scalar, shadow)
                    OUT(scalar, p) OUT(scalar, v) OUT(scalar, d) OUT(scalar, r_dot_r) OUT(scalar, shadow_dot_r)
                    OUT(State, after)) {
  Sum squares = EMPTY_SUM;
  FOR_EACH(i, n) {
    const scalar value = scale * residual[i];
    r[i] = value;
    shadow[i] = value;
    p[i] = ZERO;
    v[i] = ZERO;
    d[i] = ZERO;
    ADD_TO(squares, SCALAR(abs_squared(value), 0));
  }
  leave_two_partials(group, THREAD_TOTAL(squares), r_dot_r, THREAD_TOTAL(squares), shadow_dot_r);
  if (GROUP_ID == 0 && THREAD_ID == 0) *after = initial_state(-1);
}

// s = r - alpha v
KERNEL(half_step, VALUE(i64, n) IN(State, before) IN(scalar, shadow_dot_v) VALUE(i32, partials)
                  IN(scalar, inverse_diagonal) IN(scalar, v) OUT(scalar, r) OUT(scalar, z) OUT(State, after)) {
  State state = *before;
  const scalar total = total_of_partials(group, shadow_dot_v, partials);
  if (state.progress.stop == ROUND_RUNNING) state = with_alpha(state, total);
  if (GROUP_ID == 0 && THREAD_ID == 0) *after = state;
  const i64 count = state.progress.stop == ROUND_RUNNING ? n : 0;
  FOR_EACH(i, count) {
    const scalar s = mul_add(-state.alpha, v[i], r[i]);
    if (z) z[i] = mul(inverse_diagonal[i], s);
    r[i] = s;
  }
}

// d += M (alpha p + omega s); r = s - omega t. A preconditioner other than Jacobi has left M p in p, and M s in m_s.
KERNEL(finish_step, VALUE(i64, n) IN(State, before) IN(scalar, s_dot_t) IN(scalar, t_dot_t) VALUE(i32, partials)
                    IN(scalar, inverse_diagonal) IN(scalar, shadow) IN(scalar, p) IN(scalar, m_s) IN(scalar, t)
                    OUT(scalar, r) OUT(scalar, d) OUT(scalar, r_dot_r) OUT(scalar, shadow_dot_r) OUT(State, after)) {
  State state = *before;
  scalar totals[2];
  totals_of_two_partials(group, s_dot_t, t_dot_t, partials, totals);
  if (state.progress.stop == ROUND_RUNNING) state = with_omega(state, totals[0], real_part(totals[1]));
  if (GROUP_ID == 0 && THREAD_ID == 0) *after = state;
  const i64 count = state.progress.stop == ROUND_RUNNING ? n : 0;
  Sum squares = EMPTY_SUM;
  Sum cross = EMPTY_SUM;
  FOR_EACH(i, count) {
    const scalar s = r[i];
    const scalar residual = mul_add(-state.omega, t[i], s);
    ADD_TO(squares, SCALAR(abs_squared(residual), 0));
    ADD_TO(cross, conj_mul(shadow[i], residual));
    d[i] += preconditioned(inverse_diagonal, i, mul_add(state.alpha, p[i], mul(state.omega, m_s ? m_s[i] : s)));
    r[i] = residual;
  }
  leave_two_partials(group, THREAD_TOTAL(squares), r_dot_r, THREAD_TOTAL(cross), shadow_dot_r);
}

// p = r + beta (p - omega v)
KERNEL(update_direction, VALUE(i64, n) VALUE(real, target_squared) IN(State, before) IN(scalar, r_dot_r)
                         IN(scalar, shadow_dot_r) VALUE(i32, partials) IN(scalar, inverse_diagonal) IN(scalar, r)
                         IN(scalar, v) OUT(scalar, p) OUT(scalar, z) OUT(State, after) OUT(RoundProgress, progress)
                         OUT(real, history)) {
  State state = *before;
  scalar totals[2];
  totals_of_two_partials(group, r_dot_r, shadow_dot_r, partials, totals);
  const bool writer = GROUP_ID == 0 && THREAD_ID == 0;
  if (state.progress.stop == ROUND_RUNNING) {
    ++state.progress.iterations;
    if (writer) log_residual(history, state.progress.iterations, real_part(totals[0]));
    state.progress.stop = stop_for(real_part(totals[0]), target_squared);
    if (state.progress.stop == ROUND_RUNNING) state = with_beta(state, totals[1], real_part(totals[0]));
  }
  if (writer) {
    *after = state;
    *progress = state.progress;
  }
  const i64 count = state.progress.stop == ROUND_RUNNING ? n : 0;
  FOR_EACH(i, count) {
    const scalar direction = mul_add(state.beta, mul_add(-state.omega, v[i], p[i]), r[i]);
    if (z) z[i] = mul(inverse_diagonal[i], direction);
    p[i] = direction;
  }
}
