// Norms. Each kernel reads its region once, and is bound by that.
#include "blas/diagonal.cl"
#include "blas/squares.cl"
#include "blas/tiles.cl"

FUNCTION scalar element(GLOBAL const scalar* at, bool is_diagonal, i32 diagonal) {
  return on_the_diagonal(*at, is_diagonal ? diagonal : (i32)diagonal_as_stored);
}

// hypot is slow, and would hide a NaN behind an infinity.
FUNCTION real size_of(scalar value) {
  const real squared = abs_squared(value);
  if (IS_COMPLEX && squared > LEAST_NORMAL / EPSILON && squared < LARGEST) return sqrt(squared);
  return isnan(abs_sum(value)) ? abs_sum(value) : magnitude(value);
}

FUNCTION real largest_of_two(real a, real b) { return b > a || isnan(b) ? b : a; }
FUNCTION real joined(i32 adds, real a, real b) { return adds != 0 ? a + b : largest_of_two(a, b); }

// On the CPU a thread takes many rows at once, and on a GPU several columns.
enum { most_rows_each = GROUP_SIZE == 1 ? 512 : 1, in_flight = GROUP_SIZE == 1 ? 1 : 64 / (i32)sizeof(scalar) };

// Joins the magnitudes in each row, by their sum or by the largest. A task is a block of rows within a slice of the
// columns, which `strands` threads share for each row; those are neighbours if `along_rows`. It leaves a column of
// `out` for each slice, or with `only_largest` one value for each group. Shared memory holds a real for each thread.
KERNEL(join_rows, VALUE(i64, rows) VALUE(i64, cols) VALUE(i64, least) VALUE(i64, most) VALUE(i32, diagonal)
                  VALUE(i32, adds) VALUE(i32, only_largest) VALUE(i32, along_rows) VALUE(i32, strands)
                  VALUE(i32, rows_each) VALUE(i64, slice) VALUE(i64, tasks)
                  IN(scalar, a) VALUE(i64, down) VALUE(i64, across) OUT(real, out)) {
  LOCAL real* const shares = SHARED(real);
  const i32 teams = GROUP_SIZE / strands;
  const i32 team = along_rows != 0 ? THREAD_ID / strands : THREAD_ID % teams;
  const i32 strand = along_rows != 0 ? THREAD_ID % strands : THREAD_ID / teams;
  const i64 height = (i64)teams * rows_each;
  const i64 blocks = (rows + height - 1) / height;
  real largest = 0;
  i64 task = GROUP_ID;
  do {
    const i64 top = task % blocks * height + team;
    const i64 left = task / blocks * slice;
    const i64 bottom = smaller(top + rows_each, rows);
    const i64 end = top < rows ? smaller(smaller(left + slice, cols), bottom - least) : 0;
    real joins[most_rows_each] = {0};
    for (i64 j = larger(left, top - most) + strand; j < end; j += (i64)in_flight * strands) {
      if (GROUP_SIZE == 1) {
        for (i64 i = larger(top, j + least); i < smaller(bottom, j + most + 1); ++i) {
          const real size = size_of(element(a + i * down + j * across, i == j, diagonal));
          joins[i - top] = joined(adds, joins[i - top], size);
        }
      } else {
        scalar values[in_flight];
        UNROLL
        for (i32 k = 0; k < in_flight; ++k) {
          const i64 col = j + (i64)k * strands;
          values[k] = col < end ? element(a + top * down + col * across, top == col, diagonal) : ZERO;
        }
        UNROLL
        for (i32 k = 0; k < in_flight; ++k) joins[0] = joined(adds, joins[0], size_of(values[k]));
      }
    }
    shares[strand * teams + team] = joins[0];
    BARRIER();
    if (strand == 0) {
      for (i32 k = 1; k < strands; ++k) joins[0] = joined(adds, joins[0], shares[k * teams + team]);
      for (i64 i = top; i < bottom; ++i) {
        const real of_row = joins[GROUP_SIZE == 1 ? i - top : 0];
        largest = largest_of_two(largest, of_row);
        if (only_largest == 0) out[task / blocks * rows + i] = of_row;
      }
    }
    BARRIER();
    task += GROUP_COUNT;
  } while (task < tasks);

  if (strand == 0) shares[team] = largest;
  BARRIER();
  if (THREAD_ID == 0 && only_largest != 0) {
    for (i32 k = 1; k < teams; ++k) largest = largest_of_two(largest, shares[k]);
    out[GROUP_ID] = largest;
  }
}

FUNCTION void carry_over(scalar* from, scalar* to) {
  UNROLL
  for (i32 which = 0; which < 3; ++which) {
    to[which] += from[which];
    from[which] = ZERO;
  }
}

// Leaves each group's three sums of squares. An element off the diagonal counts `weight` times.
KERNEL(square_tiles, TILES VALUE(i32, diagonal) VALUE(real, weight) IN(scalar, a) VALUE(i64, down) VALUE(i64, across)
                     OUT(scalar, partials)) {
  // Two levels keep each sum short, and so accurate.
  scalar sums[3] = {ZERO, ZERO, ZERO};
  scalar earlier[3] = {ZERO, ZERO, ZERO};
  u32 runs = 0;
  FOR_EACH_RUN(j) {
    scalar values[run_length] = {ZERO};
    FOR_EACH_IN_RUN(k, i) values[k] = element(a + i * down + j * across, i == j, diagonal);
    FOR_EACH_IN_RUN(k, i) {
      const real times = i == j ? 1 : weight;
      const Squares re = sorted_square(real_part(values[k]));
      const Squares im = sorted_square(imag_part(values[k]));
      sums[0] += times * SCALAR(re.tiny, im.tiny);
      sums[1] += times * SCALAR(re.middling, im.middling);
      sums[2] += times * SCALAR(re.huge, im.huge);
    }
    if (++runs % 64 == 0) carry_over(sums, earlier);
  }
  carry_over(earlier, sums);
  group_sums(group, sums, 3);
  UNROLL
  for (i32 which = 0; which < 3; ++which) {
    if (THREAD_ID == 0) partials[which * GROUP_COUNT + GROUP_ID] = sums[which];
  }
}

KERNEL(finish_squares, IN(scalar, partials) VALUE(i32, count) OUT(real, result)) {
  scalar sums[3];
  UNROLL
  for (i32 which = 0; which < 3; ++which) {
    Sum sum = EMPTY_SUM;
    FOR_EACH(k, (i64)count) ADD_TO(sum, partials[(i64)which * count + k]);
    sums[which] = THREAD_TOTAL(sum);
  }
  group_sums(group, sums, 3);
  if (THREAD_ID == 0) *result = norm_of(abs_sum(sums[0]), abs_sum(sums[1]), abs_sum(sums[2]));
}
