// The kernels behind workspace.hpp. Once the round has stopped, none changes a vector or a scalar that matters.
#include "krylov/progress.h"
#include "krylov/recurrence/names.h"
#include "core/reduce.cl"
#include "krylov/progress.cl"
#include "krylov/recurrence/scalars.cl"
#include "krylov/recurrence/minres.cl"
#include "krylov/recurrence/least_squares.cl"
#include "krylov/recurrence/idr.cl"

KERNEL(begin_round, VALUE(i64, n) VALUE(real, scale) VALUE(i32, slots) IN(scalar, residual) OUT(scalar, r)
                    OUT(scalar, cross) OUT(scalar, squares) OUT(scalar, c) OUT(RoundProgress, progress)) {
  Sum sum = EMPTY_SUM;
  FOR_EACH(i, n) {
    const scalar value = scale * residual[i];
    r[i] = value;
    ADD_TO(sum, SCALAR(abs_squared(value), 0));
  }
  leave_two_partials(group, THREAD_TOTAL(sum), cross, THREAD_TOTAL(sum), squares);
  FOR_EACH(slot, (i64)slots) c[slot] = slot == UNIT ? ONE : ZERO;
  if (GROUP_ID == 0 && THREAD_ID == 0) {
    progress->stop = ROUND_RUNNING;
    progress->iterations = 0;
  }
}

FUNCTION scalar coefficient(GLOBAL const scalar* c, i32 code) {
  const scalar value = code & CONJUGATED ? conjugate(c[code & SLOT_MASK]) : c[code & SLOT_MASK];
  return code & NEGATED ? -value : value;
}

// y = the sum of up to four terms, with the partials of <w, y> and <y, y>. Any operand may be y. One that is not among
// the `terms` repeats another, so that it costs no pass over memory.
KERNEL(combine, VALUE(i64, n) VALUE(i32, terms) IN(scalar, c) VALUE(i32, code0) VALUE(i32, code1) VALUE(i32, code2)
                VALUE(i32, code3) IN(scalar, x0) IN(scalar, x1) IN(scalar, x2) IN(scalar, x3) IN(scalar, w)
                OUT(scalar, y) OUT(scalar, w_dot_y) OUT(scalar, y_dot_y) IN(i32, stop)) {
  const i64 count = *stop ? 0 : n;
  const i64 of_two = terms <= 2 ? count : 0;
  const scalar c0 = coefficient(c, code0);
  const scalar c1 = terms > 1 ? coefficient(c, code1) : ZERO;
  const scalar c2 = coefficient(c, code2);
  const scalar c3 = terms > 3 ? coefficient(c, code3) : ZERO;
  Sum cross = EMPTY_SUM;
  Sum squares = EMPTY_SUM;
  FOR_EACH(i, of_two) {
    const scalar value = mul_add(c1, x1[i], mul(c0, x0[i]));
    y[i] = value;
    ADD_TO(cross, conj_mul(w[i], value));
    ADD_TO(squares, SCALAR(abs_squared(value), 0));
  }
  FOR_EACH(i, count - of_two) {
    const scalar value = mul_add(c3, x3[i], mul_add(c2, x2[i], mul_add(c1, x1[i], mul(c0, x0[i]))));
    y[i] = value;
    ADD_TO(cross, conj_mul(w[i], value));
    ADD_TO(squares, SCALAR(abs_squared(value), 0));
  }
  leave_two_partials(group, THREAD_TOTAL(cross), w_dot_y, THREAD_TOTAL(squares), y_dot_y);
}

KERNEL(apply_diagonal, VALUE(i64, n) VALUE(i32, use) IN(scalar, diagonal) IN(scalar, x) IN(scalar, w) OUT(scalar, y)
                       OUT(scalar, w_dot_y) OUT(scalar, y_dot_y) IN(i32, stop)) {
  const i64 count = *stop ? 0 : n;
  const real imaginary_sign = use == ITS_CONJUGATE ? -1 : 1;
  Sum cross = EMPTY_SUM;
  Sum squares = EMPTY_SUM;
  FOR_EACH(i, count) {
    // Only a Hermitian matrix asks for the magnitude, and its diagonal is real.
    const real re = use == ITS_MAGNITUDE ? fabs(real_part(diagonal[i])) : real_part(diagonal[i]);
    const scalar value = mul(SCALAR(re, imaginary_sign * imag_part(diagonal[i])), x[i]);
    y[i] = value;
    ADD_TO(cross, conj_mul(w[i], value));
    ADD_TO(squares, SCALAR(abs_squared(value), 0));
  }
  leave_two_partials(group, THREAD_TOTAL(cross), w_dot_y, THREAD_TOTAL(squares), y_dot_y);
}

