// G's pattern is in kept_offsets and kept_columns. Each row of A has its diagonal entry.
#include "sparse/search.cl"

FUNCTION i32 end_of_candidates(GLOBAL const i32* offsets, GLOBAL const i32* columns, i64 row, i32 lower) {
  return lower ? (i32)first_at_least(columns, offsets[row], offsets[row + 1], row + 1) : offsets[row + 1];
}

KERNEL(count_kept, VALUE(i64, n) VALUE(i32, lower) VALUE(i32, most) IN(i32, offsets) IN(i32, columns) OUT(i32, counts)
                   OUT(i32, count_occurs)) {
  FOR_EACH(row, n) {
    counts[row] = smaller(end_of_candidates(offsets, columns, row, lower) - offsets[row], most);
    raise_flag(count_occurs + counts[row]);
  }
}

// An entry's size once the diagonal is scaled to 1, but for a factor of the row's. The diagonal entry beats all.
FUNCTION real importance(GLOBAL const i32* columns, GLOBAL const scalar* values, GLOBAL const scalar* inverse_diagonal,
                         i64 row, i32 k) {
  if (columns[k] == row) return LARGEST;
  return fmin(magnitude(values[k]) * sqrt(magnitude(inverse_diagonal[columns[k]])), LARGEST / 2);
}

// A thread per row. Once its places are full, an entry pushes out the least important one if it is more so. The places
// hold positions in A until the end.
KERNEL(choose_columns, VALUE(i64, n) VALUE(i32, lower) IN(i32, offsets) IN(i32, columns) IN(scalar, values)
                       IN(scalar, inverse_diagonal) IN(i32, kept_offsets) OUT(i32, kept_columns)) {
  FOR_EACH(row, n) {
    GLOBAL i32* const kept = kept_columns + kept_offsets[row];
    const i32 count = kept_offsets[row + 1] - kept_offsets[row];
    const i32 end = end_of_candidates(offsets, columns, row, lower);
    for (i32 p = 0; p < count; ++p) kept[p] = offsets[row] + p;
    i32 weakest = -1;
    real least = 0;
    for (i32 k = offsets[row] + count; k < end; ++k) {
      if (weakest < 0) {
        least = LARGEST;
        for (i32 p = 0; p < count; ++p) {
          const real weight = importance(columns, values, inverse_diagonal, row, kept[p]);
          weakest = weight < least ? p : weakest;
          least = fmin(least, weight);
        }
      }
      if (importance(columns, values, inverse_diagonal, row, k) > least) {
        for (i32 p = weakest; p + 1 < count; ++p) kept[p] = kept[p + 1];
        kept[count - 1] = k;
        weakest = -1;
      }
    }
    for (i32 p = 0; p < count; ++p) kept[p] = columns[kept[p]];
  }
}

// For `count` rows from `first`, with the columns J: the transpose of A(J, J), by rows, and the row's unit vector. Each
// has the room of order `width`. A thread has one member of J, and walks along that row of A. A factor gets
// only the upper triangle, with the sign that makes it positive.
KERNEL(gather_systems, VALUE(i64, first) VALUE(i64, count) VALUE(i32, width) VALUE(real, diagonal_sign)
                       IN(i32, offsets) IN(i32, columns) IN(scalar, values) IN(i32, kept_offsets)
                       IN(i32, kept_columns) OUT(i32, orders) OUT(scalar, systems) OUT(scalar, sides)) {
  const real sign = diagonal_sign < 0 ? -1 : 1;
  FOR_EACH(item, count * width) {
    const i32 problem = (i32)item / width;
    const i32 p = (i32)item - problem * width;
    const i64 row = first + problem;
    GLOBAL const i32* const kept = kept_columns + kept_offsets[row];
    const i32 order = kept_offsets[row + 1] - kept_offsets[row];
    if (p == 0) orders[problem] = order;
    if (p < order) {
      sides[item] = kept[p] == row ? sign * ONE : ZERO;
      const i64 end = offsets[kept[p] + 1];
      i64 k = offsets[kept[p]];
      for (i32 q = 0; q < (diagonal_sign == 0 ? order : p + 1); ++q) {
        if (k < end && columns[k] < kept[q]) k = first_at_least(columns, k + 1, end, kept[q]);
        scalar entry = ZERO;
        if (k < end && columns[k] == kept[q]) entry = values[k++];
        systems[((i64)problem * width + q) * width + p] = sign * entry;
      }
    }
  }
}

// A thread per row. The sign is 0 unless G is a factor. A row whose system is singular, or for a factor not
// definite, becomes Jacobi's.
KERNEL(store_rows, VALUE(i64, first) VALUE(i64, count) VALUE(i32, width) VALUE(real, diagonal_sign)
                   IN(scalar, solutions) IN(i32, info) IN(scalar, inverse_diagonal) IN(i32, kept_offsets)
                   IN(i32, kept_columns) OUT(scalar, kept_values)) {
  FOR_EACH(problem, count) {
    const i64 row = first + problem;
    const i32 start = kept_offsets[row];
    const i32 order = kept_offsets[row + 1] - start;
    GLOBAL const scalar* const solution = solutions + problem * width;
    const i32 own = (i32)(first_at_least(kept_columns, start, start + order, row) - start);
    const scalar inverse = inverse_diagonal[row];
    const real square = diagonal_sign * real_part(solution[own]);
    bool usable = info[problem] == 0 && 16 * EPSILON * abs_sum(solution[own]) < abs_sum(inverse);
    usable = usable && (diagonal_sign == 0 ? !is_zero(solution[own]) : square > 0);
    for (i32 p = 0; p < order; ++p) usable = usable && is_finite(solution[p]);
    const real scale = usable && diagonal_sign != 0 ? 1 / sqrt(square) : 1;
    for (i32 p = 0; p < order; ++p) kept_values[start + p] = usable ? scale * solution[p] : ZERO;
    if (!usable) kept_values[start + own] = diagonal_sign == 0 ? inverse : SCALAR(sqrt(magnitude(inverse)), 0);
  }
}
