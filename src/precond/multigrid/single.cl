// Into single precision and out again. What is in single precision comes as floats.
#include "core/reduce.cl"

enum { floats_per_scalar = IS_COMPLEX ? 2 : 1 };

FUNCTION scalar load_single(GLOBAL const float* from, i64 i) {
  return SCALAR(from[i * floats_per_scalar], IS_COMPLEX ? from[i * floats_per_scalar + 1] : 0);
}

FUNCTION void store_single(GLOBAL float* to, i64 i, scalar value) {
  to[i * floats_per_scalar] = (float)real_part(value);
  if (IS_COMPLEX) to[i * floats_per_scalar + 1] = (float)imag_part(value);
}

KERNEL(round_values, VALUE(i64, n) VALUE(real, scale) IN(scalar, from) OUT(float, to)) {
  FOR_EACH(i, n) store_single(to, i, scale * from[i]);
}

KERNEL(measure_input, VALUE(i64, n) IN(scalar, r) OUT(scalar, partials) IN(i32, stop)) {
  const i64 count = stop && *stop != 0 ? 0 : n;
  Sum sum = EMPTY_SUM;
  FOR_EACH(i, count) ADD_TO(sum, SCALAR(abs_sum(r[i]), 0));
  leave_partial(group, THREAD_TOTAL(sum), partials);
}

// b = r / size, and the first sweep.
KERNEL(enter_cycle, VALUE(i64, n) IN(scalar, r) IN(scalar, partials) VALUE(i32, partial_count) VALUE(real, damping)
                    IN(float, inverse_diagonal) OUT(float, b) OUT(float, x) OUT(scalar, size) IN(i32, stop)) {
  const real total = larger(real_part(total_of_partials(group, partials, partial_count)), LEAST_NORMAL);
  if (GROUP_ID == 0 && THREAD_ID == 0) *size = SCALAR(total, 0);
  const real scale = 1 / total;
  const i64 count = stop && *stop != 0 ? 0 : n;
  FOR_EACH(i, count) {
    const scalar value = scale * r[i];
    const real weight = damping * inverse_diagonal[i * floats_per_scalar];
    store_single(b, i, value);
    store_single(x, i, weight * value);
  }
}

// The last sweep, into z at its own scale.
KERNEL(leave_cycle, VALUE(i64, n) VALUE(real, damping) IN(float, inverse_diagonal) IN(float, b) IN(float, product)
                    IN(float, x) IN(scalar, size) VALUE(real, scale) OUT(scalar, z) IN(scalar, w) OUT(scalar, w_dot_z)
                    OUT(scalar, z_dot_z) IN(i32, stop)) {
  const i64 count = stop && *stop != 0 ? 0 : n;
  const real unscale = real_part(*size);
  Sum cross = EMPTY_SUM;
  Sum squares = EMPTY_SUM;
  FOR_EACH(i, count) {
    const real weight = damping * inverse_diagonal[i * floats_per_scalar];
    const scalar value = scale * (unscale * (load_single(x, i) + weight * (load_single(b, i) - load_single(product, i))));
    if (w) {
      ADD_TO(cross, conj_mul(w[i], value));
      ADD_TO(squares, SCALAR(abs_squared(value), 0));
    }
    z[i] = value;
  }
  if (w) leave_two_partials(group, THREAD_TOTAL(cross), w_dot_z, THREAD_TOTAL(squares), z_dot_z);
}
