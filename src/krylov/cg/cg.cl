// Conjugate gradients: a product and two kernels an iteration, with 8 passes over vectors between them. Every group
// works the scalars out again from the partial sums; a kernel reads one copy of the state and writes the other.
#include "krylov/progress.h"
#include "core/reduce.cl"
#include "krylov/progress.cl"
#include "krylov/cg/steps.cl"

typedef struct {
  real rho;
  real curvature;
  real alpha;
  RoundProgress progress;
} State;

// A Hermitian matrix has a real diagonal.
FUNCTION real jacobi_weight(GLOBAL const scalar* inverse_diagonal, i64 i) {
  return inverse_diagonal ? real_part(inverse_diagonal[i]) : 1;
}

// Leaves things as update_residual would in an iteration before the first.
KERNEL(begin_round, VALUE(i64, n) VALUE(real, scale) IN(scalar, inverse_diagonal) IN(scalar, residual)
                    OUT(scalar, r) OUT(scalar, p) OUT(scalar, d) OUT(scalar, r_dot_r) OUT(scalar, r_dot_z)
                    OUT(State, after)) {
  Sum squares = EMPTY_SUM;
  Sum weighted = EMPTY_SUM;
  FOR_EACH(i, n) {
    const scalar value = scale * residual[i];
    r[i] = value;
    p[i] = ZERO;
    d[i] = ZERO;
    ADD_TO(squares, SCALAR(abs_squared(value), 0));
    ADD_TO(weighted, SCALAR(jacobi_weight(inverse_diagonal, i) * abs_squared(value), 0));
  }
  leave_two_partials(group, THREAD_TOTAL(squares), r_dot_r, THREAD_TOTAL(weighted), r_dot_z);
  const State state = {0, 0, 0, {ROUND_RUNNING, 0, -1}};
  if (GROUP_ID == 0 && THREAD_ID == 0) *after = state;
}

// alpha = rho / <p, q>; r -= alpha q
KERNEL(update_residual, VALUE(i64, n) IN(State, before) IN(scalar, p_dot_q) VALUE(i32, partials)
                        IN(scalar, inverse_diagonal) IN(scalar, q) OUT(scalar, r) OUT(scalar, r_dot_r)
                        OUT(scalar, r_dot_z) OUT(State, after)) {
  State state = *before;
  const real curvature = real_part(total_of_partials(group, p_dot_q, partials));
  if (state.progress.stop == ROUND_RUNNING) {
    state.progress.stop = stop_for_sign(curvature, state.curvature);
    state.curvature = curvature;
    state.alpha = state.progress.stop == ROUND_RUNNING ? state.rho / curvature : 0;
  }
  if (GROUP_ID == 0 && THREAD_ID == 0) *after = state;
  const i64 count = state.progress.stop == ROUND_RUNNING ? n : 0;
  Sum squares = EMPTY_SUM;
  Sum weighted = EMPTY_SUM;
  FOR_EACH(i, count) {
    const real weight = jacobi_weight(inverse_diagonal, i);
    const scalar value = r[i] - state.alpha * q[i];
    r[i] = value;
    ADD_TO(squares, SCALAR(abs_squared(value), 0));
    ADD_TO(weighted, SCALAR(weight * abs_squared(value), 0));
  }
  leave_two_partials(group, THREAD_TOTAL(squares), r_dot_r, THREAD_TOTAL(weighted), r_dot_z);
}

