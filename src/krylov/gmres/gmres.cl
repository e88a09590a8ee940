// GMRES(m), preconditioned on the right: a product and three kernels an iteration, with two passes over the basis.
// At step j, column j of the basis holds u and column j + 1 holds w (see projected.cl). z, the preconditioned u, is
// null except with Jacobi.
#include "krylov/progress.h"
#include "krylov/progress.cl"
#include "krylov/gmres/projected.cl"

#define COLUMNS_PER_GROUP 4

KERNEL(begin_round, VALUE(i64, n) VALUE(real, scale) IN(scalar, inverse_diagonal) IN(scalar, r) OUT(scalar, basis)
                    OUT(scalar, z) OUT(Cycle, cycle) OUT(RoundProgress, progress)) {
  FOR_EACH(i, n) {
    const scalar u = scale * r[i];
    if (z) z[i] = mul(inverse_diagonal[i], u);
    basis[i] = u;
  }
  const Cycle fresh = {ZERO, 0, 0, 0, 0, {ROUND_RUNNING, 0, 0}};
  if (GROUP_ID == 0 && THREAD_ID == 0) {
    *cycle = fresh;
    *progress = fresh.progress;
  }
}

// Partial sums of <v, u> and <v, w> for the first `columns` columns v. A group takes a few columns of one part of the
// rows. Its neighbours take the other columns of that part at the same time, so u and w come from the cache.
KERNEL(project, VALUE(i64, n) VALUE(i64, stride) VALUE(i32, columns) VALUE(i32, parts) IN(scalar, basis) IN(scalar, u)
                IN(scalar, w) OUT(scalar, partials) IN(i32, stop)) {
  const i64 count = *stop ? 0 : n;
  const i32 bands = (columns + COLUMNS_PER_GROUP - 1) / COLUMNS_PER_GROUP;
  const i32 part = (i32)GROUP_ID / bands;
  const i32 first = (i32)GROUP_ID % bands * COLUMNS_PER_GROUP;
  GLOBAL const scalar* v[COLUMNS_PER_GROUP];
  Sum sums[2 * COLUMNS_PER_GROUP];
  UNROLL
  for (i32 k = 0; k < COLUMNS_PER_GROUP; ++k) {
    v[k] = basis + smaller(first + k, columns - 1) * stride;
    sums[2 * k] = EMPTY_SUM;
    sums[2 * k + 1] = EMPTY_SUM;
  }
  FOR_EACH_IN_PART(i, count, (i64)part, (i64)parts) {
    UNROLL
    for (i32 k = 0; k < COLUMNS_PER_GROUP; ++k) {
      ADD_TO(sums[2 * k], conj_mul(v[k][i], u[i]));
      ADD_TO(sums[2 * k + 1], conj_mul(v[k][i], w[i]));
    }
  }
  scalar totals[2 * COLUMNS_PER_GROUP];
  UNROLL
  for (i32 k = 0; k < 2 * COLUMNS_PER_GROUP; ++k) totals[k] = THREAD_TOTAL(sums[k]);
  group_sums(group, totals, 2 * COLUMNS_PER_GROUP);
  UNROLL
  for (i32 k = 0; k < 2 * COLUMNS_PER_GROUP; ++k) {
    if (THREAD_ID == 0 && 2 * first + k < 2 * columns) partials[2 * ((i64)part * columns + first) + k] = totals[k];
  }
}

// One group.
KERNEL(take_step, VALUE(i32, m) VALUE(i32, j) VALUE(i32, columns) VALUE(i32, parts) VALUE(real, target_squared)
                  VALUE(i32, flexible) IN(scalar, partials) OUT(scalar, projected) OUT(Cycle, cycle)
                  OUT(RoundProgress, progress) OUT(real, history)) {
  const Projected p = projected_at(projected, m);
  const Cycle before = *cycle;
  total_projections(partials, parts, 2 * columns, SHARED(scalar), p.totals);
  const Cycle after = arnoldi_step(group, p, before, j, columns == j + 1, target_squared);
  // Flexible GMRES keeps each M u, and has its directions in terms of those.
  const i32 entries = flexible && after.progress.stop == ROUND_RUNNING ? j + 1 : 0;
  for (i32 k = THREAD_ID; k < entries; k += GROUP_SIZE) {
    p.directions[(i64)j * m + k] = SCALAR(k == j ? after.inverse_w_norm : 0, 0);
  }
  if (THREAD_ID == 0) {
    *cycle = after;
    *progress = after.progress;
    log_residual(history, after.progress.iterations, after.residual * after.residual);
  }
}

KERNEL(orthogonalize, VALUE(i64, n) VALUE(i64, stride) VALUE(i32, j) IN(scalar, totals) IN(Cycle, cycle)
                      IN(scalar, inverse_diagonal) OUT(scalar, basis) OUT(scalar, z)) {
  // Member by member, because Mesa 22's compiler crashes on this copy of the whole.
  const Cycle now = {cycle->q_dot_w, cycle->inverse_nu, cycle->inverse_w_norm, 0, 0, {cycle->progress.stop, 0, 0}};
  if (now.progress.stop != ROUND_RUNNING) {
    // Products that are already queued would otherwise feed a matrix-free operator ever larger powers of itself.
    FOR_EACH(i, n) basis[(j + 1) * stride + i] = ZERO;
    return;
  }
  FOR_EACH(i, n) {
    const scalar u = orthogonalize_row(basis + i, stride, j, totals, now);
    if (z) z[i] = mul(inverse_diagonal[i], u);
  }
}

// One group.
KERNEL(find_weights, VALUE(i32, m) IN(Cycle, cycle) OUT(scalar, projected)) {
  solve_projected(projected_at(projected, m), (i32)cycle->progress.iterations);
}

KERNEL(combine, VALUE(i64, n) VALUE(i64, stride) VALUE(i32, m) IN(Cycle, cycle) OUT(scalar, projected)
                IN(scalar, inverse_diagonal) IN(scalar, basis) OUT(scalar, d)) {
  GLOBAL const scalar* const weights = projected_at(projected, m).weights;
  const i32 columns = (i32)cycle->progress.iterations;
  FOR_EACH(i, n) d[i] = preconditioned(inverse_diagonal, i, combine_row(basis + i, stride, columns, weights));
}
