// r = b - A x for a dense A, as if computed in twice the precision. Each row is dealt into strands, of which strand s
// has the columns s, s + strands and so on. A is read once, which bounds the time on a data-centre GPU.
#include "sparse/compensated.cl"

// On the CPU a thread takes many rows at once, and on a GPU as many columns as its registers hold.
enum { columns_at_once = sizeof(scalar) > 8 ? 2 : 4 };
enum {
  rows_each = GROUP_SIZE == 1 ? 128 : 1,
  in_flight = GROUP_SIZE == 1 ? 1 : (i32)columns_at_once,
  between_renormalizations = 64,
  accumulator_reals = IS_COMPLEX ? 6 : 3
};

// An accumulator's members lie `step` apart, so that a loop over accumulators vectorises.
#define FETCH_PART(at, step, k) {(at)[(k) * (step)], (at)[((k) + 1) * (step)], (at)[((k) + 2) * (step)]}
#define FETCH_TOTAL(at, step) {FETCH_PART(at, step, 0), FETCH_PART(at, step, accumulator_reals - 3)}
#define KEEP_PART(at, step, k, part) \
  ((at)[(k) * (step)] = (part).sum, (at)[((k) + 1) * (step)] = (part).error, (at)[((k) + 2) * (step)] = (part).doubt)
// For a real type both parts name the same place, which the real one then takes.
#define KEEP_TOTAL(at, step, total) \
  (KEEP_PART(at, step, accumulator_reals - 3, (total).im), KEEP_PART(at, step, 0, (total).re))

FUNCTION void subtract_strand(real* totals, i64 count, GLOBAL const scalar* a, i64 down, i64 across,
                              GLOBAL const scalar* x, i64 first, i64 end, i64 strands) {
  for (i64 j = first; j < end; j += in_flight * strands) {
    for (i64 i = 0; i < count; ++i) {
      scalar values[in_flight];
      UNROLL
      for (i64 k = 0; k < in_flight; ++k) {
        values[k] = k == 0 || j + k * strands < end ? a[i * down + (j + k * strands) * across] : ZERO;
      }
      Accumulator total = FETCH_TOTAL(totals + i, (i64)rows_each);
      UNROLL
      for (i64 k = 0; k < in_flight; ++k) {
        total = minus_product(total, values[k], k == 0 || j + k * strands < end ? x[j + k * strands] : ZERO);
      }
      KEEP_TOTAL(totals + i, (i64)rows_each, total);
    }
  }
}

// Leaves an accumulator for each strand of each row. Neighbouring threads take neighbouring strands if `along_rows`.
KERNEL(subtract_strands, VALUE(i64, rows) VALUE(i64, cols) VALUE(i64, strands) VALUE(i32, along_rows) IN(scalar, a)
                         VALUE(i64, down) VALUE(i64, across) IN(scalar, x) OUT(real, partials)) {
  const i64 blocks = (rows + rows_each - 1) / rows_each;
  for (i64 task = GROUP_ID * GROUP_SIZE + THREAD_ID; task < blocks * strands; task += GROUP_COUNT * GROUP_SIZE) {
    const i64 top = (along_rows != 0 ? task / strands : task % blocks) * rows_each;
    const i64 strand = along_rows != 0 ? task % strands : task / blocks;
    const i64 count = GROUP_SIZE == 1 ? smaller(rows - top, (i64)rows_each) : 1;
    real totals[accumulator_reals * rows_each] = {0};
    for (i64 first = strand; first < cols; first += between_renormalizations * strands) {
      const i64 end = smaller(first + between_renormalizations * strands, cols);
      subtract_strand(totals, count, a + top * down, down, across, x, first, end, strands);
      for (i64 i = 0; i < count; ++i) {
        Accumulator total = FETCH_TOTAL(totals + i, (i64)rows_each);
        total.re = renormalized(total.re);
        total.im = renormalized(total.im);
        KEEP_TOTAL(totals + i, (i64)rows_each, total);
      }
    }
    UNROLL
    for (i64 k = 0; k < accumulator_reals; ++k) {
      for (i64 i = 0; i < count; ++i) partials[(k * strands + strand) * rows + top + i] = totals[k * rows_each + i];
    }
  }
}

// No element of r is less than its own doubt.
KERNEL(join_strands, VALUE(i64, rows) VALUE(i64, strands) IN(real, partials) IN(scalar, b) OUT(scalar, r)) {
  FOR_EACH(i, rows) {
    Accumulator total = starting_at(b[i]);
    for (i64 strand = 0; strand < strands; ++strand) {
      const Accumulator part = FETCH_TOTAL(partials + strand * rows + i, strands * rows);
      total.re = merged(total.re, part.re);
      total.im = merged(total.im, part.im);
    }
    r[i] = rounded(total, 1);
  }
}
