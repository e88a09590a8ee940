// BLAS and its kin in one precision.
// NOLINTBEGIN(misc-definitions-in-headers, readability-non-const-parameter): the signatures are MAGMA's

magma_int_t GABBRO_X(magma_i, amax)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, magma_queue_t queue) {
  Index position = -1;
  run(__func__, queue,
      [&](Call& on) { check(gabbro_iamax(on, on.vector(x, incx > 0 ? n : 0, incx), host_scalar(&position))); });
  return static_cast<Int>(position + 1);
}

GABBRO_R GABBRO_RX(magma_, asum)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, magma_queue_t queue) {
  return result_of<GABBRO_R>(__func__, queue, [&](Call& on, Scalar sum) {
    return gabbro_asum(on, on.vector(x, incx > 0 ? n : 0, incx), sum);
  });
}

GABBRO_R GABBRO_RX(magma_, nrm2)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, magma_queue_t queue) {
  return result_of<GABBRO_R>(__func__, queue, [&](Call& on, Scalar norm) {
    return gabbro_nrm2(on, on.vector(x, incx > 0 ? n : 0, incx), norm);
  });
}

void GABBRO_X(magma_, axpy)(magma_int_t n, GABBRO_T alpha, const GABBRO_T* x, magma_int_t incx, GABBRO_T* y,
                            magma_int_t incy, magma_queue_t queue) {
  run(__func__, queue,
      [&](Call& on) { check(gabbro_axpy(on, host_scalar(&alpha), on.vector(x, n, incx), on.vector(y, n, incy))); });
}

void GABBRO_X(magma_, copy)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, GABBRO_T* y, magma_int_t incy,
                            magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) { on.copy(on.vector(x, n, incx), on.vector(y, n, incy)); });
}

void GABBRO_X(magma_, scal)(magma_int_t n, GABBRO_T alpha, GABBRO_T* x, magma_int_t incx, magma_queue_t queue) {
  run(__func__, queue,
      [&](Call& on) { check(gabbro_scal(on, host_scalar(&alpha), on.vector(x, incx > 0 ? n : 0, incx))); });
}

void GABBRO_X(magma_, swap)(magma_int_t n, GABBRO_T* x, magma_int_t incx, GABBRO_T* y, magma_int_t incy,
                            magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) { check(gabbro_swap(on, on.vector(x, n, incx), on.vector(y, n, incy))); });
}

void GABBRO_X(magma_, rot)(magma_int_t n, GABBRO_T* x, magma_int_t incx, GABBRO_T* y, magma_int_t incy, GABBRO_R c,
                           GABBRO_T s, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_rot(on, on.vector(x, n, incx), on.vector(y, n, incy), host_scalar(&c), host_scalar(&s)));
  });
}

void GABBRO_X(magma_, gemv)(magma_trans_t trans, magma_int_t m, magma_int_t n, GABBRO_T alpha, const GABBRO_T* a,
                            magma_int_t lda, const GABBRO_T* x, magma_int_t incx, GABBRO_T beta, GABBRO_T* y,
                            magma_int_t incy, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    const Matrix matrix = on.matrix(a, m, n, lda);
    const bool plain = op(trans) == GABBRO_OP_NONE;
    if (m == 0 || n == 0) return;
    check(gabbro_gemv(on, op(trans), host_scalar(&alpha), matrix, on.vector(x, plain ? n : m, incx), host_scalar(&beta),
                      on.vector(y, plain ? m : n, incy)));
  });
}

void GABBRO_HE(magma_, mv)(magma_uplo_t uplo, magma_int_t n, GABBRO_T alpha, const GABBRO_T* a, magma_int_t lda,
                           const GABBRO_T* x, magma_int_t incx, GABBRO_T beta, GABBRO_T* y, magma_int_t incy,
                           magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_hemv(on, triangle(uplo), host_scalar(&alpha), on.matrix(a, n, n, lda), on.vector(x, n, incx),
                      host_scalar(&beta), on.vector(y, n, incy)));
  });
}

void GABBRO_HE(magma_, r)(magma_uplo_t uplo, magma_int_t n, GABBRO_R alpha, const GABBRO_T* x, magma_int_t incx,
                          GABBRO_T* a, magma_int_t lda, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_her(on, triangle(uplo), host_scalar(&alpha), on.vector(x, n, incx), on.matrix(a, n, n, lda)));
  });
}

void GABBRO_HE(magma_, r2)(magma_uplo_t uplo, magma_int_t n, GABBRO_T alpha, const GABBRO_T* x, magma_int_t incx,
                           const GABBRO_T* y, magma_int_t incy, GABBRO_T* a, magma_int_t lda, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_her2(on, triangle(uplo), host_scalar(&alpha), on.vector(x, n, incx), on.vector(y, n, incy),
                      on.matrix(a, n, n, lda)));
  });
}

