/* Batches in one precision. Arrays of pointers, of sizes and of infos lie on the device. */

void GABBRO_X(magma_, set_pointer)(GABBRO_T** pointers, GABBRO_T* first, magma_int_t ld, magma_int_t row,
                                   magma_int_t col, magma_int_t stride, magma_int_t count, magma_queue_t queue);
void GABBRO_X(magmablas_, gemm_batched)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t m, magma_int_t n,
                                        magma_int_t k, GABBRO_T alpha, const GABBRO_T* const* a, magma_int_t lda,
                                        const GABBRO_T* const* b, magma_int_t ldb, GABBRO_T beta, GABBRO_T** c,
                                        magma_int_t ldc, magma_int_t count, magma_queue_t queue);
void GABBRO_X(magma_, gemm_batched)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t m, magma_int_t n,
                                    magma_int_t k, GABBRO_T alpha, const GABBRO_T* const* a, magma_int_t lda,
                                    const GABBRO_T* const* b, magma_int_t ldb, GABBRO_T beta, GABBRO_T** c,
                                    magma_int_t ldc, magma_int_t count, magma_queue_t queue);
void GABBRO_X(magmablas_, gemm_batched_strided)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t m,
                                                magma_int_t n, magma_int_t k, GABBRO_T alpha, const GABBRO_T* a,
                                                magma_int_t lda, magma_int_t stride_a, const GABBRO_T* b,
                                                magma_int_t ldb, magma_int_t stride_b, GABBRO_T beta, GABBRO_T* c,
                                                magma_int_t ldc, magma_int_t stride_c, magma_int_t count,
                                                magma_queue_t queue);
void GABBRO_X(magmablas_, gemv_batched)(magma_trans_t trans, magma_int_t m, magma_int_t n, GABBRO_T alpha,
                                        const GABBRO_T* const* a, magma_int_t lda, const GABBRO_T* const* x,
                                        magma_int_t incx, GABBRO_T beta, GABBRO_T** y, magma_int_t incy,
                                        magma_int_t count, magma_queue_t queue);
void GABBRO_X(magmablas_, gemv_batched_strided)(magma_trans_t trans, magma_int_t m, magma_int_t n, GABBRO_T alpha,
                                                const GABBRO_T* a, magma_int_t lda, magma_int_t stride_a,
                                                const GABBRO_T* x, magma_int_t incx, magma_int_t stride_x,
                                                GABBRO_T beta, GABBRO_T* y, magma_int_t incy, magma_int_t stride_y,
                                                magma_int_t count, magma_queue_t queue);
void GABBRO_X(magmablas_, trsm_batched)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag,
                                        magma_int_t m, magma_int_t n, GABBRO_T alpha, GABBRO_T** a, magma_int_t lda,
                                        GABBRO_T** b, magma_int_t ldb, magma_int_t count, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, getrf_batched)(magma_int_t m, magma_int_t n, GABBRO_T** a, magma_int_t lda,
                                            magma_int_t** ipiv, magma_int_t* info, magma_int_t count,
                                            magma_queue_t queue);
magma_int_t GABBRO_X(magma_, getrf_nopiv_batched)(magma_int_t m, magma_int_t n, GABBRO_T** a, magma_int_t lda,
                                                  magma_int_t* info, magma_int_t count, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, getrs_batched)(magma_trans_t trans, magma_int_t n, magma_int_t nrhs, GABBRO_T** a,
                                            magma_int_t lda, magma_int_t** ipiv, GABBRO_T** b, magma_int_t ldb,
                                            magma_int_t count, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, getrs_nopiv_batched)(magma_trans_t trans, magma_int_t n, magma_int_t nrhs, GABBRO_T** a,
                                                  magma_int_t lda, GABBRO_T** b, magma_int_t ldb, magma_int_t* info,
                                                  magma_int_t count, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, gesv_batched)(magma_int_t n, magma_int_t nrhs, GABBRO_T** a, magma_int_t lda,
                                           magma_int_t** ipiv, GABBRO_T** b, magma_int_t ldb, magma_int_t* info,
                                           magma_int_t count, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, gesv_nopiv_batched)(magma_int_t n, magma_int_t nrhs, GABBRO_T** a, magma_int_t lda,
                                                 GABBRO_T** b, magma_int_t ldb, magma_int_t* info, magma_int_t count,
                                                 magma_queue_t queue);
