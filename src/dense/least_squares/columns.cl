// The sums, scalings and permutations that least squares needs, column by column.
#include "core/reduce.cl"
#include "dense/qr/lengths.cl"
#include "dense/qr/strided.cl"

// A group takes each run of `share` rows of a column, and leaves its scaled squares and their exponent. Rows are
// multiplied by the weights, if there are any.
KERNEL(measure_runs, VALUE(i64, rows) VALUE(i64, cols) VALUE(i64, share) VALUE(i64, runs) STRIDED_IN(a)
                     IN(real, weights) OUT(real, found)) {
  i64 run = GROUP_ID;
  do {
    const i64 top = run / cols * share;
    const i64 count = smaller(share, rows - top);
    GLOBAL const scalar* const x = &ELEMENT(a, top, run % cols);
    Sum sizes = EMPTY_SUM;
    FOR_EACH_IN_PART(i, count, 0, 1) {
      ADD_TO(sizes, SCALAR(abs_sum((weights ? weights[top + i] : 1) * x[i * a_down]), 0));
    }
    const i32 exponent = exponent_of(group_total(group, real_part(THREAD_TOTAL(sizes))));
    const real scale = power_of_two(-exponent);
    Sum squares = EMPTY_SUM;
    FOR_EACH_IN_PART(i, count, 0, 1) {
      ADD_TO(squares, SCALAR(abs_squared(scale * ((weights ? weights[top + i] : 1) * x[i * a_down])), 0));
    }
    const real total = group_total(group, real_part(THREAD_TOTAL(squares)));
    if (THREAD_ID == 0) {
      found[2 * run] = total;
      found[2 * run + 1] = (real)exponent;
    }
    run += GROUP_COUNT;
  } while (run < runs);
}

// A group takes each run of rows of A^H B, for one column of each, or without B of a column's plain sum. Runs that
// read the same rows are neighbours, and meet in the cache. After Rump, Ogita and Oishi, each term is split at a power
// of two above their total size: the heads add up exactly, and the tails are too small for their rounding to matter.
#define TERM(i) (b ? conj_mul(ELEMENT(a, i, j), ELEMENT(b, i, side)) : ELEMENT(a, i, j))
KERNEL(sum_runs, VALUE(i64, rows) VALUE(i64, cols) VALUE(i64, sides) VALUE(i64, share) VALUE(i64, runs) STRIDED_IN(a)
                 STRIDED_IN(b) OUT(scalar, sums)) {
  i64 task = GROUP_ID;
  do {
    const i64 side = task % sides;
    const i64 j = task / sides % cols;
    const i64 run = task / sides / cols;
    const i64 top = run * share;
    const i64 count = smaller(share, rows - top);
    Sum sizes = EMPTY_SUM;
    FOR_EACH_IN_PART(i, count, 0, 1) ADD_TO(sizes, SCALAR(abs_sum(TERM(top + i)), 0));
    const real grid = 4 * power_of_two(exponent_of(group_total(group, real_part(THREAD_TOTAL(sizes)))));
    Sum heads = EMPTY_SUM;
    Sum tails = EMPTY_SUM;
    FOR_EACH_IN_PART(i, count, 0, 1) {
      const scalar term = TERM(top + i);
      const scalar head = (term + SCALAR(grid, grid)) - SCALAR(grid, grid);
      ADD_TO(heads, head);
      ADD_TO(tails, term - head);
    }
    scalar totals[2] = {THREAD_TOTAL(heads), THREAD_TOTAL(tails)};
    group_sums(group, totals, 2);
    if (THREAD_ID == 0) sums[run + runs * (j + cols * side)] = totals[0] + totals[1];
    task += GROUP_COUNT;
  } while (task < runs * cols * sides);
}

// Multiplies each column by two to the power of its exponent.
KERNEL(shift_columns, VALUE(i64, rows) VALUE(i64, cols) IN(i32, exponents) STRIDED_OUT(a)) {
  FOR_EACH_ELEMENT(i, j, rows, cols) {
    const scalar value = ELEMENT(a, i, j);
    ELEMENT(a, i, j) = SCALAR((real)ldexp(real_part(value), exponents[j]), (real)ldexp(imag_part(value), exponents[j]));
  }
}

// Row i goes to row places[i], counted from 1; or if `gathers`, comes from there.
KERNEL(permute_rows, VALUE(i64, rows) VALUE(i64, cols) IN(i32, places) VALUE(i32, gathers) STRIDED_IN(from)
                     STRIDED_OUT(to)) {
  FOR_EACH_ELEMENT(i, j, rows, cols) {
    const i64 place = places[i] - 1;
    ELEMENT(to, gathers != 0 ? i : place, j) = ELEMENT(from, gathers != 0 ? place : i, j);
  }
}
