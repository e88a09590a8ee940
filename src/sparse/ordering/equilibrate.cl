// Ruiz's iteration on binary exponents, so that it is exact, and treats a matrix and its transpose alike.

KERNEL(take_exponents, VALUE(i64, nnz) VALUE(i32, absent) IN(scalar, values) OUT(i32, exponents)) {
  FOR_EACH(k, nnz) {
    const real size = fmin(magnitude(values[k]), LARGEST);
    exponents[k] = is_finite(values[k]) && size > 0 ? ilogb(size) : absent;
  }
}

// A thread for each row, which takes back half of the exponent of its largest entry.
KERNEL(halve_imbalance, VALUE(i64, rows) VALUE(i32, absent) IN(i32, offsets) IN(i32, columns) IN(i32, exponents)
                        IN(i32, of_rows) IN(i32, of_cols) OUT(i32, next) OUT(i32, changed)) {
  FOR_EACH(row, rows) {
    i32 most = absent;
    for (i32 k = offsets[row]; k < offsets[row + 1]; ++k) most = larger(most, exponents[k] + of_cols[columns[k]]);
    const i32 own = of_rows[row];
    const i32 excess = most < absent / 2 ? 0 : most + own;
    const i32 step = excess > 0 ? (excess + 1) / 2 : excess / 2;
    next[row] = smaller(own - step, BY_PRECISION(126, 1022));
    if (next[row] != own) raise_flag(changed);
  }
}

KERNEL(raise_two, VALUE(i64, n) IN(i32, exponents) OUT(real, powers)) {
  FOR_EACH(i, n) powers[i] = (real)ldexp((real)1, exponents[i]);
}
