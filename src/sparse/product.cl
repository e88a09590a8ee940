// The arithmetic that all storages' products share.

// sum + a x, or sum + conj(a) x.
FUNCTION scalar add_term(scalar sum, scalar a, scalar x, i32 conjugated) {
  return mul_add(IS_COMPLEX && conjugated ? conjugate(a) : a, x, sum);
}

// A factor of 1 is skipped, because a complex one would turn an infinity into NaN.
FUNCTION scalar scaled(scalar factor, scalar value) {
  return IS_COMPLEX && is_zero(factor - ONE) ? value : mul(factor, value);
}

// alpha sum + beta y
FUNCTION scalar row_result(scalar alpha, scalar sum, scalar beta, GLOBAL const scalar* y) {
  return is_zero(beta) ? scaled(alpha, sum) : scaled(alpha, sum) + scaled(beta, *y);
}
