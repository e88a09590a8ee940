// The steps of a solve with LDL^T's factors that are not triangular.
#include "dense/pairs.cl"
#include "dense/ldlt/solve_pair.cl"

KERNEL(drop_signs, VALUE(i64, n) IN(i32, pivots) OUT(i32, partners)) {
  FOR_EACH(k, n) partners[k] = pivots[k] < 0 ? (i32)smaller(-(i64)pivots[k], n) : pivots[k];
}

// B = inverse(D) B. Each sign is -1 to conjugate: D's diagonal, the couplings below it, and those above it.
KERNEL(divide_by_blocks, VALUE(i64, n) VALUE(i64, cols) IN(scalar, diagonal) VALUE(i64, stride) IN(scalar, couplings)
                         VALUE(real, diagonal_sign) VALUE(real, below_sign) VALUE(real, above_sign) OUT(scalar, b)
                         VALUE(i64, down) VALUE(i64, across)) {
  FOR_EACH(item, n * cols) {
    const i64 k = item % n;
    const i32 order = order_of_block(couplings, n, k);
    const scalar first = mirrored(diagonal[k * stride], diagonal_sign);
    GLOBAL scalar* const to = b + k * down + item / n * across;
    if (order == 1) *to = divide(*to, first);
    if (order == 2) {
      scalar x = to[0];
      scalar y = to[down];
      solve_pair(first, mirrored(couplings[k], above_sign), mirrored(couplings[k], below_sign),
                 mirrored(diagonal[(k + 1) * stride], diagonal_sign), &x, &y);
      to[0] = x;
      to[down] = y;
    }
  }
}