FUNCTION i32 run_step(i32 which, GLOBAL scalar* c, const scalar* totals, i32 s, i32 k, real normal_reduction) {
  const scalar cross = totals[FIRST_CROSS];
  const real squares = real_part(totals[FIRST_SQUARES]);
  const real second_squares = real_part(totals[SECOND_SQUARES]);
  switch (which) {
    case FIND_ALPHA: return find_alpha(c, cross);
    case FIND_BETA: return find_beta(c, cross);
    case WATCH_GROWTH: return watch_growth(c, squares, EPSILON);
    case SMOOTHING_BEGIN: put(c, TAU_SQUARED, squares); return ROUND_RUNNING;
    case SMOOTHING_WEIGHTS: return smoothing_weights(c, squares);
    case MINRES_BEGIN: return minres_begin(c, k ? real_part(totals[SECOND_CROSS]) : squares, squares);
    case MINRES_LANCZOS: return minres_lanczos(c, real_part(cross), squares);
    case MINRES_ROTATE: return minres_rotate(c, k ? real_part(totals[SECOND_CROSS]) : squares, squares);
    case BIDIAGONAL_BETA: return bidiagonal_beta(c, squares);
    case BIDIAGONAL_BEGIN: return bidiagonal_begin(c, second_squares, normal_reduction);
    case BIDIAGONAL_GO_ON: return bidiagonal_go_on(c);
    case LSQR_ROTATE: return lsqr_rotate(c, second_squares);
    case LSMR_ROTATE: return lsmr_rotate(c, second_squares);
    case IDR_BEGIN: return idr_begin(c, s);
    case IDR_SOLVE: return idr_solve(c, s, k);
    case IDR_BIORTHOGONALIZE: return idr_biorthogonalize(c, s, k);
    case IDR_OMEGA: return idr_omega(c, cross, squares);
    default: return ROUND_RUNNING;
  }
}

// One group. It ends an iteration if there is an estimate, and then takes a scalar step, unless the round has stopped.
KERNEL(take_step, VALUE(i32, estimate) VALUE(i32, which) VALUE(i32, s) VALUE(i32, k) VALUE(real, target_squared)
                  VALUE(real, normal_reduction) IN(scalar, first_cross) IN(scalar, first_squares)
                  VALUE(i32, first_count) IN(scalar, second_cross) IN(scalar, second_squares) VALUE(i32, second_count)
                  OUT(scalar, c) OUT(RoundProgress, progress) OUT(real, history)) {
  scalar totals[4];
  totals[FIRST_CROSS] = gather_partials(first_cross, first_count);
  totals[FIRST_SQUARES] = gather_partials(first_squares, first_count);
  totals[SECOND_CROSS] = gather_partials(second_cross, second_count);
  totals[SECOND_SQUARES] = gather_partials(second_squares, second_count);
  group_sums(group, totals, 4);
  if (THREAD_ID != 0 || progress->stop != ROUND_RUNNING) return;

  i32 stop = ROUND_RUNNING;
  if (estimate == FROM_FIRST) c[RESIDUAL_SQUARED] = totals[FIRST_SQUARES];
  if (estimate == FROM_SECOND) c[RESIDUAL_SQUARED] = totals[SECOND_SQUARES];
  if (estimate != NOT_ENDED) {
    log_residual(history, ++progress->iterations, get(c, RESIDUAL_SQUARED));
    stop = stop_for(get(c, RESIDUAL_SQUARED), target_squared);
    if (stop == ROUND_RUNNING) stop = watch_peaks(c, get(c, RESIDUAL_SQUARED));
  }
  progress->stop = stop == ROUND_RUNNING ? run_step(which, c, totals, s, k, normal_reduction) : stop;
}
