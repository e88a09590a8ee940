// The values of sums and of scaled matrices. A thread has one entry.
#include "blas/times.cl"
#include "core/factor.cl"

// A factor is `parts` reals. A real one scales each part of a complex value by itself.
FUNCTION scalar times_factor(GLOBAL const real* factors, i32 parts, i64 i, scalar value) {
  return IS_COMPLEX && parts == 2 ? times(SCALAR(factors[2 * i], factors[2 * i + 1]), value) : factors[i] * value;
}

// `to` may be `from`.
KERNEL(scale_entries, VALUE(i64, nnz) VALUE(i32, conjugated) VALUE(scalar, alpha_value) IN(scalar, alpha_on_device)
                      IN(index_t, rows) IN(real, row_factors) VALUE(i32, row_parts)
                      IN(index_t, columns) IN(real, col_factors) VALUE(i32, col_parts)
                      IN(scalar, from) OUT(scalar, to)) {
  const scalar alpha = coefficient(alpha_value, alpha_on_device);
  FOR_EACH(k, nnz) {
    scalar value = times(alpha, conjugate_if(conjugated, from[k]));
    if (row_factors) value = times_factor(row_factors, row_parts, rows[k], value);
    if (col_factors) value = times_factor(col_factors, col_parts, columns[k], value);
    to[k] = value;
  }
}

// An absent term is left out rather than taken for zero, so that a lone one keeps every bit.
KERNEL(add_entries, VALUE(i64, nnz) VALUE(scalar, alpha_value) IN(scalar, alpha_on_device) IN(index_t, from_a)
                    IN(scalar, a) VALUE(scalar, beta_value) IN(scalar, beta_on_device) IN(index_t, from_b)
                    IN(scalar, b) OUT(scalar, sums)) {
  const scalar alpha = coefficient(alpha_value, alpha_on_device);
  const scalar beta = coefficient(beta_value, beta_on_device);
  FOR_EACH(k, nnz) {
    const index_t in_a = from_a[k];
    const index_t in_b = from_b[k];
    const scalar first = in_a >= 0 ? times(alpha, a[in_a]) : times(beta, b[in_b]);
    sums[k] = in_a >= 0 && in_b >= 0 ? first + times(beta, b[in_b]) : first;
  }
}
