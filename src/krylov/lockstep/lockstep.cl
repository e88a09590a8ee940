// CG and BiCGSTAB on a panel of `width` contiguous columns that lie `stride` apart. The groups are dealt to the columns
// in turn, and each column's do what those of cg.cl and bicgstab.cl do. CG keeps its curvature in the state's omega.
#include "krylov/progress.h"
#include "core/reduce.cl"
#include "krylov/progress.cl"
#include "krylov/cg/steps.cl"
#include "krylov/bicgstab/steps.cl"

// `room` is for each column's partial sums, and `partials` is how many the kernel before has left.
#define COLUMNS VALUE(i64, n) VALUE(i64, stride) VALUE(i64, width)
#define PANEL COLUMNS VALUE(i64, room)
#define COLUMN (GROUP_ID % width)
#define WRITES_STATE (GROUP_ID < width && THREAD_ID == 0)
#define FOR_EACH_ROW(i, count) FOR_EACH_IN_PART(i, count, part, parts)
#define FIND_PLACE                       \
  const i64 part = GROUP_ID / width;     \
  const i64 parts = GROUP_COUNT / width; \
  const i64 top = COLUMN * stride
#define SUMS (COLUMN * room)

enum { logged_iterations = 32 };

typedef struct {
  RoundProgress progress;
  real log[logged_iterations];  // A ring of squared residual norms.
} Record;

FUNCTION void leave_column_sums(Group group, scalar first, GLOBAL scalar* first_to, scalar second,
                                GLOBAL scalar* second_to) {
  scalar totals[2] = {first, second};
  group_sums(group, totals, 2);
  if (THREAD_ID == 0) {
    *first_to = totals[0];
    *second_to = totals[1];
  }
}

// Scales the residuals, or with a scale of 0 clears them. `shadow` and `v` may be null.
KERNEL(begin_columns, COLUMNS IN(real, scales) OUT(scalar, r) OUT(scalar, shadow) OUT(scalar, p) OUT(scalar, v)
                      OUT(scalar, d) OUT(State, after) OUT(i32, stops)) {
  FIND_PLACE;
  const real scale = scales[COLUMN];
  FOR_EACH_ROW(i, n) {
    const scalar value = scale == 0 ? ZERO : scale * r[top + i];
    r[top + i] = value;
    if (shadow) shadow[top + i] = value;
    if (v) v[top + i] = ZERO;
    p[top + i] = ZERO;
    d[top + i] = ZERO;
  }
  if (WRITES_STATE) {
    after[COLUMN] = initial_state(-1);
    stops[COLUMN] = ROUND_RUNNING;
  }
}

// With an inverse diagonal, W is first multiplied by it.
KERNEL(column_dots, PANEL IN(scalar, inverse_diagonal) IN(scalar, w) IN(scalar, y) IN(i32, stops)
                    OUT(scalar, w_dot_y) OUT(scalar, y_dot_y)) {
  FIND_PLACE;
  const i64 count = stops[COLUMN] == ROUND_RUNNING ? n : 0;
  Sum cross = EMPTY_SUM;
  Sum squares = EMPTY_SUM;
  FOR_EACH_ROW(i, count) {
    ADD_TO(cross, conj_mul(preconditioned(inverse_diagonal, i, w[top + i]), y[top + i]));
    ADD_TO(squares, SCALAR(abs_squared(y[top + i]), 0));
  }
  leave_column_sums(group, THREAD_TOTAL(cross), w_dot_y + SUMS + part, THREAD_TOTAL(squares), y_dot_y + SUMS + part);
}

