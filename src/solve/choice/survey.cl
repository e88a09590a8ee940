// What one pass over the rows says of a square matrix. It steers the choice of a method, and proves little.
#include "core/reduce.cl"

// Only so much of a row is read, so that a very long one does not hold up its thread.
enum { longest_row = 256 };

// The sums that each group leaves, and the flags.
enum { of_quotients, of_leaking, of_undominated, of_weak, of_diagonal, of_inverses, of_spans, of_asymmetry, of_fill };
enum { sum_count = of_fill + 1 };
enum { unusable_diagonal, not_positive, not_negative, zero_row, row_sum_not_zero, flag_count };

FUNCTION scalar mirror_of(GLOBAL const index_t* offsets, GLOBAL const index_t* columns, GLOBAL const scalar* values,
                          i64 row, i64 column) {
  const i64 end = smaller((i64)offsets[column + 1], (i64)offsets[column] + longest_row);
  i64 k = offsets[column];
  while (k < end && columns[k] < row) ++k;
  return k < end && columns[k] == row ? conjugate(values[k]) : ZERO;
}

// A thread per row. Without `offsets` only the diagonal is known.
KERNEL(survey_rows, VALUE(i64, n) IN(index_t, offsets) IN(index_t, columns) IN(scalar, values) IN(scalar, diagonal)
                    OUT(real, sums) OUT(i32, flags)) {
  Sum quotients = EMPTY_SUM;
  Sum leaking = EMPTY_SUM;
  Sum undominated = EMPTY_SUM;
  Sum weak = EMPTY_SUM;
  Sum sizes = EMPTY_SUM;
  Sum inverses = EMPTY_SUM;
  Sum spans = EMPTY_SUM;
  Sum asymmetry = EMPTY_SUM;
  Sum fill = EMPTY_SUM;
  FOR_EACH(row, n) {
    const i64 begin = offsets ? offsets[row] : 0;
    const i64 whole = offsets ? offsets[row + 1] : 0;
    const i64 end = smaller(whole, begin + longest_row);
    scalar row_sum = ZERO;
    real links = 0;
    real strongest = 0;
    i64 place = begin;
    for (i64 k = begin; k < end; ++k) {
      const real link = columns[k] == row ? 0 : abs_sum(values[k]);
      row_sum += values[k];
      links += link;
      place = link > strongest ? k : place;
      strongest = larger(strongest, link);
    }
    const scalar entry = diagonal[row];
    const real size = abs_sum(entry);
    const scalar inverse = divide(ONE, entry);
    const bool usable = is_finite(inverse) && !is_zero(inverse);

    real weak_links = 0;
    real later_links = 0;
    real later_pairs = 0;
    for (i64 k = begin; k < end; ++k) {
      weak_links += columns[k] != row && !is_zero(values[k]) && 32 * abs_sum(values[k]) < strongest ? 1 : 0;
      const real later = columns[k] > row ? abs_sum(values[k]) * abs_sum(inverse) : 0;
      later_pairs += later * later_links;
      later_links += later;
    }

    if (!usable) raise_flag(flags + unusable_diagonal);
    if (!(real_part(entry) > 0)) raise_flag(flags + not_positive);
    if (!(real_part(entry) < 0)) raise_flag(flags + not_negative);
    if (end == whole && links + size == 0) raise_flag(flags + zero_row);
    if (end < whole || !(abs_sum(row_sum) <= EPSILON * links)) raise_flag(flags + row_sum_not_zero);

    const real quotient = usable && end == whole ? real_part(mul(row_sum, inverse)) : 0;
    const real rounding = 64 * EPSILON;
    ADD_TO(quotients, SCALAR(larger(smaller(quotient, (real)1), (real)-1), 0));
    ADD_TO(leaking, quotient > rounding ? ONE : ZERO);
    ADD_TO(undominated, 16 * links > 17 * size ? ONE : ZERO);
    ADD_TO(weak, SCALAR(weak_links, 0));
    ADD_TO(fill, SCALAR(usable && end == whole && later_pairs < 1 ? later_pairs : 1, 0));
    ADD_TO(sizes, SCALAR(size, 0));
    ADD_TO(inverses, SCALAR(usable ? abs_sum(inverse) : 0, 0));
    if (strongest > 0) {
      // A column beyond the rows is another rank's, which has the mirror image.
      const real gap =
          columns[place] < n ? abs_sum(values[place] - mirror_of(offsets, columns, values, row, columns[place])) : 0;
      ADD_TO(spans, SCALAR((real)(columns[whole - 1] - columns[begin]), 0));
      ADD_TO(asymmetry, SCALAR(smaller(gap / strongest, (real)1), 0));
    }
  }
  scalar totals[sum_count] = {THREAD_TOTAL(quotients), THREAD_TOTAL(leaking), THREAD_TOTAL(undominated),
                              THREAD_TOTAL(weak),      THREAD_TOTAL(sizes),   THREAD_TOTAL(inverses),
                              THREAD_TOTAL(spans),     THREAD_TOTAL(asymmetry), THREAD_TOTAL(fill)};
  group_sums(group, totals, of_fill);
  group_sums(group, totals + of_fill, 1);
  if (THREAD_ID == 0) {
    UNROLL
    for (i32 k = 0; k < sum_count; ++k) sums[GROUP_ID * sum_count + k] = real_part(totals[k]);
  }
}
