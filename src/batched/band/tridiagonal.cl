// Tridiagonal LU and solves, on LAPACK's arrays. A thread takes a system, and neighbouring threads take neighbouring
// systems, so that interleaved ones are read and written in whole lines.
#include "batched/shape.h"

#include "batched/batch.cl"
#include "batched/mirror.cl"

#define ELEMENT(type, name, i) FIRST_ELEMENT(type, name, at_##name)[(i) * at_##name.row_stride]
#define STRIDED(name) FIRST_ELEMENT(const scalar, name, at_##name), at_##name.row_stride
#define SIDE(i, j) FIRST_ELEMENT(scalar, b, at_b)[(i) * at_b.row_stride + (j) * at_b.col_stride]

FUNCTION i32 diagonals_fault(Located at_dl, Located at_d, Located at_du, i32 n) {
  const i32 beside = larger(n - 1, 0);
  const i32 of_d = first_fault(misfit(at_d, n, at_d.cols), lacks_room(at_d, n));
  return first_fault(of_d, first_fault(lacks_room(at_dl, beside), lacks_room(at_du, beside)));
}

// One step of elimination, between the row (*head, *next, 0) and the one below it, (under, middle, right). It leaves
// the row of U in u, the new last row in *head and *next, and the multiplier. Returns whether the rows changed places.
FUNCTION bool eliminate(bool pivoting, scalar* head, scalar* next, scalar under, scalar middle, scalar right, scalar* u,
                        scalar* multiplier) {
  const bool exchange = pivoting && abs_sum(under) > abs_sum(*head);
  u[0] = exchange ? under : *head;
  u[1] = exchange ? middle : *next;
  u[2] = exchange ? right : ZERO;
  const scalar cancelled = exchange ? *head : under;
  *multiplier = is_zero(u[0]) ? cancelled : divide(cancelled, u[0]);
  *head = mul_add(-*multiplier, u[1], exchange ? *next : middle);
  *next = exchange ? -mul(*multiplier, right) : right;
  return exchange;
}

KERNEL(factor_tridiagonal, VALUE(i64, count) VALUE(i32, pivoting) VALUE(i32, keep_pivots) BATCH_OUT(scalar, dl)
                           BATCH_OUT(scalar, d) BATCH_OUT(scalar, du) BATCH_OUT(scalar, du2) BATCH_OUT(i32, pivots)
                           OUT(i32, info) IN(i32, active)) {
  FOR_EACH(problem, count) {
    if (!is_active(active, problem)) continue;
    const Located at_dl = LOCATE(dl, problem);
    const Located at_d = LOCATE(d, problem);
    const Located at_du = LOCATE(du, problem);
    const Located at_du2 = LOCATE(du2, problem);
    const Located at_pivots = LOCATE(pivots, problem);
    const i32 n = at_d.rows;
    i32 status = first_fault(diagonals_fault(at_dl, at_d, at_du, n), lacks_room(at_du2, larger(n - 2, 0)));
    if (keep_pivots != 0) status = first_fault(status, lacks_room(at_pivots, n));

    if (status == 0 && n > 0) {
      scalar head = ELEMENT(scalar, d, 0);
      scalar next = n > 1 ? ELEMENT(scalar, du, 0) : ZERO;
      for (i32 k = 0; k < n - 1; ++k) {
        scalar u[3];
        scalar multiplier;
        const bool exchanged = eliminate(pivoting != 0, &head, &next, ELEMENT(scalar, dl, k), ELEMENT(scalar, d, k + 1),
                                         k < n - 2 ? ELEMENT(scalar, du, k + 1) : ZERO, u, &multiplier);
        if (status == 0 && is_zero(u[0])) status = k + 1;
        ELEMENT(scalar, dl, k) = multiplier;
        ELEMENT(scalar, d, k) = u[0];
        ELEMENT(scalar, du, k) = u[1];
        if (k < n - 2) ELEMENT(scalar, du2, k) = u[2];
        if (keep_pivots != 0) ELEMENT(i32, pivots, k) = exchanged ? k + 2 : k + 1;
      }
      if (status == 0 && is_zero(head)) status = n;
      ELEMENT(scalar, d, n - 1) = head;
      if (keep_pivots != 0) ELEMENT(i32, pivots, n - 1) = n;
    }
    info[problem] = status;
  }
}

// x = U^-1 x, where U has the three diagonals.
FUNCTION void substitute_back(i32 n, GLOBAL const scalar* d, i64 d_stride, GLOBAL const scalar* du, i64 du_stride,
                              GLOBAL const scalar* du2, i64 du2_stride, GLOBAL scalar* x, i64 stride) {
  scalar nearer = ZERO;
  scalar farther = ZERO;
  for (i32 k = n - 1; k >= 0; --k) {
    scalar rest = x[k * stride];
    if (k < n - 2) rest = mul_add(-du2[k * du2_stride], farther, rest);
    if (k < n - 1) rest = mul_add(-du[k * du_stride], nearer, rest);
    farther = nearer;
    nearer = divide(rest, d[k * d_stride]);
    x[k * stride] = nearer;
  }
}

