// Passes over a matrix, each bound by memory. A matrix in single precision may stand in for one of `scalar`: it comes
// as floats, and `single` says so.
#include "blas/squares.cl"
#include "blas/tiles.cl"
#include "core/reduce.cl"

enum { part_count = IS_COMPLEX ? 2 : 1 };

FUNCTION scalar load_either(i32 single, GLOBAL const scalar* wide, GLOBAL const float* narrow, i64 at) {
  if (single == 0) return wide[at];
  return SCALAR(narrow[at * part_count], IS_COMPLEX ? narrow[at * part_count + 1] : 0);
}

FUNCTION void store_either(i32 single, GLOBAL scalar* wide, GLOBAL float* narrow, i64 at, scalar value) {
  if (single == 0) {
    wide[at] = value;
  } else {
    narrow[at * part_count] = (float)real_part(value);
    if (IS_COMPLEX) narrow[at * part_count + 1] = (float)imag_part(value);
  }
}

// Copies scale A, and leaves each group's sum of its squares.
KERNEL(copy_and_square, TILES VALUE(real, scale) IN(scalar, a) VALUE(i64, a_down) VALUE(i64, a_across)
                        VALUE(i32, single) OUT(scalar, wide) OUT(float, narrow) VALUE(i64, to_across)
                        OUT(scalar, partials)) {
  real squares = 0;
  FOR_EACH_RUN(j) {
    scalar values[run_length] = {ZERO};
    FOR_EACH_IN_RUN(k, i) values[k] = scale * a[i * a_down + j * a_across];
    FOR_EACH_IN_RUN(k, i) {
      squares += abs_squared(values[k]);
      store_either(single, wide, narrow, i + j * to_across, values[k]);
    }
  }
  leave_partial(group, SCALAR(squares, 0), partials);
}

// Compares each element of the region with its mirror image. The flags say that A is not Hermitian, that it is not
// symmetric, and that its diagonal is not positive.
KERNEL(compare_mirror, TILES IN(scalar, a) VALUE(i64, down) VALUE(i64, across) OUT(i32, flags)) {
  bool unlike_adjoint = false;
  bool unlike_transpose = false;
  bool not_positive = false;
  FOR_EACH_RUN(j) {
    FOR_EACH_IN_RUN(k, i) {
      const scalar here = a[i * down + j * across];
      const scalar there = a[j * down + i * across];
      if (!is_zero(here - conjugate(there))) unlike_adjoint = true;
      if (!is_zero(here - there)) unlike_transpose = true;
      if (i == j && real_part(here) <= 0) not_positive = true;
    }
  }
  if (unlike_adjoint) raise_flag(flags);
  if (unlike_transpose) raise_flag(flags + 1);
  if (not_positive) raise_flag(flags + 2);
}

// Column j becomes its own times weights[3 j], plus the source's times the next two; without a table, all columns have
// the weights given by value. What has a weight of 0 is not read.
KERNEL(weigh_columns, TILES IN(real, weights) VALUE(real, kept) VALUE(real, first) VALUE(real, second)
                      VALUE(i32, has_table) VALUE(i32, from_single) IN(scalar, from_wide) IN(float, from_narrow)
                      VALUE(i64, from_across) VALUE(i32, to_single) OUT(scalar, to_wide) OUT(float, to_narrow)
                      VALUE(i64, to_across)) {
  FOR_EACH_RUN(j) {
    const real own = has_table != 0 ? weights[3 * j] : kept;
    const real once = has_table != 0 ? weights[3 * j + 1] : first;
    const real again = has_table != 0 ? weights[3 * j + 2] : second;
    FOR_EACH_IN_RUN(k, i) {
      scalar sum = ZERO;
      if (once != 0) sum = again * (once * load_either(from_single, from_wide, from_narrow, i + j * from_across));
      if (own != 0) sum += own * load_either(to_single, to_wide, to_narrow, i + j * to_across);
      store_either(to_single, to_wide, to_narrow, i + j * to_across, sum);
    }
  }
}

// A group finds the Euclidean norm of one slice of a column.
KERNEL(slice_norms, VALUE(i64, rows) VALUE(i64, slices) IN(scalar, a) VALUE(i64, across) OUT(real, norms)) {
  GLOBAL const scalar* const column = a + GROUP_ID / slices * across;
  Sum tiny = EMPTY_SUM;
  Sum middling = EMPTY_SUM;
  Sum huge = EMPTY_SUM;
  FOR_EACH_IN_PART(i, rows, GROUP_ID % slices, slices) {
    const Squares re = sorted_square(real_part(column[i]));
    const Squares im = sorted_square(imag_part(column[i]));
    ADD_TO(tiny, SCALAR(re.tiny, im.tiny));
    ADD_TO(middling, SCALAR(re.middling, im.middling));
    ADD_TO(huge, SCALAR(re.huge, im.huge));
  }
  scalar sums[3] = {THREAD_TOTAL(tiny), THREAD_TOTAL(middling), THREAD_TOTAL(huge)};
  group_sums(group, sums, 3);
  if (THREAD_ID == 0) norms[GROUP_ID] = norm_of(abs_sum(sums[0]), abs_sum(sums[1]), abs_sum(sums[2]));
}

// Writes a sparse matrix's entries into a dense one. Its indices are the short or the long ones.
KERNEL(scatter_rows, VALUE(i64, rows) VALUE(i32, is_long) IN(i32, offsets) IN(i32, columns) IN(i64, long_offsets)
                     IN(i64, long_columns) IN(scalar, values) OUT(scalar, a) VALUE(i64, across)) {
  FOR_EACH(i, rows) {
    const i64 end = is_long != 0 ? long_offsets[i + 1] : offsets[i + 1];
    for (i64 k = is_long != 0 ? long_offsets[i] : offsets[i]; k < end; ++k) {
      a[i + (is_long != 0 ? long_columns[k] : columns[k]) * across] = values[k];
    }
  }
}
