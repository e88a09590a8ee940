// The kernels of the nonsymmetric eigenproblem. Its other work on the device is products.
#include "core/reduce.cl"
#include "dense/qr/lengths.cl"
#include "dense/qr/reflector.cl"
#include "dense/qr/strided.cl"

// A bit for each element off the diagonal that is not zero. A column has `height` words.
KERNEL(mark_nonzeros, VALUE(i64, n) VALUE(i64, height) STRIDED_IN(a) OUT(u32, words)) {
  FOR_EACH_ELEMENT(word, j, height, n) {
    u32 bits = 0;
    for (i64 i = 32 * word; i < smaller(32 * word + 32, n); ++i) {
      if (i != j && !is_zero(ELEMENT(a, i, j))) bits |= (u32)1 << (i & 31);
    }
    words[word + j * height] = bits;
  }
}

FUNCTION scalar shifted(scalar value, i32 exponent) {
  return SCALAR((real)ldexp(real_part(value), exponent), IS_COMPLEX ? (real)ldexp(imag_part(value), exponent) : 0);
}

// B = 2^shift D^-1 P^T A P D, or the sizes of its elements.
KERNEL(transform, VALUE(i64, n) VALUE(i32, shift) VALUE(i32, takes_sizes) IN(i32, places) IN(i32, exponents)
                  STRIDED_IN(a) STRIDED_OUT(b)) {
  FOR_EACH_ELEMENT(i, j, n, n) {
    const scalar value = shifted(ELEMENT(a, places[i], places[j]), shift + exponents[j] - exponents[i]);
    ELEMENT(b, i, j) = takes_sizes != 0 ? SCALAR(abs_sum(value), 0) : value;
  }
}

// One group turns the column x into a reflector, stored as QR stores it. It also writes v, and w = tau v.
KERNEL(reflect_column, VALUE(i64, n) OUT(scalar, x) OUT(scalar, tau) OUT(scalar, v) OUT(scalar, w)) {
  const scalar alpha = x[0];
  real size = 0;
  for (i64 i = 1 + THREAD_ID; i < n; i += GROUP_SIZE) size += abs_sum(x[i]);
  size = group_total(group, size);
  const i32 exponent = exponent_of(size + abs_sum(alpha));
  const real scale = power_of_two(-exponent);
  real squares = 0;
  for (i64 i = 1 + THREAD_ID; i < n; i += GROUP_SIZE) squares += abs_squared(scale * x[i]);
  squares = group_total(group, squares);
  BARRIER();

  real beta = 0;
  scalar inverse = ZERO;
  const scalar weight = reflector_of(scale * alpha, squares, size == 0, &beta, &inverse);
  for (i64 i = THREAD_ID; i < n; i += GROUP_SIZE) {
    const scalar element = i == 0 ? ONE : mul(scale * x[i], inverse);
    x[i] = i == 0 ? SCALAR(beta * power_of_two(exponent), 0) : element;
    v[i] = element;
    w[i] = mul(weight, element);
    if (i == 0) *tau = weight;
  }
}

// From here on the vectors are packed as LAPACK's: for a real type, the two columns of a pair hold the real and the
// imaginary part of the vector whose value has the positive imaginary part. Group k has the vector that starts in
// column starts[k], and ends before starts[k + 1].

// The imaginary part of element i.
FUNCTION real second_part(GLOBAL const scalar* x, i64 across, bool paired, i64 i) {
  return paired ? real_part(x[i + across]) : imag_part(x[i]);
}

