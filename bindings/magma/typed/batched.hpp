// Batches of one size, in one precision.
// NOLINTBEGIN(misc-definitions-in-headers, readability-non-const-parameter): the signatures are MAGMA's

void GABBRO_X(magma_, set_pointer)(GABBRO_T** pointers, GABBRO_T* first, magma_int_t ld, magma_int_t row,
                                   magma_int_t col, magma_int_t stride, magma_int_t count, magma_queue_t queue) {
  run(__func__, queue,
      [&](Call& on) { set_pointers(on, static_cast<void*>(pointers), first, row + Index{col} * ld, stride, count); });
}

void GABBRO_X(magmablas_, gemm_batched)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t m, magma_int_t n,
                                        magma_int_t k, GABBRO_T alpha, const GABBRO_T* const* a, magma_int_t lda,
                                        const GABBRO_T* const* b, magma_int_t ldb, GABBRO_T beta, GABBRO_T** c,
                                        magma_int_t ldc, magma_int_t count, magma_queue_t queue) {
  run(__func__, queue,
      [&](Call& on) { Batch(on, count).gemm(trans_a, trans_b, m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc); });
}

void GABBRO_X(magma_, gemm_batched)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t m, magma_int_t n,
                                    magma_int_t k, GABBRO_T alpha, const GABBRO_T* const* a, magma_int_t lda,
                                    const GABBRO_T* const* b, magma_int_t ldb, GABBRO_T beta, GABBRO_T** c,
                                    magma_int_t ldc, magma_int_t count, magma_queue_t queue) {
  GABBRO_X(magmablas_, gemm_batched)(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count, queue);
}

void GABBRO_X(magmablas_, gemm_batched_strided)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t m,
                                                magma_int_t n, magma_int_t k, GABBRO_T alpha, const GABBRO_T* a,
                                                magma_int_t lda, magma_int_t stride_a, const GABBRO_T* b,
                                                magma_int_t ldb, magma_int_t stride_b, GABBRO_T beta, GABBRO_T* c,
                                                magma_int_t ldc, magma_int_t stride_c, magma_int_t count,
                                                magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    Batch(on, count).gemm(trans_a, trans_b, m, n, k, &alpha, {a, stride_a}, lda, {b, stride_b}, ldb, &beta,
                          {c, stride_c}, ldc);
  });
}

void GABBRO_X(magmablas_, gemv_batched)(magma_trans_t trans, magma_int_t m, magma_int_t n, GABBRO_T alpha,
                                        const GABBRO_T* const* a, magma_int_t lda, const GABBRO_T* const* x,
                                        magma_int_t incx, GABBRO_T beta, GABBRO_T** y, magma_int_t incy,
                                        magma_int_t count, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) { Batch(on, count).gemv(trans, m, n, &alpha, a, lda, x, incx, &beta, y, incy); });
}

void GABBRO_X(magmablas_, gemv_batched_strided)(magma_trans_t trans, magma_int_t m, magma_int_t n, GABBRO_T alpha,
                                                const GABBRO_T* a, magma_int_t lda, magma_int_t stride_a,
                                                const GABBRO_T* x, magma_int_t incx, magma_int_t stride_x,
                                                GABBRO_T beta, GABBRO_T* y, magma_int_t incy, magma_int_t stride_y,
                                                magma_int_t count, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    Batch(on, count).gemv(trans, m, n, &alpha, {a, stride_a}, lda, {x, stride_x}, incx, &beta, {y, stride_y}, incy);
  });
}

void GABBRO_X(magmablas_, trsm_batched)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag,
                                        magma_int_t m, magma_int_t n, GABBRO_T alpha, GABBRO_T** a, magma_int_t lda,
                                        GABBRO_T** b, magma_int_t ldb, magma_int_t count, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) { Batch(on, count).trsm(side, uplo, trans, diag, m, n, &alpha, a, lda, b, ldb); });
}

magma_int_t GABBRO_X(magma_, getrf_batched)(magma_int_t m, magma_int_t n, GABBRO_T** a, magma_int_t lda,
                                            magma_int_t** ipiv, magma_int_t* info, magma_int_t count,
                                            magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({m >= 0, n >= 0, any, leads(lda, m), ipiv != nullptr || count == 0, any, count >= 0});
    const Batch batch(on, count);
    batch.getrf(batch.matrices(a, m, n, lda), ipiv, info);
  });
}

magma_int_t GABBRO_X(magma_, getrf_nopiv_batched)(magma_int_t m, magma_int_t n, GABBRO_T** a, magma_int_t lda,
                                                  magma_int_t* info, magma_int_t count, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({m >= 0, n >= 0, any, leads(lda, m), any, count >= 0});
    const Batch batch(on, count);
    batch.getrf(batch.matrices(a, m, n, lda), nullptr, info);
  });
}

