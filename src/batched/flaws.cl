// Whether factors can be solved with.

// Looks at positions first, first + step, ... It returns BAD_PIVOT, or the first of them, counted from 1, whose
// diagonal entry is zero or for a `definite` matrix not positive, or else 0.
FUNCTION i32 first_flaw(i32 first, i32 step, i32 n, GLOBAL const scalar* diagonal, i64 stride, bool definite,
                        bool pivoted, GLOBAL const i32* pivots, i64 pivot_stride) {
  i32 flaw = 0;
  for (i32 k = first; k < n; k += step) {
    const scalar entry = diagonal[k * stride];
    if (flaw == 0 && (definite ? !(real_part(entry) > 0) : is_zero(entry))) flaw = k + 1;
    if (pivoted && (pivots[k * pivot_stride] <= k || pivots[k * pivot_stride] > n)) flaw = BAD_PIVOT;
  }
  return flaw;
}