void GABBRO_X(magma_, trmv)(magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag, magma_int_t n, const GABBRO_T* a,
                            magma_int_t lda, GABBRO_T* x, magma_int_t incx, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_trmv(on, triangle(uplo), op(trans), unit(diag), on.matrix(a, n, n, lda), on.vector(x, n, incx)));
  });
}

void GABBRO_X(magma_, trsv)(magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag, magma_int_t n, const GABBRO_T* a,
                            magma_int_t lda, GABBRO_T* x, magma_int_t incx, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_trsv(on, triangle(uplo), op(trans), unit(diag), on.matrix(a, n, n, lda), on.vector(x, n, incx)));
  });
}

void GABBRO_X(magma_, gemm)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t m, magma_int_t n, magma_int_t k,
                            GABBRO_T alpha, const GABBRO_T* a, magma_int_t lda, const GABBRO_T* b, magma_int_t ldb,
                            GABBRO_T beta, GABBRO_T* c, magma_int_t ldc, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_gemm(on, op(trans_a), op(trans_b), host_scalar(&alpha), on.operand(trans_a, a, m, k, lda),
                      on.operand(trans_b, b, k, n, ldb), host_scalar(&beta), on.matrix(c, m, n, ldc)));
  });
}

void GABBRO_X(magma_, symm)(magma_side_t side, magma_uplo_t uplo, magma_int_t m, magma_int_t n, GABBRO_T alpha,
                            const GABBRO_T* a, magma_int_t lda, const GABBRO_T* b, magma_int_t ldb, GABBRO_T beta,
                            GABBRO_T* c, magma_int_t ldc, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_symm(on, from_side(side), triangle(uplo), host_scalar(&alpha), on.beside(side, a, m, n, lda),
                      on.matrix(b, m, n, ldb), host_scalar(&beta), on.matrix(c, m, n, ldc)));
  });
}

void GABBRO_X(magma_, syrk)(magma_uplo_t uplo, magma_trans_t trans, magma_int_t n, magma_int_t k, GABBRO_T alpha,
                            const GABBRO_T* a, magma_int_t lda, GABBRO_T beta, GABBRO_T* c, magma_int_t ldc,
                            magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_syrk(on, triangle(uplo), op(trans), host_scalar(&alpha), on.operand(trans, a, n, k, lda),
                      host_scalar(&beta), on.matrix(c, n, n, ldc)));
  });
}

void GABBRO_X(magma_, syr2k)(magma_uplo_t uplo, magma_trans_t trans, magma_int_t n, magma_int_t k, GABBRO_T alpha,
                             const GABBRO_T* a, magma_int_t lda, const GABBRO_T* b, magma_int_t ldb, GABBRO_T beta,
                             GABBRO_T* c, magma_int_t ldc, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_syr2k(on, triangle(uplo), op(trans), host_scalar(&alpha), on.operand(trans, a, n, k, lda),
                       on.operand(trans, b, n, k, ldb), host_scalar(&beta), on.matrix(c, n, n, ldc)));
  });
}

void GABBRO_X(magma_, trmm)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag, magma_int_t m,
                            magma_int_t n, GABBRO_T alpha, const GABBRO_T* a, magma_int_t lda, GABBRO_T* b,
                            magma_int_t ldb, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_trmm(on, from_side(side), triangle(uplo), op(trans), unit(diag), host_scalar(&alpha),
                      on.beside(side, a, m, n, lda), on.matrix(b, m, n, ldb)));
  });
}

void GABBRO_X(magma_, trsm)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag, magma_int_t m,
                            magma_int_t n, GABBRO_T alpha, const GABBRO_T* a, magma_int_t lda, GABBRO_T* b,
                            magma_int_t ldb, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_trsm(on, from_side(side), triangle(uplo), op(trans), unit(diag), host_scalar(&alpha),
                      on.beside(side, a, m, n, lda), on.matrix(b, m, n, ldb)));
  });
}

#if GABBRO_COMPLEX
GABBRO_T GABBRO_X(magma_, dotc)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, const GABBRO_T* y, magma_int_t incy,
                                magma_queue_t queue) {
  return result_of<GABBRO_T>(__func__, queue, [&](Call& on, Scalar sum) {
    return gabbro_dot(on, on.vector(x, n, incx), on.vector(y, n, incy), sum);
  });
}

GABBRO_T GABBRO_X(magma_, dotu)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, const GABBRO_T* y, magma_int_t incy,
                                magma_queue_t queue) {
  return result_of<GABBRO_T>(__func__, queue, [&](Call& on, Scalar sum) {
    return gabbro_dotu(on, on.vector(x, n, incx), on.vector(y, n, incy), sum);
  });
}

void GABBRO_XR(magma_, scal)(magma_int_t n, GABBRO_R alpha, GABBRO_T* x, magma_int_t incx, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    const Matrix both = parts(on.vector(x, incx > 0 ? n : 0, incx));
    for (const Index part : {0, 1}) check(gabbro_scal(on, host_scalar(&alpha), column(both, part)));
  });
}