// alpha = rho / <p, q>; r -= alpha q
KERNEL(cg_residual, PANEL IN(State, before) IN(scalar, p_dot_q) VALUE(i32, partials) IN(scalar, inverse_diagonal)
                    IN(scalar, q) OUT(scalar, r) OUT(scalar, z_dot_r) OUT(scalar, r_dot_r) OUT(State, after)) {
  FIND_PLACE;
  State state = before[COLUMN];
  const real curvature = real_part(total_of_partials(group, p_dot_q + SUMS, partials));
  if (state.progress.stop == ROUND_RUNNING) {
    state.progress.stop = stop_for_sign(curvature, state.progress.iterations == 0 ? 0 : real_part(state.omega));
    state.omega = SCALAR(curvature, 0);
    state.alpha = state.rho / curvature;
  }
  if (WRITES_STATE) after[COLUMN] = state;
  const i64 count = state.progress.stop == ROUND_RUNNING ? n : 0;
  const real alpha = real_part(state.alpha);
  Sum weighted = EMPTY_SUM;
  Sum squares = EMPTY_SUM;
  FOR_EACH_ROW(i, count) {
    const scalar value = r[top + i] - alpha * q[top + i];
    r[top + i] = value;
    ADD_TO(weighted, SCALAR((inverse_diagonal ? real_part(inverse_diagonal[i]) : 1) * abs_squared(value), 0));
    ADD_TO(squares, SCALAR(abs_squared(value), 0));
  }
  leave_column_sums(group, THREAD_TOTAL(weighted), z_dot_r + SUMS + part, THREAD_TOTAL(squares), r_dot_r + SUMS + part);
}

FUNCTION void publish(State state, bool advanced, real residual_squared, GLOBAL State* after, GLOBAL i32* stop,
                      GLOBAL Record* record) {
  if (advanced) record->log[state.progress.iterations % logged_iterations] = residual_squared;
  record->progress.stop = state.progress.stop;
  record->progress.iterations = state.progress.iterations;
  *stop = state.progress.stop;
  *after = state;
}

// d += alpha p; beta = <z, r> / rho; p = z + beta p. With an inverse diagonal, z is first multiplied by it.
KERNEL(cg_direction, PANEL IN(real, targets) IN(State, before) IN(scalar, z_dot_r) IN(scalar, r_dot_r)
                     VALUE(i32, partials) IN(scalar, inverse_diagonal) IN(scalar, z) OUT(scalar, p) OUT(scalar, d)
                     OUT(State, after) OUT(i32, stops) OUT(Record, records)) {
  FIND_PLACE;
  State state = before[COLUMN];
  scalar totals[2];
  totals_of_two_partials(group, z_dot_r + SUMS, r_dot_r + SUMS, partials, totals);
  const bool running = state.progress.stop == ROUND_RUNNING;
  const real rho = real_part(totals[0]);
  const real old_rho = state.progress.iterations < 0 ? 0 : real_part(state.rho);
  const real beta = old_rho == 0 ? 0 : rho / old_rho;
  const real alpha = real_part(state.alpha);
  if (running) {
    ++state.progress.iterations;
    state.progress.stop = stop_for(real_part(totals[1]), targets[COLUMN]);
    if (state.progress.stop == ROUND_RUNNING) state.progress.stop = stop_for_sign(rho, old_rho);
    state.rho = SCALAR(rho, 0);
  }
  if (WRITES_STATE) publish(state, running, real_part(totals[1]), after + COLUMN, stops + COLUMN, records + COLUMN);
  const i64 count = running ? n : 0;
  FOR_EACH_ROW(i, count) {
    const scalar direction = p[top + i];
    d[top + i] += alpha * direction;
    p[top + i] = (inverse_diagonal ? real_part(inverse_diagonal[i]) : 1) * z[top + i] + beta * direction;
  }
}

// s = r - alpha v, which lives in r. With an inverse diagonal, z is s times it.
KERNEL(bicgstab_half, PANEL IN(State, before) IN(scalar, shadow_dot_v) VALUE(i32, partials)
                      IN(scalar, inverse_diagonal) IN(scalar, v) OUT(scalar, r) OUT(scalar, z) OUT(State, after)) {
  FIND_PLACE;
  State state = before[COLUMN];
  const scalar total = total_of_partials(group, shadow_dot_v + SUMS, partials);
  if (state.progress.stop == ROUND_RUNNING) state = with_alpha(state, total);
  if (WRITES_STATE) after[COLUMN] = state;
  const i64 count = state.progress.stop == ROUND_RUNNING ? n : 0;
  FOR_EACH_ROW(i, count) {
    const scalar s = mul_add(-state.alpha, v[top + i], r[top + i]);
    if (inverse_diagonal) z[top + i] = mul(inverse_diagonal[i], s);
    r[top + i] = s;
  }
}

