// The second stage: sweeps that chase a bulge down the band, and the product with their reflectors.
#include "dense/tridiagonalize/layout.h"

#include "dense/qr/reflector.cl"

#define FOR_EACH_IN_WIDTH(i) for (i32 i = THREAD_ID; i < CHASE_WIDTH; i += GROUP_SIZE)

KERNEL(take_band, VALUE(i64, n) IN(scalar, a) VALUE(i64, leading) OUT(scalar, band) OUT(real, diagonal)) {
  FOR_EACH(place, (n + CHASE_WIDTH) * CHASE_HEIGHT) {
    const i64 j = place / CHASE_HEIGHT;
    const i64 i = j + place % CHASE_HEIGHT;
    const scalar value = i < n && i - j <= CHASE_WIDTH ? a[i + j * leading] : ZERO;
    band[place] = i == j ? SCALAR(real_part(value), 0) : value;
    if (place == 0) diagonal[0] = real_part(value);
  }
}

// x^H y
FUNCTION scalar product_in_width(LOCAL const scalar* x, LOCAL const scalar* y) {
  scalar sum = ZERO;
  for (i32 i = 0; i < CHASE_WIDTH; ++i) sum = mul_add(conjugate(x[i]), y[i], sum);
  return sum;
}

// The matrix's largest entry is about 1, so no square overflows, and a column whose squares underflow counts as zero.
FUNCTION scalar reflector_in_width(LOCAL const scalar* x, real* beta, scalar* inverse) {
  real squares = 0;
  for (i32 i = 1; i < CHASE_WIDTH; ++i) squares += abs_squared(x[i]);
  const bool negligible = squares + abs_squared(x[0]) < LEAST_NORMAL / EPSILON / EPSILON;
  const scalar alpha = negligible ? SCALAR(real_part(x[0]), 0) : x[0];
  return reflector_of(alpha, squares, negligible || squares == 0, beta, inverse);
}

// A step has a block D on the diagonal, and the block B to its left; in a sweep's first step that is one column. The
// reflector v of the step before fills B from the right. A new one, u, clears B's first column, and is applied to D:
//   B -= w v^H + u z^T,   D -= q u^H + u q^H.
// A step needs the next step of the sweep before, so each group starts a sweep later and two steps earlier than the one
// before it. A lone group may take several steps in turn.
KERNEL(chase, VALUE(i64, n) VALUE(i64, first_sweep) VALUE(i64, first_step) VALUE(i32, steps) OUT(scalar, band)
              OUT(scalar, a) VALUE(i64, leading) OUT(real, diagonal) OUT(real, beside)) {
  LOCAL scalar* const v = SHARED(scalar);
  LOCAL scalar* const w = v + CHASE_WIDTH;
  LOCAL scalar* const x = w + CHASE_WIDTH;
  LOCAL scalar* const u = x + CHASE_WIDTH;
  LOCAL scalar* const y = u + CHASE_WIDTH;
  LOCAL scalar* const z = y + CHASE_WIDTH;
  LOCAL scalar* const q = z + CHASE_WIDTH;
  i64 sweep = first_sweep + GROUP_ID;
  i64 top = sweep + (first_step - 2 * GROUP_ID) * CHASE_WIDTH;
  i32 taken = 0;
  do {
    const i32 cols = top == sweep ? 1 : CHASE_WIDTH;
    GLOBAL scalar* const b = band + CHASE_PLACE(top, top - cols);
    GLOBAL scalar* const d = band + CHASE_PLACE(top, top);
    GLOBAL scalar* const kept = a + SWEEP_PLACE(sweep, top, n, leading);
    FOR_EACH_IN_WIDTH(j) v[j] = j > 0 && j < cols ? kept[j - CHASE_WIDTH] : SCALAR(j == 0 ? 1 : 0, 0);
    BARRIER();

    FOR_EACH_IN_WIDTH(i) {
      scalar sum = ZERO;
      for (i32 j = 0; j < cols; ++j) sum = mul_add(b[CHASE_PLACE(i, j)], v[j], sum);
      w[i] = cols > 1 ? mul(kept[-CHASE_WIDTH], sum) : ZERO;
      x[i] = b[i] - w[i];
    }
    BARRIER();

    real beta = 0;
    scalar inverse = ZERO;
    const scalar tau = THREAD_ID < CHASE_WIDTH ? reflector_in_width(x, &beta, &inverse) : ZERO;
    FOR_EACH_IN_WIDTH(i) {
      u[i] = i == 0 ? ONE : mul(x[i], inverse);
      if (top + i < n) kept[i] = i == 0 ? tau : u[i];
      b[i] = SCALAR(i == 0 ? beta : 0, 0);
    }
    BARRIER();

    FOR_EACH_IN_WIDTH(i) {
      scalar sum = ZERO;
      for (i32 j = 0; j < i; ++j) sum = mul_add(d[CHASE_PLACE(i, j)], u[j], sum);
      for (i32 j = i; j < CHASE_WIDTH; ++j) sum = mul_add(conjugate(d[CHASE_PLACE(j, i)]), u[j], sum);
      y[i] = mul(tau, sum);
    }
    BARRIER();

    const scalar uw = THREAD_ID < CHASE_WIDTH ? product_in_width(u, w) : ZERO;
    const real half_uy = THREAD_ID < CHASE_WIDTH ? real_part(conj_mul(tau, product_in_width(u, y))) / 2 : 0;
    FOR_EACH_IN_WIDTH(j) {
      scalar sum = -conj_mul(v[j], uw);
      for (i32 i = 0; i < (j < cols ? CHASE_WIDTH : 0); ++i) sum = mul_add(conjugate(u[i]), b[CHASE_PLACE(i, j)], sum);
      z[j] = conj_mul(tau, sum);
      q[j] = y[j] - half_uy * u[j];
    }
    BARRIER();

    const i32 lanes = smaller((i32)GROUP_SIZE, (i32)CHASE_WIDTH);
    for (i32 j = THREAD_ID / lanes; j < CHASE_WIDTH; j += GROUP_SIZE / lanes) {
      const scalar v_j = conjugate(v[j]);
      const scalar z_j = z[j];
      const scalar u_j = conjugate(u[j]);
      const scalar q_j = conjugate(q[j]);
      GLOBAL scalar* const of_b = b + CHASE_PLACE(0, j);
      GLOBAL scalar* const of_d = d + CHASE_PLACE(0, j);
      if (j > 0 && j < cols) {
        for (i32 i = THREAD_ID % lanes; i < CHASE_WIDTH; i += lanes) of_b[i] -= mul_add(w[i], v_j, mul(u[i], z_j));
      }
      for (i32 i = j + 1 + THREAD_ID % lanes; i < CHASE_WIDTH; i += lanes) {
        of_d[i] -= mul_add(q[i], u_j, mul(u[i], q_j));
      }
      if (THREAD_ID % lanes == 0) of_d[j] = SCALAR(real_part(of_d[j]) - 2 * real_part(mul(q[j], u_j)), 0);
    }
    if (THREAD_ID == 0 && cols == 1) {
      beside[sweep - 1] = beta;
      diagonal[sweep] = real_part(d[0]);
    }
    BARRIER();

    const bool ends = top + CHASE_WIDTH >= n;
    sweep += ends ? 1 : 0;
    top = ends ? sweep : top + CHASE_WIDTH;
  } while (++taken < steps && sweep < n);
}