void GABBRO_XR(magma_, rot)(magma_int_t n, GABBRO_T* x, magma_int_t incx, GABBRO_T* y, magma_int_t incy, GABBRO_R c,
                            GABBRO_R s, magma_queue_t queue) {
  GABBRO_X(magma_, rot)(n, x, incx, y, incy, c, {s, 0}, queue);
}

void GABBRO_X(magma_, gerc)(magma_int_t m, magma_int_t n, GABBRO_T alpha, const GABBRO_T* x, magma_int_t incx,
                            const GABBRO_T* y, magma_int_t incy, GABBRO_T* a, magma_int_t lda, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_ger(on, host_scalar(&alpha), on.vector(x, m, incx), on.vector(y, n, incy), on.matrix(a, m, n, lda)));
  });
}

void GABBRO_X(magma_, geru)(magma_int_t m, magma_int_t n, GABBRO_T alpha, const GABBRO_T* x, magma_int_t incx,
                            const GABBRO_T* y, magma_int_t incy, GABBRO_T* a, magma_int_t lda, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_geru(on, host_scalar(&alpha), on.vector(x, m, incx), on.vector(y, n, incy), on.matrix(a, m, n, lda)));
  });
}

void GABBRO_X(magma_, hemm)(magma_side_t side, magma_uplo_t uplo, magma_int_t m, magma_int_t n, GABBRO_T alpha,
                            const GABBRO_T* a, magma_int_t lda, const GABBRO_T* b, magma_int_t ldb, GABBRO_T beta,
                            GABBRO_T* c, magma_int_t ldc, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_hemm(on, from_side(side), triangle(uplo), host_scalar(&alpha), on.beside(side, a, m, n, lda),
                      on.matrix(b, m, n, ldb), host_scalar(&beta), on.matrix(c, m, n, ldc)));
  });
}

void GABBRO_X(magma_, herk)(magma_uplo_t uplo, magma_trans_t trans, magma_int_t n, magma_int_t k, GABBRO_R alpha,
                            const GABBRO_T* a, magma_int_t lda, GABBRO_R beta, GABBRO_T* c, magma_int_t ldc,
                            magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_herk(on, triangle(uplo), op(trans), host_scalar(&alpha), on.operand(trans, a, n, k, lda),
                      host_scalar(&beta), on.matrix(c, n, n, ldc)));
  });
}

void GABBRO_X(magma_, her2k)(magma_uplo_t uplo, magma_trans_t trans, magma_int_t n, magma_int_t k, GABBRO_T alpha,
                             const GABBRO_T* a, magma_int_t lda, const GABBRO_T* b, magma_int_t ldb, GABBRO_R beta,
                             GABBRO_T* c, magma_int_t ldc, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_her2k(on, triangle(uplo), op(trans), host_scalar(&alpha), on.operand(trans, a, n, k, lda),
                       on.operand(trans, b, n, k, ldb), host_scalar(&beta), on.matrix(c, n, n, ldc)));
  });
}
#else
GABBRO_T GABBRO_X(magma_, dot)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, const GABBRO_T* y, magma_int_t incy,
                               magma_queue_t queue) {
  return result_of<GABBRO_T>(__func__, queue, [&](Call& on, Scalar sum) {
    return gabbro_dot(on, on.vector(x, n, incx), on.vector(y, n, incy), sum);
  });
}

void GABBRO_X(magma_, ger)(magma_int_t m, magma_int_t n, GABBRO_T alpha, const GABBRO_T* x, magma_int_t incx,
                           const GABBRO_T* y, magma_int_t incy, GABBRO_T* a, magma_int_t lda, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    check(gabbro_ger(on, host_scalar(&alpha), on.vector(x, m, incx), on.vector(y, n, incy), on.matrix(a, m, n, lda)));
  });
}
#endif

void GABBRO_X(magmablas_, gemv)(magma_trans_t trans, magma_int_t m, magma_int_t n, GABBRO_T alpha, const GABBRO_T* a,
                                magma_int_t lda, const GABBRO_T* x, magma_int_t incx, GABBRO_T beta, GABBRO_T* y,
                                magma_int_t incy, magma_queue_t queue) {
  GABBRO_X(magma_, gemv)(trans, m, n, alpha, a, lda, x, incx, beta, y, incy, queue);
}

void GABBRO_X(magmablas_, gemm)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t m, magma_int_t n,
                                magma_int_t k, GABBRO_T alpha, const GABBRO_T* a, magma_int_t lda, const GABBRO_T* b,
                                magma_int_t ldb, GABBRO_T beta, GABBRO_T* c, magma_int_t ldc, magma_queue_t queue) {
  GABBRO_X(magma_, gemm)(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, queue);
}

void GABBRO_X(magmablas_, trsm)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag,
                                magma_int_t m, magma_int_t n, GABBRO_T alpha, const GABBRO_T* a, magma_int_t lda,
                                GABBRO_T* b, magma_int_t ldb, magma_queue_t queue) {
  GABBRO_X(magma_, trsm)(side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, queue);
}

// NOLINTEND(misc-definitions-in-headers, readability-non-const-parameter)
