// Determinants and inertia of a matrix of blocks of order 1 and 2. A product's power of two is kept apart, so that
// nothing overflows. Shared memory holds a product for each thread.
#include "dense/pairs.cl"

#define BLOCKS VALUE(i64, n) IN(scalar, diagonal) VALUE(i64, stride) IN(scalar, couplings)

// Brings the larger part between 1 and 2.
FUNCTION scalar take_exponent(scalar value, i64* exponent) {
  if (is_zero(value) || !is_finite(value)) return value;
  const i32 own = ilogb(fmax(fabs(real_part(value)), fabs(imag_part(value))));
  *exponent += own;
  return SCALAR((real)ldexp(real_part(value), -own), (real)ldexp(imag_part(value), -own));
}

FUNCTION scalar times(scalar product, scalar factor, i64* exponent) {
  return take_exponent(mul(product, take_exponent(factor, exponent)), exponent);
}

// Only thread 0 gets the answer.
FUNCTION scalar product_of_group(Group group, scalar product, i64* exponent) {
  LOCAL i64* const exponents = SHARED(i64);
  LOCAL scalar* const products = (LOCAL scalar*)(exponents + GROUP_SIZE + GROUP_SIZE % 2);
  exponents[THREAD_ID] = *exponent;
  products[THREAD_ID] = product;
  BARRIER();
  for (i32 t = 1; t < (THREAD_ID == 0 ? GROUP_SIZE : 0); ++t) {
    *exponent += exponents[t];
    product = times(product, products[t], exponent);
  }
  return product;
}

// A pair's determinant, over its coupling's square.
FUNCTION scalar scaled_determinant(scalar first, scalar second, scalar coupling) {
  return mul(divide(first, coupling), divide(second, coupling)) - ONE;
}

// With `squared`, a negative element stands for a Cholesky factorization that failed, and gives NaN.
KERNEL(multiply_blocks, BLOCKS VALUE(i32, hermitian) VALUE(i32, squared) IN(i32, pivots) OUT(scalar, products)
                        OUT(i64, exponents)) {
  scalar product = ONE;
  i64 exponent = 0;
  for (i64 k = GROUP_ID * GROUP_SIZE + THREAD_ID; k < n; k += GROUP_COUNT * GROUP_SIZE) {
    const i32 order = order_of_block(couplings, n, k);
    const scalar value = hermitian != 0 ? SCALAR(real_part(diagonal[k * stride]), 0) : diagonal[k * stride];
    if (order == 1) product = times(product, value, &exponent);
    if (order == 2) {
      const scalar next = diagonal[(k + 1) * stride];
      const scalar coupling = hermitian != 0 ? SCALAR(magnitude(couplings[k]), 0) : couplings[k];
      product = times(times(product, coupling, &exponent), coupling, &exponent);
      product = times(product, scaled_determinant(value, hermitian != 0 ? SCALAR(real_part(next), 0) : next, coupling),
                      &exponent);
    }
    if (squared != 0) product = times(product, real_part(value) < 0 ? SCALAR(NAN, 0) : value, &exponent);
    if (pivots && pivots[k] != k + 1) product = -product;
  }
  product = product_of_group(group, product, &exponent);
  if (THREAD_ID == 0) {
    products[GROUP_ID] = product;
    exponents[GROUP_ID] = exponent;
  }
}

KERNEL(finish_determinant, VALUE(i64, count) IN(scalar, products) IN(i64, exponents) OUT(scalar, sign)
                           OUT(real, logarithm)) {
  scalar product = ONE;
  i64 exponent = 0;
  for (i64 k = THREAD_ID; k < count; k += GROUP_SIZE) {
    exponent += exponents[k];
    product = times(product, products[k], &exponent);
  }
  product = product_of_group(group, product, &exponent);
  if (THREAD_ID == 0) {
    const real size = magnitude(product);
    if (sign) *sign = size == 0 ? ZERO : product / size;
    *logarithm = (real)log(size) + (real)exponent * BY_PRECISION(0.69314718F, 0.6931471805599453);
  }
}

FUNCTION void count_sign(real x, scalar* counts) {
  counts[0] += x > 0 ? ONE : ZERO;
  counts[1] += x < 0 ? ONE : ZERO;
  counts[2] += x == 0 ? ONE : ZERO;
}

// One group. Even a float counts exactly up to any dense matrix's order.
KERNEL(count_signs, BLOCKS OUT(i64, result)) {
  scalar counts[3] = {ZERO, ZERO, ZERO};
  for (i64 k = THREAD_ID; k < n; k += GROUP_SIZE) {
    const i32 order = order_of_block(couplings, n, k);
    const real value = real_part(diagonal[k * stride]);
    if (order == 1 && isfinite(value)) count_sign(value, counts);
    if (order == 2) {
      const real next = real_part(diagonal[(k + 1) * stride]);
      const real size = magnitude(couplings[k]);
      // The eigenvalue that is larger in size has the trace's sign, and the determinant is the product of both.
      const real leading = value + next < 0 ? -1 : 1;
      const real determinant = real_part(scaled_determinant(SCALAR(value, 0), SCALAR(next, 0), SCALAR(size, 0)));
      if (isfinite(value) && isfinite(next) && isfinite(size)) {
        count_sign(leading, counts);
        count_sign(leading * determinant, counts);
      }
    }
  }
  group_sums(group, counts, 3);
  for (i32 k = 0; k < (THREAD_ID == 0 ? 3 : 0); ++k) result[k] = (i64)real_part(counts[k]);
}
