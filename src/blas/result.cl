// The device's side of blas/result.hpp: C = alpha sum + beta C, where least <= i - j <= most.
#include "blas/times.cl"
#include "core/factor.cl"

#define RESULT \
  VALUE(i64, rows) VALUE(i64, cols) VALUE(i64, least) VALUE(i64, most) VALUE(i32, real_diagonal) \
  VALUE(scalar, alpha_value) IN(scalar, alpha_on_device) VALUE(scalar, beta_value) IN(scalar, beta_on_device) \
  OUT(scalar, c) VALUE(i64, c_down) VALUE(i64, c_across)

// `old` is zero if beta is.
FUNCTION scalar updated(scalar alpha, scalar sum, scalar beta, scalar old, bool is_real) {
  const scalar kept = times(beta, real_if(is_real, old));
  return real_if(is_real, is_zero(alpha) ? kept : mul_add(alpha, sum, kept));
}

FUNCTION void update(scalar alpha, scalar sum, scalar beta, GLOBAL scalar* at, bool is_real) {
  *at = updated(alpha, sum, beta, is_zero(beta) ? ZERO : *at, is_real);
}
