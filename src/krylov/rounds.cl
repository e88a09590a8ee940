// to = from + unscale d, where a null `from` is zero. An element that would not be finite keeps its old value, because
// a singular matrix's residual might not show it.
KERNEL(add_to_iterate, VALUE(i64, n) IN(scalar, from) VALUE(real, unscale) IN(scalar, d) OUT(scalar, to)) {
  FOR_EACH(i, n) {
    const scalar old = from ? from[i] : ZERO;
    const scalar sum = old + unscale * d[i];
    to[i] = is_finite(sum) ? sum : old;
  }
}
