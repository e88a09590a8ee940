// Work on a matrix's elements in one precision.
// NOLINTBEGIN(misc-definitions-in-headers, readability-non-const-parameter): the signatures are MAGMA's

void GABBRO_X(magmablas_, lacpy)(magma_uplo_t uplo, magma_int_t m, magma_int_t n, const GABBRO_T* a, magma_int_t lda,
                                 GABBRO_T* b, magma_int_t ldb, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    if (uplo == MagmaFull) return on.copy(on.matrix(a, m, n, lda), on.matrix(b, m, n, ldb));
    check(gabbro_copy_triangle(on, triangle(uplo), on.matrix(a, m, n, lda), on.matrix(b, m, n, ldb)));
  });
}

void GABBRO_X(magmablas_, laset)(magma_uplo_t uplo, magma_int_t m, magma_int_t n, GABBRO_T off_diagonal,
                                 GABBRO_T on_diagonal, GABBRO_T* a, magma_int_t lda, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    require({uplo == MagmaFull || is_triangle(uplo)});
    on.fill(host_scalar(&off_diagonal), on.matrix(a, m, n, lda), uplo);
    check(gabbro_fill(on, host_scalar(&on_diagonal), diagonal(on.matrix(a, m, n, lda))));
  });
}

GABBRO_R GABBRO_X(magmablas_, lange)(magma_norm_t norm, magma_int_t m, magma_int_t n, const GABBRO_T* a,
                                     magma_int_t lda, GABBRO_R* /*work*/, magma_int_t /*lwork*/, magma_queue_t queue) {
  return result_of<GABBRO_R>(__func__, queue, [&](Call& on, Scalar found) {
    return gabbro_lange(on, norm_kind(norm), on.matrix(a, m, n, lda), found);
  });
}

void GABBRO_X(magmablas_, transpose)(magma_int_t m, magma_int_t n, const GABBRO_T* a, magma_int_t lda, GABBRO_T* b,
                                     magma_int_t ldb, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_transpose(on, GABBRO_OP_TRANSPOSE, on.matrix(a, m, n, lda), on.matrix(b, n, m, ldb)));
  });
}

void GABBRO_X(magmablas_, transpose_inplace)(magma_int_t n, GABBRO_T* a, magma_int_t lda, magma_queue_t queue) {
  GABBRO_X(magmablas_, transpose)(n, n, a, lda, a, lda, queue);
}

void GABBRO_X(magmablas_, laswp)(magma_int_t n, GABBRO_T* transposed_a, magma_int_t lda, magma_int_t k1, magma_int_t k2,
                                 const magma_int_t* ipiv, magma_int_t inci, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) { exchange_rows(on, n, transposed_a, lda, 1, k1, k2, ipiv, inci); });
}

void GABBRO_X(magmablas_, laswpx)(magma_int_t n, GABBRO_T* a, magma_int_t row_step, magma_int_t col_step,
                                  magma_int_t k1, magma_int_t k2, const magma_int_t* ipiv, magma_int_t inci,
                                  magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) { exchange_rows(on, n, a, row_step, col_step, k1, k2, ipiv, inci); });
}

void GABBRO_X(magma_, print)(magma_int_t m, magma_int_t n, const GABBRO_T* a, magma_int_t lda) {
  run(__func__, nullptr, [&](Call& on) {
    require({m >= 0, n >= 0, any, lda >= m});
    print(on, host_matrix(a, m, n, lda));
  });
}

void GABBRO_X(magma_, print_gpu)(magma_int_t m, magma_int_t n, const GABBRO_T* a, magma_int_t lda,
                                 magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) { print(on, on.matrix(a, m, n, lda)); });
}

int GABBRO_X(magma_, _isnan)(GABBRO_T x) {
  const Number value = load(&x, 0);
  return static_cast<int>(std::isnan(value.re) || std::isnan(value.im));
}

int GABBRO_X(magma_, _isinf)(GABBRO_T x) {
  const Number value = load(&x, 0);
  return static_cast<int>(std::isinf(value.re) || std::isinf(value.im));
}

int GABBRO_X(magma_, _isnan_inf)(GABBRO_T x) { return GABBRO_X(magma_, _isnan)(x) | GABBRO_X(magma_, _isinf)(x); }

// NOLINTEND(misc-definitions-in-headers, readability-non-const-parameter)
