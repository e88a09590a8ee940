// d = x + unscale d. An element that would not be finite keeps x's value: a singular matrix's residual might not show it.
KERNEL(add_to_iterate, VALUE(i64, n) VALUE(real, unscale) IN(scalar, x) OUT(scalar, d)) {
  FOR_EACH(i, n) {
    const scalar sum = x[i] + unscale * d[i];
    d[i] = is_finite(sum) ? sum : x[i];
  }
}
