// Compensated dot products for b - A x (Ogita, Rump and Oishi 2005): as accurate as twice the precision would be.
// Near convergence the terms cancel, and a plain sum's rounding could pass a wrong answer or fail a right one.
// An x far out in a singular matrix's null space defeats even this, so a cautious result is never less than its doubt.

typedef struct {
  real sum;
  real error;
  real doubt;  // Times EPSILON, a bound on what adding up the errors has lost.
} Compensated;

typedef struct {
  Compensated re;
  Compensated im;
} Accumulator;

FUNCTION Compensated plus(Compensated total, real term, real term_error) {
  const real sum = total.sum + term;
  const real taken = sum - total.sum;
  const real new_error = ((total.sum - (sum - taken)) + (term - taken)) + term_error;
  const real error = total.error + new_error;
  const Compensated result = {sum, error, total.doubt + (fabs(new_error) + fabs(error))};
  return result;
}

// The product is an fma too, so that the compiler cannot fuse it into the addition.
FUNCTION Compensated plus_product(Compensated total, real a, real b) {
  const real product = fma(a, b, (real)0);
  // Near underflow the product's error is itself rounded.
  if (fabs(product) < LEAST_NORMAL / EPSILON && a != 0 && b != 0) total.doubt += LEAST_NORMAL;
  return plus(total, product, fma(a, b, -product));
}

// Moves the error into the sum. Without that the doubt would grow as the square of a row's length.
FUNCTION Compensated renormalized(Compensated total) {
  const Compensated bare = {total.sum, 0, total.doubt};
  return plus(bare, total.error, 0);
}

FUNCTION Accumulator starting_at(scalar value) {
  const Accumulator total = {{real_part(value), 0, 0}, {imag_part(value), 0, 0}};
  return total;
}

FUNCTION Accumulator minus_product(Accumulator total, scalar a, scalar x) {
  total.re = plus_product(total.re, -real_part(a), real_part(x));
  if (IS_COMPLEX) {
    total.re = plus_product(total.re, imag_part(a), imag_part(x));
    total.im = plus_product(total.im, -real_part(a), imag_part(x));
    total.im = plus_product(total.im, -imag_part(a), real_part(x));
  }
  return total;
}

FUNCTION Compensated merged(Compensated total, Compensated part) {
  total.doubt += part.doubt;
  return plus(total, part.sum, part.error);
}

FUNCTION real rounded_part(Compensated total, i32 cautious) {
  const real value = total.sum + total.error;
  return cautious && fabs(value) < EPSILON * total.doubt ? copysign(EPSILON * total.doubt, value) : value;
}

FUNCTION scalar rounded(Accumulator total, i32 cautious) {
  return SCALAR(rounded_part(total.re, cautious), rounded_part(total.im, cautious));
}
