// The cycle's passes over vectors.

// x += damping D^-1 (b - product). Without a product, x starts from zero.
KERNEL(sweep, VALUE(i64, n) VALUE(real, damping) IN(scalar, inverse_diagonal) VALUE(i32, adjoint) IN(scalar, b)
              IN(scalar, product) OUT(scalar, x) IN(i32, stop)) {
  const i64 count = stop && *stop != 0 ? 0 : n;
  const real turn = adjoint != 0 ? -damping : damping;
  if (product) {
    FOR_EACH(i, count) {
      const scalar weight = SCALAR(damping * real_part(inverse_diagonal[i]), turn * imag_part(inverse_diagonal[i]));
      x[i] = mul_add(weight, b[i] - product[i], x[i]);
    }
  } else {
    FOR_EACH(i, count) {
      x[i] = mul(SCALAR(damping * real_part(inverse_diagonal[i]), turn * imag_part(inverse_diagonal[i])), b[i]);
    }
  }
}

KERNEL(form_residual, VALUE(i64, n) IN(scalar, b) OUT(scalar, product) IN(i32, stop)) {
  const i64 count = stop && *stop != 0 ? 0 : n;
  FOR_EACH(i, count) product[i] = b[i] - product[i];
}
