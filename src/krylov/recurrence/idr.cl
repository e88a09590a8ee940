// IDR(s)'s shadow space P and its scalars. The matrix is P^H G, lower triangular and by columns, and the right-hand
// side is P^H r.

// P is never stored: each entry is a hash of its place, and its parts lie between -1 and 1.
FUNCTION scalar shadow_entry(i64 row, i32 column) {
  u32 bits = (u32)row * 0x9E3779B1U + (u32)(column + 1) * 0x7F4A7C15U;
  bits = (bits ^ (bits >> 16)) * 0x85EBCA6BU;
  bits = (bits ^ (bits >> 13)) * 0xC2B2AE35U;
  bits ^= bits >> 16;
  return SCALAR((real)(2 * (i32)(bits >> 16) - 65535) / 65536, (real)(2 * (i32)(bits & 65535) - 65535) / 65536);
}

// Partial sums of <p, y> for a few columns p from `first`, in one pass over y. Each column has a row of partials.
KERNEL(project_on_shadows, VALUE(i64, n) VALUE(i64, first_row) VALUE(i32, first) IN(scalar, y) OUT(scalar, partials)
                           IN(i32, stop)) {
  const i64 count = *stop ? 0 : n;
  Sum sums[SHADOWS_AT_ONCE];
  UNROLL
  for (i32 k = 0; k < SHADOWS_AT_ONCE; ++k) sums[k] = EMPTY_SUM;
  FOR_EACH(i, count) {
    UNROLL
    for (i32 k = 0; k < SHADOWS_AT_ONCE; ++k) ADD_TO(sums[k], conj_mul(shadow_entry(first_row + i, first + k), y[i]));
  }
  scalar totals[SHADOWS_AT_ONCE];
  UNROLL
  for (i32 k = 0; k < SHADOWS_AT_ONCE; ++k) totals[k] = THREAD_TOTAL(sums[k]);
  group_sums(group, totals, SHADOWS_AT_ONCE);
  UNROLL
  for (i32 k = 0; k < SHADOWS_AT_ONCE; ++k) {
    if (THREAD_ID == 0) partials[(first + k) * GROUP_COUNT + GROUP_ID] = totals[k];
  }
}

// A group for each column.
KERNEL(total_shadow_sums, IN(scalar, partials) VALUE(i32, count) OUT(scalar, totals)) {
  const scalar total = total_of_partials(group, partials + GROUP_ID * count, count);
  if (THREAD_ID == 0) totals[GROUP_ID] = total;
}

FUNCTION i32 idr_begin(GLOBAL scalar* c, i32 s) {
  c[OMEGA] = ONE;
  for (i32 k = 0; k < s; ++k) c[IDR_MATRIX(s) + k * s + k] = ONE;
  return ROUND_RUNNING;
}

// Eliminates the entries from `first` up to `last` of the s weights with those columns, which leaves their multiples
// in their places, and in the later ones what remains.
FUNCTION i32 eliminate(GLOBAL scalar* c, i32 s, i32 first, i32 last) {
  for (i32 j = first; j < last; ++j) {
    GLOBAL const scalar* const column = c + IDR_MATRIX(s) + j * s;
    const i32 stop = put_quotient(c, IDR_WEIGHTS + j, c[IDR_WEIGHTS + j], column[j]);
    if (stop != ROUND_RUNNING) return stop;
    for (i32 i = j + 1; i < s; ++i) c[IDR_WEIGHTS + i] -= mul(c[IDR_WEIGHTS + j], column[i]);
  }
  return ROUND_RUNNING;
}

// The weights of G's columns from k on that make r orthogonal to P. Before column 0, r has just been projected.
FUNCTION i32 idr_solve(GLOBAL scalar* c, i32 s, i32 k) {
  for (i32 i = k; i < s; ++i) {
    if (k == 0) c[IDR_RIGHT_SIDE(s) + i] = c[IDR_PROJECTIONS(s) + i];
    c[IDR_WEIGHTS + i] = c[IDR_RIGHT_SIDE(s) + i];
  }
  return eliminate(c, s, k, s);
}

// The weights of the columns before k that make the new column orthogonal to theirs of P, and the step along it.
FUNCTION i32 idr_biorthogonalize(GLOBAL scalar* c, i32 s, i32 k) {
  for (i32 i = 0; i < s; ++i) c[IDR_WEIGHTS + i] = c[IDR_PROJECTIONS(s) + i];
  i32 stop = eliminate(c, s, 0, k);
  if (stop == ROUND_RUNNING) stop = put_quotient(c, BETA, c[IDR_RIGHT_SIDE(s) + k], c[IDR_WEIGHTS + k]);
  for (i32 i = k; i < s; ++i) {
    c[IDR_MATRIX(s) + k * s + i] = c[IDR_WEIGHTS + i];
    c[IDR_RIGHT_SIDE(s) + i] -= mul(c[BETA], c[IDR_WEIGHTS + i]);
  }
  return stop;
}

// The step that minimizes |r - omega t|, but lengthened where r and t are nearly orthogonal: a small omega would cost
// the next projections their accuracy (Sleijpen and van der Vorst 1995).
FUNCTION i32 idr_omega(GLOBAL scalar* c, scalar r_dot_t, real t_squared) {
  if (!is_finite(r_dot_t) || !isfinite(t_squared)) return ROUND_NOT_FINITE;
  if (t_squared == 0) return ROUND_BREAKDOWN;
  const real size = magnitude(r_dot_t);
  const scalar phase = size == 0 ? ONE : conjugate(r_dot_t) / size;
  const real least = BY_PRECISION(0.7F, 0.7) * sqrt(get(c, RESIDUAL_SQUARED)) / sqrt(t_squared);
  c[OMEGA] = fmax(size / t_squared, least) * phase;
  return ROUND_RUNNING;
}
