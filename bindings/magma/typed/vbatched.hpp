// Batches of many sizes, in one precision. The device checks every problem, so the `_nocheck` forms do that too.
// NOLINTBEGIN(misc-definitions-in-headers, readability-non-const-parameter): the signatures are MAGMA's

void GABBRO_X(magmablas_,
              gemm_vbatched_max_nocheck)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t* m, magma_int_t* n,
                                         magma_int_t* k, GABBRO_T alpha, const GABBRO_T* const* a, magma_int_t* lda,
                                         const GABBRO_T* const* b, magma_int_t* ldb, GABBRO_T beta, GABBRO_T** c,
                                         magma_int_t* ldc, magma_int_t count, magma_int_t max_m, magma_int_t max_n,
                                         magma_int_t max_k, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    Batch(on, count).gemm(trans_a, trans_b, {m, max_m}, {n, max_n}, {k, max_k}, &alpha, a, lda, b, ldb, &beta, c, ldc);
  });
}

void GABBRO_X(magmablas_, gemm_vbatched_max)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t* m,
                                             magma_int_t* n, magma_int_t* k, GABBRO_T alpha, const GABBRO_T* const* a,
                                             magma_int_t* lda, const GABBRO_T* const* b, magma_int_t* ldb,
                                             GABBRO_T beta, GABBRO_T** c, magma_int_t* ldc, magma_int_t count,
                                             magma_int_t max_m, magma_int_t max_n, magma_int_t max_k,
                                             magma_queue_t queue) {
  GABBRO_X(magmablas_, gemm_vbatched_max_nocheck)(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count,
                                                  max_m, max_n, max_k, queue);
}

void GABBRO_X(magmablas_, gemm_vbatched)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t* m, magma_int_t* n,
                                         magma_int_t* k, GABBRO_T alpha, const GABBRO_T* const* a, magma_int_t* lda,
                                         const GABBRO_T* const* b, magma_int_t* ldb, GABBRO_T beta, GABBRO_T** c,
                                         magma_int_t* ldc, magma_int_t count, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    Batch(on, count).gemm(trans_a, trans_b, Sizes(on, m, count), Sizes(on, n, count), Sizes(on, k, count), &alpha, a,
                          lda, b, ldb, &beta, c, ldc);
  });
}

void GABBRO_X(magmablas_, gemm_vbatched_nocheck)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t* m,
                                                 magma_int_t* n, magma_int_t* k, GABBRO_T alpha,
                                                 const GABBRO_T* const* a, magma_int_t* lda, const GABBRO_T* const* b,
                                                 magma_int_t* ldb, GABBRO_T beta, GABBRO_T** c, magma_int_t* ldc,
                                                 magma_int_t count, magma_queue_t queue) {
  GABBRO_X(magmablas_, gemm_vbatched)(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count, queue);
}

void GABBRO_X(magmablas_, gemv_vbatched_max_nocheck)(magma_trans_t trans, magma_int_t* m, magma_int_t* n,
                                                     GABBRO_T alpha, GABBRO_T** a, magma_int_t* lda, GABBRO_T** x,
                                                     magma_int_t* incx, GABBRO_T beta, GABBRO_T** y, magma_int_t* incy,
                                                     magma_int_t count, magma_int_t max_m, magma_int_t max_n,
                                                     magma_queue_t queue) {
  run(__func__, queue,
      [&](Call& on) { Batch(on, count).gemv(trans, {m, max_m}, {n, max_n}, &alpha, a, lda, x, incx, &beta, y, incy); });
}

void GABBRO_X(magmablas_, gemv_vbatched_max)(magma_trans_t trans, magma_int_t* m, magma_int_t* n, GABBRO_T alpha,
                                             GABBRO_T** a, magma_int_t* lda, GABBRO_T** x, magma_int_t* incx,
                                             GABBRO_T beta, GABBRO_T** y, magma_int_t* incy, magma_int_t count,
                                             magma_int_t max_m, magma_int_t max_n, magma_queue_t queue) {
  GABBRO_X(magmablas_, gemv_vbatched_max_nocheck)(trans, m, n, alpha, a, lda, x, incx, beta, y, incy, count, max_m,
                                                  max_n, queue);
}

void GABBRO_X(magmablas_, gemv_vbatched)(magma_trans_t trans, magma_int_t* m, magma_int_t* n, GABBRO_T alpha,
                                         GABBRO_T** a, magma_int_t* lda, GABBRO_T** x, magma_int_t* incx, GABBRO_T beta,
                                         GABBRO_T** y, magma_int_t* incy, magma_int_t count, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    Batch(on, count).gemv(trans, Sizes(on, m, count), Sizes(on, n, count), &alpha, a, lda, x, incx, &beta, y, incy);
  });
}

void GABBRO_X(magmablas_, gemv_vbatched_nocheck)(magma_trans_t trans, magma_int_t* m, magma_int_t* n, GABBRO_T alpha,
                                                 GABBRO_T** a, magma_int_t* lda, GABBRO_T** x, magma_int_t* incx,
                                                 GABBRO_T beta, GABBRO_T** y, magma_int_t* incy, magma_int_t count,
                                                 magma_queue_t queue) {
  GABBRO_X(magmablas_, gemv_vbatched)(trans, m, n, alpha, a, lda, x, incx, beta, y, incy, count, queue);
}