// A lone thread has several columns, across which it vectorises.
#define THREAD_COLUMNS (GROUP_SIZE == 1 ? CHASE_LONE_COLUMNS : 1)
#define FOR_EACH_COLUMN(c) for (i32 c = 0; c < THREAD_COLUMNS; ++c)

// Applies a block of reflectors, one step of CHASE_WIDTH sweeps, the latest first. Each is a row higher than the one
// before, so a thread's window on its columns slides up. Each block of a launch is of earlier sweeps than the one
// before, and of the step before: they share no row.
KERNEL(apply_blocks, VALUE(i64, n) VALUE(i64, cols) VALUE(i64, strips) VALUE(i64, first_sweep) VALUE(i64, first_step)
                     IN(scalar, a) VALUE(i64, leading) OUT(scalar, z) VALUE(i64, z_leading)) {
  const i64 block = GROUP_ID / strips;
  const i64 first_col = (GROUP_ID % strips * GROUP_SIZE + THREAD_ID) * THREAD_COLUMNS;
  if (first_col >= cols) return;
  const i64 earliest = first_sweep - block * CHASE_WIDTH;
  const i64 offset = (first_step - block) * CHASE_WIDTH;
  const i64 latest = smaller(earliest + CHASE_WIDTH, n - offset) - 1;

  // Past Z's last column, that one is computed again.
  GLOBAL scalar* columns[THREAD_COLUMNS];
  FOR_EACH_COLUMN(c) columns[c] = z + smaller(first_col + c, cols - 1) * z_leading;
  scalar window[CHASE_WIDTH][THREAD_COLUMNS];
  UNROLL
  for (i32 i = 1; i < CHASE_WIDTH; ++i) {
    FOR_EACH_COLUMN(c) window[i][c] = latest + offset + i < n ? columns[c][latest + offset + i] : ZERO;
  }
  for (i64 sweep = latest; sweep >= earliest; --sweep) {
    const i64 top = sweep + offset;
    const i32 length = (i32)smaller(n - top, (i64)CHASE_WIDTH);
    GLOBAL const scalar* const kept = a + SWEEP_PLACE(sweep, top, n, leading);
    scalar u[CHASE_WIDTH];
    UNROLL
    for (i32 i = 0; i < CHASE_WIDTH; ++i) u[i] = i < length ? kept[i] : ZERO;
    scalar weights[THREAD_COLUMNS];
    FOR_EACH_COLUMN(c) window[0][c] = columns[c][top];
    FOR_EACH_COLUMN(c) weights[c] = window[0][c];
    UNROLL
    for (i32 i = 1; i < CHASE_WIDTH; ++i) {
      FOR_EACH_COLUMN(c) weights[c] = mul_add(conjugate(u[i]), window[i][c], weights[c]);
    }
    FOR_EACH_COLUMN(c) weights[c] = mul(-u[0], weights[c]);
    if (length == CHASE_WIDTH) {
      const scalar u_last = u[CHASE_WIDTH - 1];
      FOR_EACH_COLUMN(c) columns[c][top + CHASE_WIDTH - 1] = mul_add(u_last, weights[c], window[CHASE_WIDTH - 1][c]);
    }
    UNROLL
    for (i32 i = CHASE_WIDTH - 2; i > 0; --i) {
      FOR_EACH_COLUMN(c) window[i + 1][c] = mul_add(u[i], weights[c], window[i][c]);
    }
    FOR_EACH_COLUMN(c) window[1][c] = window[0][c] + weights[c];
  }
  UNROLL
  for (i32 i = 1; i < CHASE_WIDTH; ++i) {
    const i64 row = earliest + offset + i - 1;
    if (row < n) FOR_EACH_COLUMN(c) columns[c][row] = window[i][c];
  }
}
