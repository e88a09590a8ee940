// A part's entries, each times -relaxation over the diagonal entry of its column. A thread per entry.
KERNEL(scale_part, VALUE(i64, nnz) IN(i32, source) IN(i32, columns) IN(i32, old_columns) IN(scalar, entries)
                   IN(scalar, inverse_diagonal) VALUE(real, relaxation) VALUE(i32, conjugated) OUT(scalar, values)) {
  FOR_EACH(k, nnz) {
    const scalar value = -relaxation * mul(entries[source[k]], inverse_diagonal[old_columns[columns[k]]]);
    values[k] = conjugated ? conjugate(value) : value;
  }
}

// Both go through the rows in their old order, so that the other side is one stream for each colour.
KERNEL(to_colour_order, VALUE(i64, n) IN(i32, new_rows) IN(scalar, r) OUT(scalar, work) IN(i32, stop)) {
  if (stop && *stop) return;
  FOR_EACH(row, n) work[new_rows[row]] = r[row];
}

KERNEL(from_colour_order, VALUE(i64, n) IN(i32, new_rows) IN(scalar, work) IN(scalar, inverse_diagonal)
                          VALUE(real, weight) VALUE(i32, conjugated) OUT(scalar, z) IN(i32, stop)) {
  if (stop && *stop) return;
  FOR_EACH(row, n) {
    const scalar inverse = conjugated ? conjugate(inverse_diagonal[row]) : inverse_diagonal[row];
    z[row] = weight * mul(inverse, work[new_rows[row]]);
  }
}
