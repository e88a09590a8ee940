// Solves with a block of order 2 as LAPACK does: scaled by its off-diagonal, which pivoting has made dominant.

// Conjugates if the sign is -1.
FUNCTION scalar mirrored(scalar x, real sign) { return SCALAR(real_part(x), sign * imag_part(x)); }

// Overwrites (x, y) with its product with the inverse of [first above; below second].
FUNCTION void solve_pair(scalar first, scalar above, scalar below, scalar second, scalar* x, scalar* y) {
  const scalar p = divide(first, above);
  const scalar q = divide(second, below);
  const scalar u = divide(*x, above);
  const scalar v = divide(*y, below);
  const scalar scale = divide(ONE, mul(p, q) - ONE);
  *x = mul(scale, mul(q, u) - v);
  *y = mul(scale, mul(p, v) - u);
}
