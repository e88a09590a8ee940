// Inverts in place. An entry that has no finite inverse becomes zero.
KERNEL(invert, VALUE(i64, n) OUT(scalar, diagonal) OUT(i32, singular) OUT(i32, not_positive) OUT(i32, not_negative)
               OUT(i32, not_real) OUT(i32, not_finite)) {
  FOR_EACH(i, n) {
    const scalar entry = diagonal[i];
    const scalar inverse = divide(ONE, entry);
    const bool usable = is_finite(inverse) && !is_zero(inverse);
    diagonal[i] = usable ? inverse : ZERO;
    if (!usable) raise_flag(singular);
    if (!(real_part(entry) > 0)) raise_flag(not_positive);
    if (!(real_part(entry) < 0)) raise_flag(not_negative);
    if (fabs(imag_part(entry)) > 8 * EPSILON * abs_sum(entry)) raise_flag(not_real);
    if (!is_finite(entry)) raise_flag(not_finite);
  }
}

KERNEL(scale, VALUE(i64, n) IN(scalar, inverse) VALUE(i32, conjugated) IN(scalar, r) OUT(scalar, z) IN(i32, stop)) {
  if (stop && *stop) return;
  FOR_EACH(i, n) z[i] = mul(conjugated ? conjugate(inverse[i]) : inverse[i], r[i]);
}
