/* BLAS and its kin in one precision. Arrays lie on the device, but for pivots and for what `print` takes. */

magma_int_t GABBRO_X(magma_i, amax)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, magma_queue_t queue);
GABBRO_R GABBRO_RX(magma_, asum)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, magma_queue_t queue);
GABBRO_R GABBRO_RX(magma_, nrm2)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, magma_queue_t queue);
void GABBRO_X(magma_, axpy)(magma_int_t n, GABBRO_T alpha, const GABBRO_T* x, magma_int_t incx, GABBRO_T* y,
                            magma_int_t incy, magma_queue_t queue);
void GABBRO_X(magma_, copy)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, GABBRO_T* y, magma_int_t incy,
                            magma_queue_t queue);
void GABBRO_X(magma_, scal)(magma_int_t n, GABBRO_T alpha, GABBRO_T* x, magma_int_t incx, magma_queue_t queue);
void GABBRO_X(magma_, swap)(magma_int_t n, GABBRO_T* x, magma_int_t incx, GABBRO_T* y, magma_int_t incy,
                            magma_queue_t queue);
void GABBRO_X(magma_, rot)(magma_int_t n, GABBRO_T* x, magma_int_t incx, GABBRO_T* y, magma_int_t incy, GABBRO_R c,
                           GABBRO_T s, magma_queue_t queue);
void GABBRO_X(magma_, gemv)(magma_trans_t trans, magma_int_t m, magma_int_t n, GABBRO_T alpha, const GABBRO_T* a,
                            magma_int_t lda, const GABBRO_T* x, magma_int_t incx, GABBRO_T beta, GABBRO_T* y,
                            magma_int_t incy, magma_queue_t queue);
void GABBRO_HE(magma_, mv)(magma_uplo_t uplo, magma_int_t n, GABBRO_T alpha, const GABBRO_T* a, magma_int_t lda,
                           const GABBRO_T* x, magma_int_t incx, GABBRO_T beta, GABBRO_T* y, magma_int_t incy,
                           magma_queue_t queue);
void GABBRO_HE(magma_, r)(magma_uplo_t uplo, magma_int_t n, GABBRO_R alpha, const GABBRO_T* x, magma_int_t incx,
                          GABBRO_T* a, magma_int_t lda, magma_queue_t queue);
void GABBRO_HE(magma_, r2)(magma_uplo_t uplo, magma_int_t n, GABBRO_T alpha, const GABBRO_T* x, magma_int_t incx,
                           const GABBRO_T* y, magma_int_t incy, GABBRO_T* a, magma_int_t lda, magma_queue_t queue);
void GABBRO_X(magma_, trmv)(magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag, magma_int_t n, const GABBRO_T* a,
                            magma_int_t lda, GABBRO_T* x, magma_int_t incx, magma_queue_t queue);
void GABBRO_X(magma_, trsv)(magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag, magma_int_t n, const GABBRO_T* a,
                            magma_int_t lda, GABBRO_T* x, magma_int_t incx, magma_queue_t queue);
void GABBRO_X(magma_, gemm)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t m, magma_int_t n, magma_int_t k,
                            GABBRO_T alpha, const GABBRO_T* a, magma_int_t lda, const GABBRO_T* b, magma_int_t ldb,
                            GABBRO_T beta, GABBRO_T* c, magma_int_t ldc, magma_queue_t queue);
void GABBRO_X(magma_, symm)(magma_side_t side, magma_uplo_t uplo, magma_int_t m, magma_int_t n, GABBRO_T alpha,
                            const GABBRO_T* a, magma_int_t lda, const GABBRO_T* b, magma_int_t ldb, GABBRO_T beta,
                            GABBRO_T* c, magma_int_t ldc, magma_queue_t queue);
void GABBRO_X(magma_, syrk)(magma_uplo_t uplo, magma_trans_t trans, magma_int_t n, magma_int_t k, GABBRO_T alpha,
                            const GABBRO_T* a, magma_int_t lda, GABBRO_T beta, GABBRO_T* c, magma_int_t ldc,
                            magma_queue_t queue);
void GABBRO_X(magma_, syr2k)(magma_uplo_t uplo, magma_trans_t trans, magma_int_t n, magma_int_t k, GABBRO_T alpha,
                             const GABBRO_T* a, magma_int_t lda, const GABBRO_T* b, magma_int_t ldb, GABBRO_T beta,
                             GABBRO_T* c, magma_int_t ldc, magma_queue_t queue);
void GABBRO_X(magma_, trmm)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag, magma_int_t m,
                            magma_int_t n, GABBRO_T alpha, const GABBRO_T* a, magma_int_t lda, GABBRO_T* b,
                            magma_int_t ldb, magma_queue_t queue);
void GABBRO_X(magma_, trsm)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag, magma_int_t m,
                            magma_int_t n, GABBRO_T alpha, const GABBRO_T* a, magma_int_t lda, GABBRO_T* b,
                            magma_int_t ldb, magma_queue_t queue);
#if GABBRO_COMPLEX
GABBRO_T GABBRO_X(magma_, dotc)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, const GABBRO_T* y, magma_int_t incy,
                                magma_queue_t queue);
GABBRO_T GABBRO_X(magma_, dotu)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, const GABBRO_T* y, magma_int_t incy,
                                magma_queue_t queue);
void GABBRO_XR(magma_, scal)(magma_int_t n, GABBRO_R alpha, GABBRO_T* x, magma_int_t incx, magma_queue_t queue);
void GABBRO_XR(magma_, rot)(magma_int_t n, GABBRO_T* x, magma_int_t incx, GABBRO_T* y, magma_int_t incy, GABBRO_R c,
                            GABBRO_R s, magma_queue_t queue);