magma_int_t GABBRO_X(magma_, getrs_batched)(magma_trans_t trans, magma_int_t n, magma_int_t nrhs, GABBRO_T** a,
                                            magma_int_t lda, magma_int_t** ipiv, GABBRO_T** b, magma_int_t ldb,
                                            magma_int_t count, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({is_op(trans), n >= 0, nrhs >= 0, any, leads(lda, n), ipiv != nullptr || count == 0, any, leads(ldb, n),
             count >= 0});
    const Batch batch(on, count);
    batch.getrs(trans, batch.matrices(a, n, n, lda), ipiv, batch.matrices(b, n, nrhs, ldb), nullptr);
  });
}

magma_int_t GABBRO_X(magma_, getrs_nopiv_batched)(magma_trans_t trans, magma_int_t n, magma_int_t nrhs, GABBRO_T** a,
                                                  magma_int_t lda, GABBRO_T** b, magma_int_t ldb, magma_int_t* info,
                                                  magma_int_t count, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({is_op(trans), n >= 0, nrhs >= 0, any, leads(lda, n), any, leads(ldb, n), any, count >= 0});
    const Batch batch(on, count);
    batch.getrs(trans, batch.matrices(a, n, n, lda), nullptr, batch.matrices(b, n, nrhs, ldb), info);
  });
}

magma_int_t GABBRO_X(magma_, gesv_batched)(magma_int_t n, magma_int_t nrhs, GABBRO_T** a, magma_int_t lda,
                                           magma_int_t** ipiv, GABBRO_T** b, magma_int_t ldb, magma_int_t* info,
                                           magma_int_t count, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require(
        {n >= 0, nrhs >= 0, any, leads(lda, n), ipiv != nullptr || count == 0, any, leads(ldb, n), any, count >= 0});
    const Batch batch(on, count);
    batch.gesv(batch.matrices(a, n, n, lda), ipiv, batch.matrices(b, n, nrhs, ldb), info);
  });
}

magma_int_t GABBRO_X(magma_, gesv_nopiv_batched)(magma_int_t n, magma_int_t nrhs, GABBRO_T** a, magma_int_t lda,
                                                 GABBRO_T** b, magma_int_t ldb, magma_int_t* info, magma_int_t count,
                                                 magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({n >= 0, nrhs >= 0, any, leads(lda, n), any, leads(ldb, n), any, count >= 0});
    const Batch batch(on, count);
    batch.gesv(batch.matrices(a, n, n, lda), nullptr, batch.matrices(b, n, nrhs, ldb), info);
  });
}

magma_int_t GABBRO_X(magma_, getri_outofplace_batched)(magma_int_t n, GABBRO_T** a, magma_int_t lda, magma_int_t** ipiv,
                                                       GABBRO_T** inverse, magma_int_t ld_inverse, magma_int_t* info,
                                                       magma_int_t count, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({n >= 0, any, leads(lda, n), ipiv != nullptr || count == 0, any, leads(ld_inverse, n), any, count >= 0});
    const Batch batch(on, count);
    if (count > 0) batch.getri(batch.matrices(a, n, n, lda), ipiv, batch.matrices(inverse, n, n, ld_inverse), info);
  });
}

magma_int_t GABBRO_X(magma_, potrf_batched)(magma_uplo_t uplo, magma_int_t n, GABBRO_T** a, magma_int_t lda,
                                            magma_int_t* info, magma_int_t count, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, any, leads(lda, n), any, count >= 0});
    const Batch batch(on, count);
    batch.potrf(uplo, batch.matrices(a, n, n, lda), info);
  });
}

magma_int_t GABBRO_X(magma_, potrs_batched)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T** a,
                                            magma_int_t lda, GABBRO_T** b, magma_int_t ldb, magma_int_t count,
                                            magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, nrhs >= 0, any, leads(lda, n), any, leads(ldb, n), count >= 0});
    const Batch batch(on, count);
    batch.potrs(uplo, batch.matrices(a, n, n, lda), batch.matrices(b, n, nrhs, ldb));
  });
}

magma_int_t GABBRO_X(magma_, posv_batched)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T** a,
                                           magma_int_t lda, GABBRO_T** b, magma_int_t ldb, magma_int_t* info,
                                           magma_int_t count, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, nrhs >= 0, any, leads(lda, n), any, leads(ldb, n), any, count >= 0});
    const Batch batch(on, count);
    batch.posv(uplo, batch.matrices(a, n, n, lda), batch.matrices(b, n, nrhs, ldb), info);
  });
}

magma_int_t GABBRO_X(magma_, geqrf_batched)(magma_int_t m, magma_int_t n, GABBRO_T** a, magma_int_t lda, GABBRO_T** tau,
                                            magma_int_t* info, magma_int_t count, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({m >= 0, n >= 0, any, leads(lda, m), any, any, count >= 0});
    const Batch batch(on, count);
    batch.geqrf(batch.matrices(a, m, n, lda), tau, info);
  });
}

// NOLINTEND(misc-definitions-in-headers, readability-non-const-parameter)
