// The level-1 sums. A first kernel reads each element once and leaves a partial sum per group; a second, of one group,
// finishes. Its order of additions does not depend on GROUP_SIZE, so the host can run it and get the same bits.
#include "blas/batch.cl"
#include "blas/squares.cl"
#include "core/reduce.cl"

enum { strand_count = 32, most_sums = 3 };

// Adds up `sums` arrays of `count` partials, which lie one after the other. Only thread 0 gets the totals.
// Shared memory holds most_sums strand_count scalars.
FUNCTION void add_in_order(Group group, GLOBAL const scalar* partials, i64 count, i32 sums, scalar* totals) {
  LOCAL scalar* const strands = SHARED(scalar);
  for (i32 strand = THREAD_ID; strand < sums * strand_count; strand += GROUP_SIZE) {
    GLOBAL const scalar* const terms = partials + strand / strand_count * count;
    scalar sum = ZERO;
    for (i64 k = strand % strand_count; k < count; k += strand_count) sum += terms[k];
    strands[strand] = sum;
  }
  BARRIER();
  UNROLL
  for (i32 which = 0; which < sums; ++which) {
    totals[which] = ZERO;
    if (THREAD_ID == 0) {
      for (i32 k = 0; k < strand_count; ++k) totals[which] += strands[which * strand_count + k];
    }
  }
}

FUNCTION scalar add_products(Group group, i64 n, bool conjugated, GLOBAL const scalar* x, i64 x_stride,
                             GLOBAL const scalar* y, i64 y_stride) {
  Sum sum = EMPTY_SUM;
  FOR_EACH(turn, turns_for(n, batch)) {
    scalar xs[batch];
    scalar ys[batch];
    load_batch(turn, n, x, x_stride, xs);
    load_batch(turn, n, y, y_stride, ys);
    UNROLL
    for (i32 k = 0; k < batch; ++k) ADD_TO(sum, mul(conjugated ? conjugate(xs[k]) : xs[k], ys[k]));
  }
  return THREAD_TOTAL(sum);
}

KERNEL(dot_partials, VALUE(i64, n) VALUE(i32, conjugated) IN(scalar, x) VALUE(i64, x_stride)
                     IN(scalar, y) VALUE(i64, y_stride) OUT(scalar, partials)) {
  scalar sum = ZERO;
  if (x_stride != 1 || y_stride != 1) {
    sum = add_products(group, n, conjugated != 0, x, x_stride, y, y_stride);
  } else if (IS_COMPLEX && conjugated != 0) {
    sum = add_products(group, n, true, x, 1, y, 1);
  } else {
    sum = add_products(group, n, false, x, 1, y, 1);
  }
  leave_partial(group, sum, partials);
}

KERNEL(finish_dot, IN(scalar, partials) VALUE(i64, count) OUT(scalar, result)) {
  scalar total = ZERO;
  add_in_order(group, partials, count, 1, &total);
  if (THREAD_ID == 0) *result = total;
}

// asum and nrm2 keep the real and the imaginary parts' sums apart until the end.
FUNCTION real both_parts(scalar sum) { return real_part(sum) + imag_part(sum); }

FUNCTION scalar add_magnitudes(Group group, i64 n, GLOBAL const scalar* x, i64 stride) {
  Sum sum = EMPTY_SUM;
  FOR_EACH(turn, turns_for(n, batch)) {
    scalar xs[batch];
    load_batch(turn, n, x, stride, xs);
    UNROLL
    for (i32 k = 0; k < batch; ++k) ADD_TO(sum, SCALAR(fabs(real_part(xs[k])), fabs(imag_part(xs[k]))));
  }
  return THREAD_TOTAL(sum);
}

KERNEL(asum_partials, VALUE(i64, n) IN(scalar, x) VALUE(i64, stride) OUT(scalar, partials)) {
  leave_partial(group, stride == 1 ? add_magnitudes(group, n, x, 1) : add_magnitudes(group, n, x, stride), partials);
}

KERNEL(finish_asum, IN(scalar, partials) VALUE(i64, count) OUT(real, result)) {
  scalar total = ZERO;
  add_in_order(group, partials, count, 1, &total);
  if (THREAD_ID == 0) *result = both_parts(total);
}

FUNCTION void add_squares(Group group, i64 n, GLOBAL const scalar* x, i64 stride, scalar* sums) {
  Sum tiny = EMPTY_SUM;
  Sum middling = EMPTY_SUM;
  Sum huge = EMPTY_SUM;
  FOR_EACH(turn, turns_for(n, batch)) {
    scalar xs[batch];
    load_batch(turn, n, x, stride, xs);
    UNROLL
    for (i32 k = 0; k < batch; ++k) {
      const Squares re = sorted_square(real_part(xs[k]));
      const Squares im = sorted_square(imag_part(xs[k]));
      ADD_TO(tiny, SCALAR(re.tiny, im.tiny));
      ADD_TO(middling, SCALAR(re.middling, im.middling));
      ADD_TO(huge, SCALAR(re.huge, im.huge));
    }
  }
  sums[0] = THREAD_TOTAL(tiny);
  sums[1] = THREAD_TOTAL(middling);
  sums[2] = THREAD_TOTAL(huge);
}

KERNEL(nrm2_partials, VALUE(i64, n) IN(scalar, x) VALUE(i64, stride) OUT(scalar, partials)) {
  scalar sums[most_sums];
  if (stride == 1) {
    add_squares(group, n, x, 1, sums);
  } else {
    add_squares(group, n, x, stride, sums);
  }
  group_sums(group, sums, most_sums);
  UNROLL
  for (i32 which = 0; which < most_sums; ++which) {
    if (THREAD_ID == 0) partials[which * GROUP_COUNT + GROUP_ID] = sums[which];
  }
}

KERNEL(finish_nrm2, IN(scalar, partials) VALUE(i64, count) OUT(real, result)) {
  scalar totals[most_sums];
  add_in_order(group, partials, count, most_sums, totals);
  if (THREAD_ID == 0) *result = norm_of(both_parts(totals[0]), both_parts(totals[1]), both_parts(totals[2]));
}
