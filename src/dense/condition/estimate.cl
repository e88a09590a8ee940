// The steps between the products of the norm estimate. One group runs each: a vector is little beside its matrix.
#include "core/reduce.cl"

// All ones; or 1 to 2 with alternating signs, which catches the matrices that mislead the climb.
KERNEL(first_probe, VALUE(i64, n) VALUE(i32, alternating) VALUE(real, scale) OUT(scalar, x)) {
  FOR_EACH(i, n) {
    const real ramp = 1 + (real)i / (real)larger(n - 1, (i64)1);
    x[i] = SCALAR(alternating == 0 ? scale : scale * (i % 2 == 0 ? ramp : -ramp), 0);
  }
}

// Notes x's 1-norm, and replaces x with its signs, the norm's gradient.
KERNEL(measure_probe, VALUE(i64, n) VALUE(real, scale) OUT(scalar, x) OUT(real, norm)) {
  Sum sum = EMPTY_SUM;
  FOR_EACH(i, n) {
    const real size = magnitude(x[i]);
    ADD_TO(sum, SCALAR(size, 0));
    x[i] = scale * (size > LEAST_NORMAL ? x[i] / size : ONE);
  }
  const scalar total = group_sum(group, THREAD_TOTAL(sum));
  if (THREAD_ID == 0) *norm = real_part(total);
}

FUNCTION real steepness(scalar slope) { return is_finite(slope) ? magnitude(slope) : (real)INFINITY; }

// Notes the steepest slope in x, and replaces x with that column of the identity. Shared memory holds GROUP_SIZE + 1
// positions.
KERNEL(steepest_probe, VALUE(i64, n) VALUE(real, scale) OUT(scalar, x) OUT(real, slope)) {
  LOCAL i64* const candidates = SHARED(i64);
  i64 mine = 0;
  real most = -1;
  for (i64 i = THREAD_ID; i < n; i += GROUP_SIZE) {
    const real size = steepness(x[i]);
    mine = size > most ? i : mine;
    most = larger(most, size);
  }
  candidates[THREAD_ID] = mine;
  BARRIER();
  if (THREAD_ID == 0) {
    for (i32 thread = 1; thread < GROUP_SIZE; ++thread) {
      const real size = steepness(x[candidates[thread]]);
      mine = size > most ? candidates[thread] : mine;
      most = larger(most, size);
    }
    candidates[GROUP_SIZE] = mine;
    *slope = most;
  }
  BARRIER();
  const i64 chosen = candidates[GROUP_SIZE];
  FOR_EACH(i, n) x[i] = SCALAR(i == chosen ? scale : 0, 0);
}