magma_int_t GABBRO_X(magma_, getri_outofplace_batched)(magma_int_t n, GABBRO_T** a, magma_int_t lda, magma_int_t** ipiv,
                                                       GABBRO_T** inverse, magma_int_t ld_inverse, magma_int_t* info,
                                                       magma_int_t count, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, potrf_batched)(magma_uplo_t uplo, magma_int_t n, GABBRO_T** a, magma_int_t lda,
                                            magma_int_t* info, magma_int_t count, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, potrs_batched)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T** a,
                                            magma_int_t lda, GABBRO_T** b, magma_int_t ldb, magma_int_t count,
                                            magma_queue_t queue);
magma_int_t GABBRO_X(magma_, posv_batched)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T** a,
                                           magma_int_t lda, GABBRO_T** b, magma_int_t ldb, magma_int_t* info,
                                           magma_int_t count, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, geqrf_batched)(magma_int_t m, magma_int_t n, GABBRO_T** a, magma_int_t lda, GABBRO_T** tau,
                                            magma_int_t* info, magma_int_t count, magma_queue_t queue);

/* In these two the count precedes the bounds, as in MAGMA's code. Its header names them in another order. */
void GABBRO_X(magmablas_,
              gemm_vbatched_max_nocheck)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t* m, magma_int_t* n,
                                         magma_int_t* k, GABBRO_T alpha, const GABBRO_T* const* a, magma_int_t* lda,
                                         const GABBRO_T* const* b, magma_int_t* ldb, GABBRO_T beta, GABBRO_T** c,
                                         magma_int_t* ldc, magma_int_t count, magma_int_t max_m, magma_int_t max_n,
                                         magma_int_t max_k, magma_queue_t queue);
void GABBRO_X(magmablas_, gemm_vbatched_max)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t* m,
                                             magma_int_t* n, magma_int_t* k, GABBRO_T alpha, const GABBRO_T* const* a,
                                             magma_int_t* lda, const GABBRO_T* const* b, magma_int_t* ldb,
                                             GABBRO_T beta, GABBRO_T** c, magma_int_t* ldc, magma_int_t count,
                                             magma_int_t max_m, magma_int_t max_n, magma_int_t max_k,
                                             magma_queue_t queue);
void GABBRO_X(magmablas_, gemm_vbatched)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t* m, magma_int_t* n,
                                         magma_int_t* k, GABBRO_T alpha, const GABBRO_T* const* a, magma_int_t* lda,
                                         const GABBRO_T* const* b, magma_int_t* ldb, GABBRO_T beta, GABBRO_T** c,
                                         magma_int_t* ldc, magma_int_t count, magma_queue_t queue);
void GABBRO_X(magmablas_, gemm_vbatched_nocheck)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t* m,
                                                 magma_int_t* n, magma_int_t* k, GABBRO_T alpha,
                                                 const GABBRO_T* const* a, magma_int_t* lda, const GABBRO_T* const* b,
                                                 magma_int_t* ldb, GABBRO_T beta, GABBRO_T** c, magma_int_t* ldc,
                                                 magma_int_t count, magma_queue_t queue);
void GABBRO_X(magmablas_, gemv_vbatched_max_nocheck)(magma_trans_t trans, magma_int_t* m, magma_int_t* n,
                                                     GABBRO_T alpha, GABBRO_T** a, magma_int_t* lda, GABBRO_T** x,
                                                     magma_int_t* incx, GABBRO_T beta, GABBRO_T** y, magma_int_t* incy,
                                                     magma_int_t count, magma_int_t max_m, magma_int_t max_n,
                                                     magma_queue_t queue);
