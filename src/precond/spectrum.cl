// Lanczos for D^-1 A, on vectors u = |D| v. Each kernel's sum gives the next coefficient.
#include "core/random.cl"
#include "core/reduce.cl"

// u = unscale product - alpha current - beta u, or a start if there is no product; v = |D|^-1 u. Leaves <u, v>.
KERNEL(lanczos_step, VALUE(i64, n) IN(scalar, inverse_diagonal) IN(scalar, product) VALUE(real, unscale)
                     VALUE(real, alpha) IN(scalar, current) VALUE(real, beta) OUT(scalar, u) OUT(scalar, v)
                     OUT(scalar, partials)) {
  Sum squares = EMPTY_SUM;
  FOR_EACH(i, n) {
    const real weight = fabs(real_part(inverse_diagonal[i]));
    scalar value = ZERO;
    if (product) {
      value = unscale * product[i] - alpha * current[i] - beta * u[i];
    } else if (weight > 0) {
      value = SCALAR(((real)(i32)(scrambled((u32)i + 1) >> 8) / 0x800000 - 1) / sqrt(weight), 0);
    }
    u[i] = value;
    v[i] = weight * value;
    ADD_TO(squares, conj_mul(weight * value, value));
  }
  leave_partial(group, THREAD_TOTAL(squares), partials);
}