void GABBRO_X(magma_, gerc)(magma_int_t m, magma_int_t n, GABBRO_T alpha, const GABBRO_T* x, magma_int_t incx,
                            const GABBRO_T* y, magma_int_t incy, GABBRO_T* a, magma_int_t lda, magma_queue_t queue);
void GABBRO_X(magma_, geru)(magma_int_t m, magma_int_t n, GABBRO_T alpha, const GABBRO_T* x, magma_int_t incx,
                            const GABBRO_T* y, magma_int_t incy, GABBRO_T* a, magma_int_t lda, magma_queue_t queue);
void GABBRO_X(magma_, hemm)(magma_side_t side, magma_uplo_t uplo, magma_int_t m, magma_int_t n, GABBRO_T alpha,
                            const GABBRO_T* a, magma_int_t lda, const GABBRO_T* b, magma_int_t ldb, GABBRO_T beta,
                            GABBRO_T* c, magma_int_t ldc, magma_queue_t queue);
void GABBRO_X(magma_, herk)(magma_uplo_t uplo, magma_trans_t trans, magma_int_t n, magma_int_t k, GABBRO_R alpha,
                            const GABBRO_T* a, magma_int_t lda, GABBRO_R beta, GABBRO_T* c, magma_int_t ldc,
                            magma_queue_t queue);
void GABBRO_X(magma_, her2k)(magma_uplo_t uplo, magma_trans_t trans, magma_int_t n, magma_int_t k, GABBRO_T alpha,
                             const GABBRO_T* a, magma_int_t lda, const GABBRO_T* b, magma_int_t ldb, GABBRO_R beta,
                             GABBRO_T* c, magma_int_t ldc, magma_queue_t queue);
#else
GABBRO_T GABBRO_X(magma_, dot)(magma_int_t n, const GABBRO_T* x, magma_int_t incx, const GABBRO_T* y, magma_int_t incy,
                               magma_queue_t queue);
void GABBRO_X(magma_, ger)(magma_int_t m, magma_int_t n, GABBRO_T alpha, const GABBRO_T* x, magma_int_t incx,
                           const GABBRO_T* y, magma_int_t incy, GABBRO_T* a, magma_int_t lda, magma_queue_t queue);
#endif
void GABBRO_X(magmablas_, gemv)(magma_trans_t trans, magma_int_t m, magma_int_t n, GABBRO_T alpha, const GABBRO_T* a,
                                magma_int_t lda, const GABBRO_T* x, magma_int_t incx, GABBRO_T beta, GABBRO_T* y,
                                magma_int_t incy, magma_queue_t queue);
void GABBRO_X(magmablas_, gemm)(magma_trans_t trans_a, magma_trans_t trans_b, magma_int_t m, magma_int_t n,
                                magma_int_t k, GABBRO_T alpha, const GABBRO_T* a, magma_int_t lda, const GABBRO_T* b,
                                magma_int_t ldb, GABBRO_T beta, GABBRO_T* c, magma_int_t ldc, magma_queue_t queue);
void GABBRO_X(magmablas_, trsm)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag,
                                magma_int_t m, magma_int_t n, GABBRO_T alpha, const GABBRO_T* a, magma_int_t lda,
                                GABBRO_T* b, magma_int_t ldb, magma_queue_t queue);

void GABBRO_X(magmablas_, lacpy)(magma_uplo_t uplo, magma_int_t m, magma_int_t n, const GABBRO_T* a, magma_int_t lda,
                                 GABBRO_T* b, magma_int_t ldb, magma_queue_t queue);
void GABBRO_X(magmablas_, laset)(magma_uplo_t uplo, magma_int_t m, magma_int_t n, GABBRO_T off_diagonal,
                                 GABBRO_T on_diagonal, GABBRO_T* a, magma_int_t lda, magma_queue_t queue);
GABBRO_R GABBRO_X(magmablas_, lange)(magma_norm_t norm, magma_int_t m, magma_int_t n, const GABBRO_T* a,
                                     magma_int_t lda, GABBRO_R* work, magma_int_t lwork, magma_queue_t queue);
void GABBRO_X(magmablas_, transpose)(magma_int_t m, magma_int_t n, const GABBRO_T* a, magma_int_t lda, GABBRO_T* b,
                                     magma_int_t ldb, magma_queue_t queue);
void GABBRO_X(magmablas_, transpose_inplace)(magma_int_t n, GABBRO_T* a, magma_int_t lda, magma_queue_t queue);
void GABBRO_X(magmablas_, laswp)(magma_int_t n, GABBRO_T* transposed_a, magma_int_t lda, magma_int_t k1, magma_int_t k2,
                                 const magma_int_t* ipiv, magma_int_t inci, magma_queue_t queue);
void GABBRO_X(magmablas_, laswpx)(magma_int_t n, GABBRO_T* a, magma_int_t row_step, magma_int_t col_step,
                                  magma_int_t k1, magma_int_t k2, const magma_int_t* ipiv, magma_int_t inci,
                                  magma_queue_t queue);
void GABBRO_X(magma_, print)(magma_int_t m, magma_int_t n, const GABBRO_T* a, magma_int_t lda);
void GABBRO_X(magma_, print_gpu)(magma_int_t m, magma_int_t n, const GABBRO_T* a, magma_int_t lda, magma_queue_t queue);
int GABBRO_X(magma_, _isnan)(GABBRO_T x);
int GABBRO_X(magma_, _isinf)(GABBRO_T x);
int GABBRO_X(magma_, _isnan_inf)(GABBRO_T x);
