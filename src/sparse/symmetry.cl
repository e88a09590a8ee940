// Assembly leaves an entry and its mirror a few roundings apart, on the scale of their two diagonal entries.
FUNCTION bool is_rounding(real gap, scalar one_diagonal, scalar other_diagonal) {
  return gap <= 16 * EPSILON * sqrt(abs_sum(one_diagonal)) * sqrt(abs_sum(other_diagonal));
}
