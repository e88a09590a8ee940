// Questions about a matrix's values.
#include "sparse/search.cl"
#include "sparse/symmetry.cl"

KERNEL(find_non_finite, VALUE(i64, nnz) IN(scalar, values) OUT(i32, found)) {
  FOR_EACH(k, nnz) {
    if (!is_finite(values[k])) raise_flag(found);
  }
}

KERNEL(copy_diagonal, VALUE(i64, n) IN(index_t, offsets) IN(index_t, columns) IN(scalar, values)
                      OUT(scalar, diagonal)) {
  FOR_EACH(row, n) diagonal[row] = entry_at(offsets, columns, values, row, row);
}

// A thread per run of entries, so that long rows cost no more than short ones.
KERNEL(find_asymmetry, VALUE(i64, n) VALUE(i64, nnz) VALUE(i64, run_entries) IN(index_t, offsets) IN(index_t, columns)
                       IN(scalar, values) IN(scalar, diagonal) OUT(i32, found)) {
  FOR_EACH(run, (nnz + run_entries - 1) / run_entries) {
    const i64 end = smaller(nnz, (run + 1) * run_entries);
    i64 row = -1;
    bool differs = false;
    for (i64 k = run * run_entries; k < end && !differs; ++k) {
      if (offsets[row + 1] <= k) ++row;
      if (offsets[row + 1] <= k) row = first_at_least(offsets, row + 1, n, k + 1) - 1;
      const i64 column = columns[k];
      const real gap = abs_sum(values[k] - conjugate(entry_at(offsets, columns, values, column, row)));
      differs = gap != 0 && !is_rounding(gap, diagonal[row], diagonal[column]);
    }
    if (differs) raise_flag(found);
  }
}
