// How far each row's Gershgorin disc reaches, in D^-1 A and in |D|^-1/2 A |D|^-1/2. The first is sharp for diagonally
// dominant rows, and the second does not mind how the unknowns are scaled. A thread per row.
KERNEL(measure_discs, VALUE(i64, n) IN(i32, offsets) IN(i32, columns) IN(scalar, values) IN(scalar, inverse_diagonal)
                      OUT(real, by_rows) OUT(real, by_both)) {
  FOR_EACH(row, n) {
    const real own = magnitude(inverse_diagonal[row]);
    const real root = sqrt(own);
    real plain = 0;
    real balanced = 0;
    for (i32 k = offsets[row]; k < offsets[row + 1]; ++k) {
      const real entry = magnitude(values[k]);
      plain += entry * own;
      balanced += entry * root * sqrt(magnitude(inverse_diagonal[columns[k]]));
    }
    by_rows[row] = plain;
    by_both[row] = balanced;
  }
}

// next = z + momentum (z - previous) + weight D^-1 (r - A z), where `next` holds the previous iterate. The first two
// steps have no previous one, and the first no z. Six passes over memory.
KERNEL(advance, VALUE(i64, n) VALUE(i64, taken) VALUE(real, momentum) VALUE(real, weight) VALUE(i32, conjugated)
                IN(scalar, inverse_diagonal) IN(scalar, r) IN(scalar, z) IN(scalar, product) OUT(scalar, next)
                IN(i32, stop)) {
  if (stop && *stop) return;
  FOR_EACH(i, n) {
    const scalar inverse = conjugated ? conjugate(inverse_diagonal[i]) : inverse_diagonal[i];
    const scalar now = taken > 0 ? z[i] : ZERO;
    const scalar previous = taken > 1 ? next[i] : ZERO;
    const scalar residual = taken > 0 ? r[i] - product[i] : r[i];
    next[i] = now + momentum * (now - previous) + weight * mul(inverse, residual);
  }
}