// Multiplies the rows by 2^(sign exponents). Then each vector gets unit length, and a positive largest element.
// Shared memory holds two reals for each thread, and then an i32.
KERNEL(normalize_vectors, VALUE(i64, n) VALUE(i32, sign) IN(i32, exponents) IN(i32, starts) OUT(scalar, v)
                          VALUE(i64, across)) {
  LOCAL real* const best_re = SHARED(real);
  LOCAL real* const best_im = best_re + GROUP_SIZE;
  LOCAL i32* const best_rows = (LOCAL i32*)(best_im + GROUP_SIZE);
  GLOBAL scalar* const x = v + starts[GROUP_ID] * across;
  const bool paired = starts[GROUP_ID + 1] - starts[GROUP_ID] == 2;

  real size = 0;
  for (i64 i = THREAD_ID; i < n; i += GROUP_SIZE) {
    if (exponents[i] != 0) x[i] = shifted(x[i], sign * exponents[i]);
    if (exponents[i] != 0 && paired) x[i + across] = shifted(x[i + across], sign * exponents[i]);
    size += fabs(real_part(x[i])) + fabs(second_part(x, across, paired, i));
  }
  const real scale = power_of_two(-exponent_of(group_total(group, size)));

  real squares = 0;
  real top_re = 0;
  real top_im = 0;
  i32 top_row = 0;
  for (i64 i = THREAD_ID; i < n; i += GROUP_SIZE) {
    const real re = scale * real_part(x[i]);
    const real im = scale * second_part(x, across, paired, i);
    squares += re * re + im * im;
    if (re * re + im * im <= top_re * top_re + top_im * top_im) continue;
    top_re = re;
    top_im = im;
    top_row = (i32)i;
  }
  best_re[THREAD_ID] = top_re;
  best_im[THREAD_ID] = top_im;
  best_rows[THREAD_ID] = top_row;
  BARRIER();
  squares = group_total(group, squares);

  i32 best = 0;
  real most = 0;
  for (i32 k = 0; k < smaller(n, (i64)GROUP_SIZE); ++k) {
    const real square = best_re[k] * best_re[k] + best_im[k] * best_im[k];
    best = square > most ? k : best;
    most = larger(most, square);
  }
  const real turn_re = best_re[best] / sqrt(most * squares);
  const real turn_im = -best_im[best] / sqrt(most * squares);
  for (i64 i = THREAD_ID; i < n; i += GROUP_SIZE) {
    const real re = scale * real_part(x[i]);
    const real im = scale * second_part(x, across, paired, i);
    const real new_im = i == best_rows[best] ? 0 : re * turn_im + im * turn_re;
    x[i] = SCALAR(re * turn_re - im * turn_im, new_im);
    if (paired) x[i + across] = SCALAR(new_im, 0);
  }
}

// The length of y - lambda x for each vector x, whose product with the matrix is y. `values` has each one's two parts.
KERNEL(measure_residuals, VALUE(i64, n) IN(i32, starts) IN(real, values) IN(scalar, v) IN(scalar, products)
                          VALUE(i64, across) OUT(real, lengths)) {
  GLOBAL const scalar* const x = v + starts[GROUP_ID] * across;
  GLOBAL const scalar* const y = products + starts[GROUP_ID] * across;
  const bool paired = starts[GROUP_ID + 1] - starts[GROUP_ID] == 2;
  const real value_re = values[2 * GROUP_ID];
  const real value_im = values[2 * GROUP_ID + 1];
  real squares = 0;
  for (i64 i = THREAD_ID; i < n; i += GROUP_SIZE) {
    const real x_im = second_part(x, across, paired, i);
    const real re = real_part(y[i]) - (value_re * real_part(x[i]) - value_im * x_im);
    const real im = second_part(y, across, paired, i) - (value_re * x_im + value_im * real_part(x[i]));
    squares += re * re + im * im;
  }
  squares = group_total(group, squares);
  if (THREAD_ID == 0) lengths[GROUP_ID] = sqrt(squares);
}

// Writes each vector to the complex column targets[k] with its rows permuted back, or for a pair its conjugate there
// and itself beside that. The result's strides count reals.
KERNEL(unpack, VALUE(i64, n) IN(i32, starts) IN(i32, targets) IN(i32, places) IN(scalar, v) VALUE(i64, across)
               OUT(real, result) VALUE(i64, result_down) VALUE(i64, result_across)) {
  GLOBAL const scalar* const x = v + starts[GROUP_ID] * across;
  const bool paired = starts[GROUP_ID + 1] - starts[GROUP_ID] == 2;
  for (i64 i = THREAD_ID; i < n; i += GROUP_SIZE) {
    GLOBAL real* const parts = &ELEMENT(result, places[i], targets[GROUP_ID]);
    const real im = second_part(x, across, paired, i);
    parts[0] = real_part(x[i]);
    parts[1] = paired ? -im : im;
    if (!paired) continue;
    parts[result_across] = real_part(x[i]);
    parts[result_across + 1] = im;
  }
}
