// Dividing a column by its pivot.

// The pivot's inverse; or 0 where that would leave the range or lose digits.
FUNCTION scalar safe_inverse(scalar pivot) {
  const real size = abs_sum(pivot);
  return size >= LEAST_NORMAL && size <= (real)0.25F / LEAST_NORMAL ? divide(ONE, pivot) : ZERO;
}

// A zero pivot leaves its column as it is.
FUNCTION scalar multiplier(scalar x, scalar pivot, scalar inverse) {
  if (!is_zero(inverse)) return mul(x, inverse);
  return is_zero(pivot) ? x : divide(x, pivot);
}
