// Inverts in place. An entry that has no finite inverse becomes zero.
KERNEL(invert, VALUE(i64, n) OUT(scalar, diagonal) OUT(i32, singular) OUT(i32, not_positive) OUT(i32, not_negative)) {
  FOR_EACH(i, n) {
    const scalar entry = diagonal[i];
    const scalar inverse = divide(ONE, entry);
    const bool usable = is_finite(inverse) && !is_zero(inverse);
    diagonal[i] = usable ? inverse : ZERO;
    if (!usable) raise_flag(singular);
    if (!(real_part(entry) > 0)) raise_flag(not_positive);
    if (!(real_part(entry) < 0)) raise_flag(not_negative);
  }
}