// d += M (alpha p + omega s); r = s - omega t. If m_s is not null it is M s, and p is M p.
KERNEL(bicgstab_finish, PANEL IN(State, before) IN(scalar, s_dot_t) IN(scalar, t_dot_t) VALUE(i32, partials)
                        IN(scalar, inverse_diagonal) IN(scalar, shadow) IN(scalar, p) IN(scalar, m_s) IN(scalar, t)
                        OUT(scalar, r) OUT(scalar, d) OUT(scalar, shadow_dot_r) OUT(scalar, r_dot_r)
                        OUT(State, after)) {
  FIND_PLACE;
  State state = before[COLUMN];
  scalar totals[2];
  totals_of_two_partials(group, s_dot_t + SUMS, t_dot_t + SUMS, partials, totals);
  if (state.progress.stop == ROUND_RUNNING) state = with_omega(state, totals[0], real_part(totals[1]));
  if (WRITES_STATE) after[COLUMN] = state;
  const i64 count = state.progress.stop == ROUND_RUNNING ? n : 0;
  Sum cross = EMPTY_SUM;
  Sum squares = EMPTY_SUM;
  FOR_EACH_ROW(i, count) {
    const scalar s = r[top + i];
    const scalar residual = mul_add(-state.omega, t[top + i], s);
    const scalar step = mul_add(state.alpha, p[top + i], mul(state.omega, m_s ? m_s[top + i] : s));
    ADD_TO(cross, conj_mul(shadow[top + i], residual));
    ADD_TO(squares, SCALAR(abs_squared(residual), 0));
    d[top + i] += preconditioned(inverse_diagonal, i, step);
    r[top + i] = residual;
  }
  leave_column_sums(group, THREAD_TOTAL(cross), shadow_dot_r + SUMS + part, THREAD_TOTAL(squares),
                    r_dot_r + SUMS + part);
}

// p = r + beta (p - omega v). With an inverse diagonal, z is p times it.
KERNEL(bicgstab_direction, PANEL IN(real, targets) IN(State, before) IN(scalar, shadow_dot_r) IN(scalar, r_dot_r)
                           VALUE(i32, partials) IN(scalar, inverse_diagonal) IN(scalar, r) IN(scalar, v)
                           OUT(scalar, p) OUT(scalar, z) OUT(State, after) OUT(i32, stops) OUT(Record, records)) {
  FIND_PLACE;
  State state = before[COLUMN];
  scalar totals[2];
  totals_of_two_partials(group, shadow_dot_r + SUMS, r_dot_r + SUMS, partials, totals);
  const bool running = state.progress.stop == ROUND_RUNNING;
  if (running) {
    ++state.progress.iterations;
    state.progress.stop = stop_for(real_part(totals[1]), targets[COLUMN]);
    if (state.progress.stop == ROUND_RUNNING) state = with_beta(state, totals[0], real_part(totals[1]));
  }
  if (WRITES_STATE) publish(state, running, real_part(totals[1]), after + COLUMN, stops + COLUMN, records + COLUMN);
  const i64 count = state.progress.stop == ROUND_RUNNING ? n : 0;
  FOR_EACH_ROW(i, count) {
    const scalar direction = mul_add(state.beta, mul_add(-state.omega, v[top + i], p[top + i]), r[top + i]);
    if (inverse_diagonal) z[top + i] = mul(inverse_diagonal[i], direction);
    p[top + i] = direction;
  }
}

// x = d / scale. It is 0 in a column whose scale is 0, and where it would not be finite.
KERNEL(write_iterates, COLUMNS IN(real, scales) IN(scalar, d) OUT(scalar, x) VALUE(i64, x_down) VALUE(i64, x_across)) {
  FIND_PLACE;
  const real unscale = scales[COLUMN] == 0 ? 0 : 1 / scales[COLUMN];
  GLOBAL scalar* const to = x + COLUMN * x_across;
  FOR_EACH_ROW(i, n) {
    const scalar value = unscale * d[top + i];
    to[i * x_down] = is_finite(value) ? value : ZERO;
  }
}
