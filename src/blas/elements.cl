// Work on each element of a region. Every element is read once and written once.
#include "blas/tiles.cl"
#include "blas/times.cl"
#include "core/factor.cl"

// With `if_zero`, only if that holds a zero.
KERNEL(set_elements, TILES IN(scalar, if_zero) VALUE(scalar, off_diagonal) VALUE(scalar, diagonal)
                     OUT(scalar, a) VALUE(i64, a_down) VALUE(i64, a_across)) {
  if (!is_zero(coefficient(ZERO, if_zero))) return;
  FOR_EACH_RUN(j) {
    FOR_EACH_IN_RUN(k, i) a[i * a_down + j * a_across] = i == j ? diagonal : off_diagonal;
  }
}

// B = alpha A + beta B.
KERNEL(add_elements, TILES VALUE(i32, conjugated) VALUE(i32, real_diagonal)
                     VALUE(scalar, alpha_value) IN(scalar, alpha_on_device)
                     IN(scalar, a) VALUE(i64, a_down) VALUE(i64, a_across)
                     VALUE(scalar, beta_value) IN(scalar, beta_on_device)
                     OUT(scalar, b) VALUE(i64, b_down) VALUE(i64, b_across)) {
  const scalar alpha = coefficient(alpha_value, alpha_on_device);
  const scalar beta = coefficient(beta_value, beta_on_device);
  const bool reads_a = !is_zero(alpha);
  const bool reads_b = !is_zero(beta);
  FOR_EACH_RUN(j) {
    scalar from_a[run_length] = {ZERO};
    scalar from_b[run_length] = {ZERO};
    FOR_EACH_IN_RUN(k, i) {
      if (reads_a) from_a[k] = a[i * a_down + j * a_across];
      if (reads_b) from_b[k] = b[i * b_down + j * b_across];
    }
    FOR_EACH_IN_RUN(k, i) {
      const bool is_real = IS_COMPLEX && real_diagonal != 0 && i == j;
      const scalar term = times(alpha, real_if(is_real, conjugate_if(conjugated, from_a[k])));
      scalar sum = times(beta, real_if(is_real, from_b[k]));
      if (reads_a) sum = reads_b ? term + sum : term;
      b[i * b_down + j * b_across] = real_if(is_real, sum);
    }
  }
}

// Exchanges each element of the region with its mirror image.
KERNEL(reflect_elements, TILES VALUE(i32, conjugated) OUT(scalar, a) VALUE(i64, a_down) VALUE(i64, a_across)) {
  FOR_EACH_RUN(j) {
    scalar here[run_length] = {ZERO};
    scalar there[run_length] = {ZERO};
    FOR_EACH_IN_RUN(k, i) {
      here[k] = a[i * a_down + j * a_across];
      there[k] = a[j * a_down + i * a_across];
    }
    FOR_EACH_IN_RUN(k, i) {
      a[i * a_down + j * a_across] = conjugate_if(conjugated, there[k]);
      a[j * a_down + i * a_across] = conjugate_if(conjugated, here[k]);
    }
  }
}