void GABBRO_X(magmablas_, gemv_vbatched_max)(magma_trans_t trans, magma_int_t* m, magma_int_t* n, GABBRO_T alpha,
                                             GABBRO_T** a, magma_int_t* lda, GABBRO_T** x, magma_int_t* incx,
                                             GABBRO_T beta, GABBRO_T** y, magma_int_t* incy, magma_int_t count,
                                             magma_int_t max_m, magma_int_t max_n, magma_queue_t queue);
void GABBRO_X(magmablas_, gemv_vbatched)(magma_trans_t trans, magma_int_t* m, magma_int_t* n, GABBRO_T alpha,
                                         GABBRO_T** a, magma_int_t* lda, GABBRO_T** x, magma_int_t* incx, GABBRO_T beta,
                                         GABBRO_T** y, magma_int_t* incy, magma_int_t count, magma_queue_t queue);
void GABBRO_X(magmablas_, gemv_vbatched_nocheck)(magma_trans_t trans, magma_int_t* m, magma_int_t* n, GABBRO_T alpha,
                                                 GABBRO_T** a, magma_int_t* lda, GABBRO_T** x, magma_int_t* incx,
                                                 GABBRO_T beta, GABBRO_T** y, magma_int_t* incy, magma_int_t count,
                                                 magma_queue_t queue);
void GABBRO_X(magmablas_, trsm_vbatched_max_nocheck)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                                     magma_diag_t diag, magma_int_t max_m, magma_int_t max_n,
                                                     magma_int_t* m, magma_int_t* n, GABBRO_T alpha, GABBRO_T** a,
                                                     magma_int_t* lda, GABBRO_T** b, magma_int_t* ldb,
                                                     magma_int_t count, magma_queue_t queue);
void GABBRO_X(magmablas_, trsm_vbatched_max)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                             magma_diag_t diag, magma_int_t max_m, magma_int_t max_n, magma_int_t* m,
                                             magma_int_t* n, GABBRO_T alpha, GABBRO_T** a, magma_int_t* lda,
                                             GABBRO_T** b, magma_int_t* ldb, magma_int_t count, magma_queue_t queue);
void GABBRO_X(magmablas_, trsm_vbatched)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag,
                                         magma_int_t* m, magma_int_t* n, GABBRO_T alpha, GABBRO_T** a, magma_int_t* lda,
                                         GABBRO_T** b, magma_int_t* ldb, magma_int_t count, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, getrf_vbatched)(magma_int_t* m, magma_int_t* n, GABBRO_T** a, magma_int_t* lda,
                                             magma_int_t** ipiv, magma_int_t* info, magma_int_t count,
                                             magma_queue_t queue);
magma_int_t GABBRO_X(magma_, getrf_vbatched_max_nocheck)(magma_int_t* m, magma_int_t* n, magma_int_t* min_mn,
                                                         magma_int_t max_m, magma_int_t max_n, magma_int_t max_min_mn,
                                                         magma_int_t max_mn, magma_int_t nb, magma_int_t inner_nb,
                                                         GABBRO_T** a, magma_int_t* lda, magma_int_t** ipiv,
                                                         magma_int_t** work, magma_int_t* info, magma_int_t count,
                                                         magma_queue_t queue);
magma_int_t GABBRO_X(magma_, getrf_vbatched_max_nocheck_work)(magma_int_t* m, magma_int_t* n, magma_int_t max_m,
                                                              magma_int_t max_n, magma_int_t max_min_mn,
                                                              magma_int_t max_mn, GABBRO_T** a, magma_int_t* lda,
                                                              magma_int_t** ipiv, magma_int_t* info, void* work,
                                                              magma_int_t* lwork, magma_int_t count,
                                                              magma_queue_t queue);
magma_int_t GABBRO_X(magma_, potrf_vbatched)(magma_uplo_t uplo, magma_int_t* n, GABBRO_T** a, magma_int_t* lda,
                                             magma_int_t* info, magma_int_t count, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, potrf_vbatched_max_nocheck)(magma_uplo_t uplo, magma_int_t* n, GABBRO_T** a,
                                                         magma_int_t* lda, magma_int_t* info, magma_int_t count,
                                                         magma_int_t max_n, magma_queue_t queue);