// A thread takes one of `width` right-hand sides. A sign of -1 conjugates a transposed A.
KERNEL(solve_tridiagonal, VALUE(i64, count) VALUE(i64, width) VALUE(i32, pivoting) VALUE(i32, transposed)
                          VALUE(real, sign) BATCH_IN(scalar, dl) BATCH_IN(scalar, d) BATCH_IN(scalar, du)
                          BATCH_IN(scalar, du2) BATCH_IN(i32, pivots) BATCH_OUT(scalar, b) OUT(i32, info)
                          IN(i32, active)) {
  FOR_EACH(item, count * width) {
    const i64 j = item / count;
    const i64 problem = item - j * count;
    if (!is_active(active, problem)) continue;
    const Located at_dl = LOCATE(dl, problem);
    const Located at_d = LOCATE(d, problem);
    const Located at_du = LOCATE(du, problem);
    const Located at_du2 = LOCATE(du2, problem);
    const Located at_pivots = LOCATE(pivots, problem);
    const Located at_b = LOCATE(b, problem);
    const i32 n = smaller(at_d.rows, at_b.rows);
    i32 status = first_fault(diagonals_fault(at_dl, at_d, at_du, n), misfit(at_b, n, at_b.cols));
    status = first_fault(status, lacks_room(at_du2, larger(n - 2, 0)));
    if (pivoting != 0) status = first_fault(status, lacks_room(at_pivots, n));
    for (i32 k = n - 1; k >= 0 && status >= 0; --k) {
      const i32 pivot = pivoting != 0 ? ELEMENT(const i32, pivots, k) : k + 1;
      if (is_zero(ELEMENT(const scalar, d, k))) status = k + 1;
      if (pivot != k + 1 && (k == n - 1 || pivot != k + 2)) status = BAD_PIVOT;
    }
    if (j == 0) info[problem] = status;
    if (status != 0 || n == 0 || j >= at_b.cols) continue;

    if (transposed == 0) {
      scalar carried = SIDE(0, j);
      for (i32 k = 0; k < n - 1; ++k) {
        const bool exchanged = pivoting != 0 && ELEMENT(const i32, pivots, k) != k + 1;
        const scalar below = SIDE(k + 1, j);
        const scalar top = exchanged ? below : carried;
        carried = mul_add(-ELEMENT(const scalar, dl, k), top, exchanged ? carried : below);
        SIDE(k, j) = top;
      }
      SIDE(n - 1, j) = carried;
      substitute_back(n, STRIDED(d), STRIDED(du), STRIDED(du2), &SIDE(0, j), at_b.row_stride);
      continue;
    }

    scalar nearer = ZERO;
    scalar farther = ZERO;
    for (i32 k = 0; k < n; ++k) {
      scalar rest = SIDE(k, j);
      if (k > 1) rest = mul_add(-mirrored(ELEMENT(const scalar, du2, k - 2), sign), farther, rest);
      if (k > 0) rest = mul_add(-mirrored(ELEMENT(const scalar, du, k - 1), sign), nearer, rest);
      farther = nearer;
      nearer = divide(rest, mirrored(ELEMENT(const scalar, d, k), sign));
      SIDE(k, j) = nearer;
    }
    for (i32 k = n - 2; k >= 0; --k) {
      const bool exchanged = pivoting != 0 && ELEMENT(const i32, pivots, k) != k + 1;
      const scalar solved = mul_add(-mirrored(ELEMENT(const scalar, dl, k), sign), nearer, SIDE(k, j));
      SIDE(k + 1, j) = exchanged ? solved : nearer;
      if (!exchanged) nearer = solved;
    }
    SIDE(0, j) = nearer;
  }
}

// Eliminates twice. The first pass only looks for a zero pivot, so that a singular system stays as it was.
KERNEL(factor_and_solve_tridiagonal, VALUE(i64, count) VALUE(i32, pivoting) BATCH_OUT(scalar, dl) BATCH_OUT(scalar, d)
                                     BATCH_OUT(scalar, du) BATCH_OUT(scalar, b) OUT(i32, info) IN(i32, active)) {
  FOR_EACH(problem, count) {
    if (!is_active(active, problem)) continue;
    const Located at_dl = LOCATE(dl, problem);
    const Located at_d = LOCATE(d, problem);
    const Located at_du = LOCATE(du, problem);
    const Located at_b = LOCATE(b, problem);
    const i32 n = smaller(at_d.rows, at_b.rows);
    i32 status = first_fault(diagonals_fault(at_dl, at_d, at_du, n), misfit(at_b, n, at_b.cols));

    for (i32 pass = 0; pass < 2 && status == 0 && n > 0; ++pass) {
      scalar head = ELEMENT(scalar, d, 0);
      scalar next = n > 1 ? ELEMENT(scalar, du, 0) : ZERO;
      for (i32 k = 0; k < n - 1; ++k) {
        scalar u[3];
        scalar multiplier;
        const bool exchanged = eliminate(pivoting != 0, &head, &next, ELEMENT(scalar, dl, k), ELEMENT(scalar, d, k + 1),
                                         k < n - 2 ? ELEMENT(scalar, du, k + 1) : ZERO, u, &multiplier);
        if (status == 0 && is_zero(u[0])) status = k + 1;
        if (pass == 0) continue;
        ELEMENT(scalar, d, k) = u[0];
        ELEMENT(scalar, du, k) = u[1];
        if (k < n - 2) ELEMENT(scalar, dl, k) = u[2];
        for (i32 j = 0; j < at_b.cols; ++j) {
          const scalar upper = SIDE(k, j);
          const scalar lower = SIDE(k + 1, j);
          const scalar top = exchanged ? lower : upper;
          SIDE(k, j) = top;
          SIDE(k + 1, j) = mul_add(-multiplier, top, exchanged ? upper : lower);
        }
      }
      if (status == 0 && is_zero(head)) status = n;
      if (pass == 1) ELEMENT(scalar, d, n - 1) = head;
    }
    for (i32 j = 0; j < at_b.cols && status == 0 && n > 0; ++j) {
      substitute_back(n, STRIDED(d), STRIDED(du), STRIDED(dl), &SIDE(0, j), at_b.row_stride);
    }
    info[problem] = status;
  }
}
