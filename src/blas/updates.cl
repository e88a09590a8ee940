// The level-1 routines that overwrite vectors. Each reads and writes every element once, and is bound by memory.
// A kernel calls its loop with constant arguments for the common cases, so that each gets code of its own.
#include "blas/batch.cl"
#include "core/factor.cl"

enum { beta_is_zero, beta_is_one, beta_is_other };

FUNCTION void combine(Group group, i64 n, scalar alpha, GLOBAL const scalar* x, i64 x_stride, i32 beta_kind,
                      scalar beta, GLOBAL scalar* y, i64 y_stride) {
  FOR_EACH(turn, turns_for(n, batch)) {
    scalar xs[batch];
    scalar ys[batch];
    load_batch(turn, n, x, x_stride, xs);
    if (beta_kind == beta_is_zero) {
      UNROLL
      for (i32 k = 0; k < batch; ++k) ys[k] = mul(alpha, xs[k]);
    } else {
      load_batch(turn, n, y, y_stride, ys);
      UNROLL
      for (i32 k = 0; k < batch; ++k) {
        ys[k] = mul_add(alpha, xs[k], beta_kind == beta_is_one ? ys[k] : mul(beta, ys[k]));
      }
    }
    store_batch(turn, n, y, y_stride, ys);
  }
}

KERNEL(axpby, VALUE(i64, n) VALUE(scalar, alpha_value) IN(scalar, alpha_on_device) IN(scalar, x) VALUE(i64, x_stride)
              VALUE(scalar, beta_value) IN(scalar, beta_on_device) OUT(scalar, y) VALUE(i64, y_stride)) {
  const scalar alpha = coefficient(alpha_value, alpha_on_device);
  const scalar beta = coefficient(beta_value, beta_on_device);
  i32 beta_kind = is_zero(beta) ? beta_is_zero : beta_is_other;
  if (is_zero(beta - ONE)) beta_kind = beta_is_one;

  if (x_stride != 1 || y_stride != 1) {
    combine(group, n, alpha, x, x_stride, beta_kind, beta, y, y_stride);
  } else if (beta_kind == beta_is_zero) {
    combine(group, n, alpha, x, 1, beta_is_zero, beta, y, 1);
  } else if (beta_kind == beta_is_one) {
    combine(group, n, alpha, x, 1, beta_is_one, beta, y, 1);
  } else {
    combine(group, n, alpha, x, 1, beta_is_other, beta, y, 1);
  }
}

FUNCTION void exchange(Group group, i64 n, GLOBAL scalar* x, i64 x_stride, GLOBAL scalar* y, i64 y_stride) {
  FOR_EACH(turn, turns_for(n, batch)) {
    scalar xs[batch];
    scalar ys[batch];
    load_batch(turn, n, x, x_stride, xs);
    load_batch(turn, n, y, y_stride, ys);
    store_batch(turn, n, x, x_stride, ys);
    store_batch(turn, n, y, y_stride, xs);
  }
}

KERNEL(swap, VALUE(i64, n) OUT(scalar, x) VALUE(i64, x_stride) OUT(scalar, y) VALUE(i64, y_stride)) {
  if (x_stride == 1 && y_stride == 1) {
    exchange(group, n, x, 1, y, 1);
  } else {
    exchange(group, n, x, x_stride, y, y_stride);
  }
}

FUNCTION void turn_pairs(Group group, i64 n, GLOBAL scalar* x, i64 x_stride, GLOBAL scalar* y, i64 y_stride, real c,
                         scalar s) {
  FOR_EACH(turn, turns_for(n, batch)) {
    scalar xs[batch];
    scalar ys[batch];
    load_batch(turn, n, x, x_stride, xs);
    load_batch(turn, n, y, y_stride, ys);
    UNROLL
    for (i32 k = 0; k < batch; ++k) {
      const scalar old_x = xs[k];
      xs[k] = mul_add(s, ys[k], c * old_x);
      ys[k] = mul_add(-conjugate(s), old_x, c * ys[k]);
    }
    store_batch(turn, n, x, x_stride, xs);
    store_batch(turn, n, y, y_stride, ys);
  }
}

KERNEL(rot, VALUE(i64, n) OUT(scalar, x) VALUE(i64, x_stride) OUT(scalar, y) VALUE(i64, y_stride)
            VALUE(real, c_value) IN(real, c_on_device) VALUE(scalar, s_value) IN(scalar, s_on_device)) {
  const real c = c_on_device ? *c_on_device : c_value;
  const scalar s = coefficient(s_value, s_on_device);
  if (x_stride == 1 && y_stride == 1) {
    turn_pairs(group, n, x, 1, y, 1, c, s);
  } else {
    turn_pairs(group, n, x, x_stride, y, y_stride, c, s);
  }
}
