// Lanczos for D^-1 A, on vectors u = |D| v. They are not normalised in memory: their lengths go into the next step's
// coefficients.
#include "core/random.cl"
#include "core/reduce.cl"

// The first step, with no product, makes a start. Each later one records the length and the Rayleigh quotient of
// `current`, from the sums that the step and the product before it left, and turns u into the next vector.
// v = |D|^-1 u. It leaves <u, v>.
KERNEL(lanczos_step, VALUE(i64, n) VALUE(i32, step) IN(scalar, inverse_diagonal) IN(scalar, product)
                     IN(scalar, current) IN(scalar, old_squares) VALUE(i32, square_count) IN(scalar, dots)
                     VALUE(i32, dot_count) OUT(real, lengths) OUT(real, quotients) OUT(scalar, u) OUT(scalar, v)
                     OUT(scalar, partials)) {
  scalar totals[2];
  totals[0] = gather_partials(old_squares, square_count);
  totals[1] = gather_partials(dots, dot_count);
  group_sums(group, totals, 2);
  const real length = sqrt(real_part(totals[0]));
  const real quotient = real_part(totals[1]) / real_part(totals[0]);
  const real unscale = 1 / length;
  const real beta = step > 1 ? length / lengths[step - 2] : 0;
  if (step > 0 && GROUP_ID == 0 && THREAD_ID == 0) {
    lengths[step - 1] = length;
    quotients[step - 1] = quotient;
  }
  Sum squares = EMPTY_SUM;
  FOR_EACH(i, n) {
    const real weight = fabs(real_part(inverse_diagonal[i]));
    scalar value = ZERO;
    if (step > 0) {
      value = unscale * (product[i] - quotient * current[i]) - beta * u[i];
    } else if (weight > 0) {
      value = SCALAR(((real)(i32)(scrambled((u32)i + 1) >> 8) / 0x800000 - 1) / sqrt(weight), 0);
    }
    u[i] = value;
    v[i] = weight * value;
    ADD_TO(squares, conj_mul(weight * value, value));
  }
  leave_partial(group, THREAD_TOTAL(squares), partials);
}
