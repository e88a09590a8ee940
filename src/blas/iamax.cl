// The position of the largest element. Each group leaves the best that it saw, and one group picks among those.
// Position -1 means none. Shared memory holds GROUP_SIZE positions.
#include "blas/batch.cl"

// Elements that a thread tests at once against its best so far.
enum { screened = GROUP_SIZE == 1 ? 64 : (i32)batch };

FUNCTION bool outranks(scalar a, scalar b) {
  if (isnan(abs_sum(a)) || isnan(abs_sum(b))) return !isnan(abs_sum(b));
  const bool both_overflow = abs_sum(a) > LARGEST && abs_sum(b) > LARGEST;
  return both_overflow ? abs_sum((real)0.5F * a) > abs_sum((real)0.5F * b) : abs_sum(a) > abs_sum(b);
}

FUNCTION i64 better(GLOBAL const scalar* x, i64 stride, i64 p, i64 q) {
  const i64 first = smaller(p, q);
  const i64 second = larger(p, q);
  return first < 0 || outranks(x[second * stride], x[first * stride]) ? second : first;
}

// Only thread 0 gets the answer.
FUNCTION i64 best_of_group(Group group, GLOBAL const scalar* x, i64 stride, i64 best) {
  LOCAL i64* const candidates = SHARED(i64);
  for (i32 reach = GROUP_SIZE / 2; reach > 0; reach /= 2) {
    if (THREAD_ID >= reach && THREAD_ID < 2 * reach) candidates[THREAD_ID] = best;
    BARRIER();
    if (THREAD_ID < reach) best = better(x, stride, best, candidates[THREAD_ID + reach]);
  }
  return best;
}

FUNCTION bool any_beyond(real bound, i64 turn, GLOBAL const scalar* x, i64 stride) {
  i32 within = 0;
  UNROLL
  for (i32 k = 0; k < screened; ++k) within += abs_sum(x[position(turn, k, screened) * stride]) <= bound ? 1 : 0;
  return within < screened;
}

// A thread meets its elements in rising order, and a new best is rare.
FUNCTION i64 best_of_thread(Group group, i64 n, GLOBAL const scalar* x, i64 stride) {
  i64 best = -1;
  scalar leader = ZERO;
  real bound = -1;
  FOR_EACH(turn, turns_for(n, screened)) {
    if (position(turn, screened - 1, screened) >= n || any_beyond(bound, turn, x, stride)) {
      for (i32 k = 0; k < screened; ++k) {
        const i64 i = position(turn, k, screened);
        if (i < n && (best < 0 || outranks(x[i * stride], leader))) {
          best = i;
          leader = x[i * stride];
          bound = fmin(abs_sum(leader), LARGEST);
        }
      }
    }
  }
  return best;
}

KERNEL(iamax_partials, VALUE(i64, n) IN(scalar, x) VALUE(i64, stride) OUT(i64, partials)) {
  const i64 mine = stride == 1 ? best_of_thread(group, n, x, 1) : best_of_thread(group, n, x, stride);
  const i64 best = best_of_group(group, x, stride, mine);
  if (THREAD_ID == 0) partials[GROUP_ID] = best;
}

KERNEL(finish_iamax, IN(scalar, x) VALUE(i64, stride) IN(i64, partials) VALUE(i64, count) OUT(i64, result)) {
  i64 mine = -1;
  for (i64 k = THREAD_ID; k < count; k += GROUP_SIZE) mine = better(x, stride, mine, partials[k]);
  const i64 best = best_of_group(group, x, stride, mine);
  if (THREAD_ID == 0) *result = best;
}
