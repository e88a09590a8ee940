// CG's test of its scalars, for the loop and the persistent kernel alike.

// A definite matrix keeps the sign of each of rho = <r, z> and the curvature <p, A p>. A previous value of 0 is none.
FUNCTION i32 stop_for_sign(real value, real previous) {
  if (!isfinite(value)) return ROUND_NOT_FINITE;
  if (value == 0) return previous == 0 ? ROUND_INDEFINITE : ROUND_BREAKDOWN;
  return previous != 0 && (value < 0) != (previous < 0) ? ROUND_INDEFINITE : ROUND_RUNNING;
}