// d += alpha p; beta = <r, z> / rho; p = z + beta p
KERNEL(update_direction, VALUE(i64, n) VALUE(real, target_squared) IN(State, before) IN(scalar, r_dot_r)
                         IN(scalar, r_dot_z) VALUE(i32, partials) IN(scalar, inverse_diagonal) IN(scalar, r)
                         OUT(scalar, p) OUT(scalar, d) OUT(State, after) OUT(RoundProgress, progress)
                         OUT(real, history)) {
  State state = *before;
  scalar totals[2];
  totals_of_two_partials(group, r_dot_r, r_dot_z, partials, totals);
  const bool running = state.progress.stop == ROUND_RUNNING;
  const bool writer = GROUP_ID == 0 && THREAD_ID == 0;
  const real rho = real_part(totals[1]);
  const real beta = state.rho == 0 ? 0 : rho / state.rho;
  if (running) {
    ++state.progress.iterations;
    if (writer) log_residual(history, state.progress.iterations, real_part(totals[0]));
    state.progress.stop = stop_for(real_part(totals[0]), target_squared);
    if (state.progress.stop == ROUND_RUNNING) state.progress.stop = stop_for_sign(rho, state.rho);
    state.rho = rho;
  }
  if (writer) {
    *after = state;
    *progress = state.progress;
  }
  const i64 count = running ? n : 0;
  FOR_EACH(i, count) {
    const scalar direction = p[i];
    const scalar z = jacobi_weight(inverse_diagonal, i) * r[i];
    d[i] += state.alpha * direction;
    p[i] = z + beta * direction;
  }
}

// With a preconditioner of its own an iteration is z = M r, turn_direction, q = A p, update_residual and test_residual,
// so a round ends before M is applied again. z lives in q. The step alpha p is owed to d until the next turn.

KERNEL(scale_residual, VALUE(i64, n) VALUE(real, scale) IN(scalar, residual) OUT(scalar, r) OUT(State, after)
                       OUT(RoundProgress, progress)) {
  FOR_EACH(i, n) r[i] = scale * residual[i];
  const State state = {0, 0, 0, {ROUND_RUNNING, 0, 0}};
  if (GROUP_ID == 0 && THREAD_ID == 0) {
    *after = state;
    *progress = state.progress;
  }
}

// d += alpha p; beta = <r, z> / rho; p = z + beta p
KERNEL(turn_direction, VALUE(i64, n) IN(State, before) IN(scalar, r_dot_z) VALUE(i32, partials) IN(scalar, z)
                       OUT(scalar, p) OUT(scalar, d) OUT(State, after)) {
  State state = *before;
  const real rho = real_part(total_of_partials(group, r_dot_z, partials));
  const real alpha = state.alpha;
  const real beta = state.rho == 0 ? 0 : rho / state.rho;
  if (state.progress.stop == ROUND_RUNNING) state.progress.stop = stop_for_sign(rho, state.rho);
  const i64 count = state.progress.stop == ROUND_RUNNING ? n : 0;
  if (state.progress.stop == ROUND_RUNNING) {
    state.rho = rho;
    state.alpha = 0;
  }
  if (GROUP_ID == 0 && THREAD_ID == 0) *after = state;
  const i64 fresh = state.progress.iterations == 0 ? count : 0;
  FOR_EACH(i, fresh) {
    d[i] = ZERO;
    p[i] = z[i];
  }
  FOR_EACH(i, count - fresh) {
    const scalar direction = p[i];
    d[i] += alpha * direction;
    p[i] = z[i] + beta * direction;
  }
}

// One group.
KERNEL(test_residual, VALUE(real, target_squared) IN(scalar, r_dot_r) VALUE(i32, partials) OUT(State, state)
                      OUT(RoundProgress, progress) OUT(real, history)) {
  const real squared = real_part(total_of_partials(group, r_dot_r, partials));
  if (THREAD_ID != 0) return;
  if (state->progress.stop == ROUND_RUNNING) {
    log_residual(history, ++state->progress.iterations, squared);
    state->progress.stop = stop_for(squared, target_squared);
  }
  progress->stop = state->progress.stop;
  progress->iterations = state->progress.iterations;
}

KERNEL(settle_step, VALUE(i64, n) IN(State, state) IN(scalar, p) OUT(scalar, d)) {
  const real alpha = state->alpha;
  const i64 count = alpha == 0 ? 0 : n;
  FOR_EACH(i, count) d[i] += alpha * p[i];
}
