// Determinants from LU's factors, a thread for each. The power of two is kept apart, so nothing overflows on the way.
#include "batched/shape.h"
#include "batched/batch.cl"
#include "batched/flaws.cl"

FUNCTION scalar times_power_of_two(scalar value, i32 exponent) {
  return SCALAR((real)ldexp(real_part(value), exponent), (real)ldexp(imag_part(value), exponent));
}

// Brings the larger part between 1 and 2.
FUNCTION scalar take_exponent(scalar value, i64* exponent) {
  if (is_zero(value) || !is_finite(value)) return value;
  const i32 own = ilogb(fmax(fabs(real_part(value)), fabs(imag_part(value))));
  *exponent += own;
  return times_power_of_two(value, -own);
}

KERNEL(multiply_diagonal, VALUE(i64, count) VALUE(i32, pivoted) BATCH_IN(scalar, lu) BATCH_IN(i32, pivots)
                              OUT(scalar, values) VALUE(i64, values_stride) OUT(real, logarithms)
                                  VALUE(i64, logarithms_stride) IN(i32, active) OUT(i32, info)) {
  FOR_EACH(problem, count) {
    if (!is_active(active, problem)) continue;
    const Located at_lu = LOCATE(lu, problem);
    const Located at_pivots = LOCATE(pivots, problem);
    const i32 n = smaller(at_lu.rows, at_lu.cols);
    const i64 stride = at_lu.row_stride + at_lu.col_stride;
    GLOBAL const scalar* const diagonal = FIRST_ELEMENT(const scalar, lu, at_lu);
    GLOBAL const i32* const swaps = FIRST_ELEMENT(const i32, pivots, at_pivots);
    i32 status = first_fault(misfit(at_lu, n, n), pivoted ? lacks_room(at_pivots, n) : 0);
    if (status == 0) status = first_flaw(0, 1, n, diagonal, stride, false, pivoted != 0, swaps, at_pivots.row_stride);
    info[problem] = status;
    if (status < 0) continue;

    scalar product = ONE;
    i64 exponent = 0;
    for (i32 k = 0; k < n; ++k) {
      const scalar entry = take_exponent(diagonal[k * stride], &exponent);
      product = take_exponent(mul(product, entry), &exponent);
      if (pivoted && swaps[k * at_pivots.row_stride] != k + 1) product = -product;
    }
    if (logarithms) {
      const real size = magnitude(product);
      values[problem * values_stride] = size == 0 ? ZERO : product / size;
      logarithms[problem * logarithms_stride] = (real)log(size) + (real)exponent * BY_PRECISION(0.69314718F, 0.6931471805599453);
    } else {
      const i64 beyond_any_range = 4096;
      values[problem * values_stride] =
          times_power_of_two(product, (i32)larger(-beyond_any_range, smaller(exponent, beyond_any_range)));
    }
  }
}