void GABBRO_X(magmablas_, trsm_vbatched_max_nocheck)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                                     magma_diag_t diag, magma_int_t max_m, magma_int_t max_n,
                                                     magma_int_t* m, magma_int_t* n, GABBRO_T alpha, GABBRO_T** a,
                                                     magma_int_t* lda, GABBRO_T** b, magma_int_t* ldb,
                                                     magma_int_t count, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    Batch(on, count).trsm(side, uplo, trans, diag, {m, max_m}, {n, max_n}, &alpha, a, lda, b, ldb);
  });
}

void GABBRO_X(magmablas_, trsm_vbatched_max)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                             magma_diag_t diag, magma_int_t max_m, magma_int_t max_n, magma_int_t* m,
                                             magma_int_t* n, GABBRO_T alpha, GABBRO_T** a, magma_int_t* lda,
                                             GABBRO_T** b, magma_int_t* ldb, magma_int_t count, magma_queue_t queue) {
  GABBRO_X(magmablas_, trsm_vbatched_max_nocheck)(side, uplo, trans, diag, max_m, max_n, m, n, alpha, a, lda, b, ldb,
                                                  count, queue);
}

void GABBRO_X(magmablas_, trsm_vbatched)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag,
                                         magma_int_t* m, magma_int_t* n, GABBRO_T alpha, GABBRO_T** a, magma_int_t* lda,
                                         GABBRO_T** b, magma_int_t* ldb, magma_int_t count, magma_queue_t queue) {
  run(__func__, queue, [&](Call& on) {
    Batch(on, count).trsm(side, uplo, trans, diag, Sizes(on, m, count), Sizes(on, n, count), &alpha, a, lda, b, ldb);
  });
}

magma_int_t GABBRO_X(magma_, getrf_vbatched)(magma_int_t* m, magma_int_t* n, GABBRO_T** a, magma_int_t* lda,
                                             magma_int_t** ipiv, magma_int_t* info, magma_int_t count,
                                             magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    const Sizes rows(on, m, count);
    const Sizes cols(on, n, count);
    require({rows.valid(), cols.valid(), any, Sizes(on, lda, count).lead(rows), ipiv != nullptr || count == 0, any,
             count >= 0});
    const Batch batch(on, count);
    batch.getrf(batch.matrices(a, rows, cols, lda), ipiv, info);
  });
}

magma_int_t GABBRO_X(magma_, getrf_vbatched_max_nocheck)(magma_int_t* m, magma_int_t* n, magma_int_t* /*min_mn*/,
                                                         magma_int_t max_m, magma_int_t max_n,
                                                         magma_int_t /*max_min_mn*/, magma_int_t /*max_mn*/,
                                                         magma_int_t /*nb*/, magma_int_t /*inner_nb*/, GABBRO_T** a,
                                                         magma_int_t* lda, magma_int_t** ipiv, magma_int_t** /*work*/,
                                                         magma_int_t* info, magma_int_t count, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    if (count > 0) not_null(ipiv);
    const Batch batch(on, count);
    batch.getrf(batch.matrices(a, {m, max_m}, {n, max_n}, lda), ipiv, info);
  });
}

magma_int_t GABBRO_X(magma_, getrf_vbatched_max_nocheck_work)(magma_int_t* m, magma_int_t* n, magma_int_t max_m,
                                                              magma_int_t max_n, magma_int_t /*max_min_mn*/,
                                                              magma_int_t /*max_mn*/, GABBRO_T** a, magma_int_t* lda,
                                                              magma_int_t** ipiv, magma_int_t* info, void* /*work*/,
                                                              magma_int_t* lwork, magma_int_t count,
                                                              magma_queue_t queue) {
  if (lwork != nullptr && *lwork < 0) {
    *lwork = sizeof(magmaDoubleComplex);
    return MAGMA_SUCCESS;
  }
  return GABBRO_X(magma_, getrf_vbatched_max_nocheck)(m, n, nullptr, max_m, max_n, 0, 0, 0, 0, a, lda, ipiv, nullptr,
                                                      info, count, queue);
}

magma_int_t GABBRO_X(magma_, potrf_vbatched)(magma_uplo_t uplo, magma_int_t* n, GABBRO_T** a, magma_int_t* lda,
                                             magma_int_t* info, magma_int_t count, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    const Sizes order(on, n, count);
    require({is_triangle(uplo), order.valid(), any, Sizes(on, lda, count).lead(order), any, count >= 0});
    const Batch batch(on, count);
    batch.potrf(uplo, batch.matrices(a, order, order, lda), info);
  });
}

magma_int_t GABBRO_X(magma_, potrf_vbatched_max_nocheck)(magma_uplo_t uplo, magma_int_t* n, GABBRO_T** a,
                                                         magma_int_t* lda, magma_int_t* info, magma_int_t count,
                                                         magma_int_t max_n, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    const Batch batch(on, count);
    batch.potrf(uplo, batch.matrices(a, {n, max_n}, {n, max_n}, lda), info);
  });
}

// NOLINTEND(misc-definitions-in-headers, readability-non-const-parameter)
