// The small steps around the products that apply a block of reflectors.

// V's first rows, with the zeros and ones that A does not hold.
KERNEL(expose_reflectors, VALUE(i64, rows) VALUE(i64, cols) STRIDED_IN(a) STRIDED_OUT(v)) {
  FOR_EACH_ELEMENT(i, j, rows, cols) ELEMENT(v, i, j) = i > j ? ELEMENT(a, i, j) : SCALAR(i == j ? 1 : 0, 0);
}

// Multiplies each row of W by its tau. The first `order` columns hold one strict triangle, and nothing else.
KERNEL(weigh_rows, VALUE(i64, rows) VALUE(i64, cols) VALUE(i64, order) VALUE(i32, is_lower) VALUE(i32, conjugated)
                   IN(scalar, taus) STRIDED_OUT(w)) {
  for (i64 j = GROUP_ID; j < cols; j += GROUP_COUNT) {
    const i64 top = j < order && is_lower != 0 ? j + 1 : 0;
    const i64 bottom = j < order && is_lower == 0 ? j : rows;
    for (i64 i = top + THREAD_ID; i < bottom; i += GROUP_SIZE) {
      ELEMENT(w, i, j) = mul(conjugated != 0 ? conjugate(taus[i]) : taus[i], ELEMENT(w, i, j));
    }
  }
}
