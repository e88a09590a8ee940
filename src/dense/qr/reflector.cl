// LAPACK's reflector H = I - tau v v^H for a column (alpha, x), where v = (1, inverse x) and H^H leaves (beta, 0).
// The column is given scaled, so that its squares are safe. Returns tau.
FUNCTION scalar reflector_of(scalar alpha, real squares_of_x, bool x_is_zero, real* beta, scalar* inverse) {
  *beta = real_part(alpha);
  *inverse = ZERO;
  if (x_is_zero && imag_part(alpha) == 0) return ZERO;
  *beta = -copysign(sqrt(squares_of_x + abs_squared(alpha)), real_part(alpha));
  const scalar gap = alpha - SCALAR(*beta, 0);
  *inverse = divide(ONE, gap);
  return -gap / *beta;
}
