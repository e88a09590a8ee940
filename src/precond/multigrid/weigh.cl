// A grid's diagonal and masses, and the last grid as a dense matrix. Each kernel has a thread per row.

// A row's mass is the mean of the finer masses, weighted by the squares of its row of the restriction. That
// row has about unit length; one that smoothing has left much shorter carries less noise too.
KERNEL(restrict_masses, VALUE(i64, n) IN(i32, offsets) IN(i32, columns) IN(scalar, values) IN(real, finer)
                        OUT(real, masses)) {
  FOR_EACH(row, n) {
    real sum = 0;
    real squares = 0;
    for (i32 k = offsets[row], end = offsets[row + 1]; k < end; ++k) {
      sum += abs_squared(values[k]) * finer[columns[k]];
      squares += abs_squared(values[k]);
    }
    masses[row] = sum / larger(squares, (real)1 / 3);
  }
}

// The flags say: not finite, a zero on the diagonal, and a diagonal entry that is not positive or not negative.
KERNEL(weigh_rows, VALUE(i64, n) IN(i32, offsets) IN(i32, columns) IN(scalar, values) VALUE(i32, is_finest)
                   VALUE(real, noise) OUT(real, masses) OUT(scalar, inverse_diagonal) OUT(real, row_bounds)
                   OUT(real, softness) OUT(i32, flags)) {
  u32 found = 0;
  FOR_EACH(row, n) {
    scalar diagonal = ZERO;
    real sum = 0;
    for (i32 k = offsets[row], end = offsets[row + 1]; k < end; ++k) {
      if (columns[k] == row) diagonal = values[k];
      sum += magnitude(values[k]);
    }
    const real size = magnitude(diagonal);
    if (is_finest != 0) masses[row] = size;
    const scalar inverse = divide(ONE, diagonal);
    const bool usable = size > noise * masses[row] && is_finite(inverse) && !is_zero(inverse);
    inverse_diagonal[row] = usable ? inverse : ZERO;
    row_bounds[row] = usable ? sum / size : 0;
    softness[row] = usable ? masses[row] / size : 0;
    found |= (isfinite(sum) ? 0U : 1U) | (usable ? 0U : 2U) | (usable && !(real_part(diagonal) > 0) ? 4U : 0U) |
             (usable && !(real_part(diagonal) < 0) ? 8U : 0U);
  }
  for (i32 flag = 0; flag < 4; ++flag) {
    if (((found >> flag) & 1U) != 0) raise_flag(flags + flag);
  }
}

FUNCTION real inverse_root(real mass) { return mass > 0 ? 1 / sqrt(mass) : 0; }

// Scales both sides by the masses, into a matrix of zeros. A row without mass stands for nothing, and gets a 1.
KERNEL(spread_scaled, VALUE(i64, n) IN(i32, offsets) IN(i32, columns) IN(scalar, values) IN(real, masses)
                      OUT(scalar, dense)) {
  FOR_EACH(row, n) {
    for (i32 k = offsets[row], end = offsets[row + 1]; k < end; ++k) {
      dense[row + columns[k] * n] = inverse_root(masses[columns[k]]) * (inverse_root(masses[row]) * values[k]);
    }
    if (!(masses[row] > 0)) dense[row + row * n] = ONE;
  }
}

KERNEL(unscale_inverse, VALUE(i64, n) IN(real, masses) OUT(scalar, inverse)) {
  FOR_EACH(k, n * n) inverse[k] = inverse_root(masses[k % n]) * (inverse_root(masses[k / n]) * inverse[k]);
}
