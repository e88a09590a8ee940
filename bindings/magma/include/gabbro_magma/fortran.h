/* Fortran's BLAS and LAPACK in one precision. */

magma_int_t GABBRO_X(blasf77_i, amax)(const magma_int_t* n, const GABBRO_T* x, const magma_int_t* incx);
void GABBRO_X(blasf77_, axpy)(const magma_int_t* n, const GABBRO_T* alpha, const GABBRO_T* x, const magma_int_t* incx,
                              GABBRO_T* y, const magma_int_t* incy);
void GABBRO_X(blasf77_, copy)(const magma_int_t* n, const GABBRO_T* x, const magma_int_t* incx, GABBRO_T* y,
                              const magma_int_t* incy);
void GABBRO_X(blasf77_, scal)(const magma_int_t* n, const GABBRO_T* alpha, GABBRO_T* x, const magma_int_t* incx);
void GABBRO_X(blasf77_, swap)(const magma_int_t* n, GABBRO_T* x, const magma_int_t* incx, GABBRO_T* y,
                              const magma_int_t* incy);
void GABBRO_X(blasf77_, gemv)(const char* trans, const magma_int_t* m, const magma_int_t* n, const GABBRO_T* alpha,
                              const GABBRO_T* a, const magma_int_t* lda, const GABBRO_T* x, const magma_int_t* incx,
                              const GABBRO_T* beta, GABBRO_T* y, const magma_int_t* incy);
void GABBRO_HE(blasf77_, mv)(const char* uplo, const magma_int_t* n, const GABBRO_T* alpha, const GABBRO_T* a,
                             const magma_int_t* lda, const GABBRO_T* x, const magma_int_t* incx, const GABBRO_T* beta,
                             GABBRO_T* y, const magma_int_t* incy);
void GABBRO_X(blasf77_, trmv)(const char* uplo, const char* trans, const char* diag, const magma_int_t* n,
                              const GABBRO_T* a, const magma_int_t* lda, GABBRO_T* x, const magma_int_t* incx);
void GABBRO_X(blasf77_, trsv)(const char* uplo, const char* trans, const char* diag, const magma_int_t* n,
                              const GABBRO_T* a, const magma_int_t* lda, GABBRO_T* x, const magma_int_t* incx);
void GABBRO_X(blasf77_, gemm)(const char* trans_a, const char* trans_b, const magma_int_t* m, const magma_int_t* n,
                              const magma_int_t* k, const GABBRO_T* alpha, const GABBRO_T* a, const magma_int_t* lda,
                              const GABBRO_T* b, const magma_int_t* ldb, const GABBRO_T* beta, GABBRO_T* c,
                              const magma_int_t* ldc);
void GABBRO_X(blasf77_, symm)(const char* side, const char* uplo, const magma_int_t* m, const magma_int_t* n,
                              const GABBRO_T* alpha, const GABBRO_T* a, const magma_int_t* lda, const GABBRO_T* b,
                              const magma_int_t* ldb, const GABBRO_T* beta, GABBRO_T* c, const magma_int_t* ldc);
void GABBRO_X(blasf77_, syrk)(const char* uplo, const char* trans, const magma_int_t* n, const magma_int_t* k,
                              const GABBRO_T* alpha, const GABBRO_T* a, const magma_int_t* lda, const GABBRO_T* beta,
                              GABBRO_T* c, const magma_int_t* ldc);
void GABBRO_X(blasf77_, syr2k)(const char* uplo, const char* trans, const magma_int_t* n, const magma_int_t* k,
                               const GABBRO_T* alpha, const GABBRO_T* a, const magma_int_t* lda, const GABBRO_T* b,
                               const magma_int_t* ldb, const GABBRO_T* beta, GABBRO_T* c, const magma_int_t* ldc);
void GABBRO_X(blasf77_, trmm)(const char* side, const char* uplo, const char* trans, const char* diag,
                              const magma_int_t* m, const magma_int_t* n, const GABBRO_T* alpha, const GABBRO_T* a,
                              const magma_int_t* lda, GABBRO_T* b, const magma_int_t* ldb);
void GABBRO_X(blasf77_, trsm)(const char* side, const char* uplo, const char* trans, const char* diag,
                              const magma_int_t* m, const magma_int_t* n, const GABBRO_T* alpha, const GABBRO_T* a,
                              const magma_int_t* lda, GABBRO_T* b, const magma_int_t* ldb);
#if GABBRO_COMPLEX
void GABBRO_X(blasf77_, gerc)(const magma_int_t* m, const magma_int_t* n, const GABBRO_T* alpha, const GABBRO_T* x,
                              const magma_int_t* incx, const GABBRO_T* y, const magma_int_t* incy, GABBRO_T* a,
                              const magma_int_t* lda);
void GABBRO_X(blasf77_, geru)(const magma_int_t* m, const magma_int_t* n, const GABBRO_T* alpha, const GABBRO_T* x,
                              const magma_int_t* incx, const GABBRO_T* y, const magma_int_t* incy, GABBRO_T* a,
                              const magma_int_t* lda);
void GABBRO_X(blasf77_, hemm)(const char* side, const char* uplo, const magma_int_t* m, const magma_int_t* n,
                              const GABBRO_T* alpha, const GABBRO_T* a, const magma_int_t* lda, const GABBRO_T* b,
                              const magma_int_t* ldb, const GABBRO_T* beta, GABBRO_T* c, const magma_int_t* ldc);
void GABBRO_X(blasf77_, herk)(const char* uplo, const char* trans, const magma_int_t* n, const magma_int_t* k,
                              const GABBRO_R* alpha, const GABBRO_T* a, const magma_int_t* lda, const GABBRO_R* beta,
                              GABBRO_T* c, const magma_int_t* ldc);
void GABBRO_X(blasf77_, her2k)(const char* uplo, const char* trans, const magma_int_t* n, const magma_int_t* k,
                               const GABBRO_T* alpha, const GABBRO_T* a, const magma_int_t* lda, const GABBRO_T* b,
                               const magma_int_t* ldb, const GABBRO_R* beta, GABBRO_T* c, const magma_int_t* ldc);
void GABBRO_X(lapackf77_, heev)(const char* jobz, const char* uplo, const magma_int_t* n, GABBRO_T* a,
                                const magma_int_t* lda, GABBRO_R* w, GABBRO_T* work, const magma_int_t* lwork,
                                GABBRO_R* rwork, magma_int_t* info);
void GABBRO_X(lapackf77_, heevd)(const char* jobz, const char* uplo, const magma_int_t* n, GABBRO_T* a,
                                 const magma_int_t* lda, GABBRO_R* w, GABBRO_T* work, const magma_int_t* lwork,
                                 GABBRO_R* rwork, const magma_int_t* lrwork, magma_int_t* iwork,
                                 const magma_int_t* liwork, magma_int_t* info);
void GABBRO_X(lapackf77_, gesvd)(const char* jobu, const char* jobvt, const magma_int_t* m, const magma_int_t* n,
                                 GABBRO_T* a, const magma_int_t* lda, GABBRO_R* s, GABBRO_T* u, const magma_int_t* ldu,
                                 GABBRO_T* vt, const magma_int_t* ldvt, GABBRO_T* work, const magma_int_t* lwork,
                                 GABBRO_R* rwork, magma_int_t* info);
void GABBRO_X(lapackf77_, geev)(const char* jobvl, const char* jobvr, const magma_int_t* n, GABBRO_T* a,
                                const magma_int_t* lda, GABBRO_T* w, GABBRO_T* vl, const magma_int_t* ldvl,
                                GABBRO_T* vr, const magma_int_t* ldvr, GABBRO_T* work, const magma_int_t* lwork,
                                GABBRO_R* rwork, magma_int_t* info);
GABBRO_R GABBRO_X(lapackf77_, lanhe)(const char* norm, const char* uplo, const magma_int_t* n, const GABBRO_T* a,
                                     const magma_int_t* lda, GABBRO_R* work);
#else
void GABBRO_X(blasf77_, ger)(const magma_int_t* m, const magma_int_t* n, const GABBRO_T* alpha, const GABBRO_T* x,
                             const magma_int_t* incx, const GABBRO_T* y, const magma_int_t* incy, GABBRO_T* a,
                             const magma_int_t* lda);
void GABBRO_X(lapackf77_, syev)(const char* jobz, const char* uplo, const magma_int_t* n, GABBRO_T* a,
                                const magma_int_t* lda, GABBRO_T* w, GABBRO_T* work, const magma_int_t* lwork,
                                magma_int_t* info);
void GABBRO_X(lapackf77_, syevd)(const char* jobz, const char* uplo, const magma_int_t* n, GABBRO_T* a,
                                 const magma_int_t* lda, GABBRO_T* w, GABBRO_T* work, const magma_int_t* lwork,
                                 magma_int_t* iwork, const magma_int_t* liwork, magma_int_t* info);
void GABBRO_X(lapackf77_, gesvd)(const char* jobu, const char* jobvt, const magma_int_t* m, const magma_int_t* n,
                                 GABBRO_T* a, const magma_int_t* lda, GABBRO_T* s, GABBRO_T* u, const magma_int_t* ldu,
                                 GABBRO_T* vt, const magma_int_t* ldvt, GABBRO_T* work, const magma_int_t* lwork,
                                 magma_int_t* info);
void GABBRO_X(lapackf77_, geev)(const char* jobvl, const char* jobvr, const magma_int_t* n, GABBRO_T* a,
                                const magma_int_t* lda, GABBRO_T* wr, GABBRO_T* wi, GABBRO_T* vl,
                                const magma_int_t* ldvl, GABBRO_T* vr, const magma_int_t* ldvr, GABBRO_T* work,
                                const magma_int_t* lwork, magma_int_t* info);
GABBRO_R GABBRO_X(lapackf77_, lamch)(const char* which);
#endif
void GABBRO_X(lapackf77_, gesv)(const magma_int_t* n, const magma_int_t* nrhs, GABBRO_T* a, const magma_int_t* lda,
                                magma_int_t* ipiv, GABBRO_T* b, const magma_int_t* ldb, magma_int_t* info);
void GABBRO_X(lapackf77_, getrf)(const magma_int_t* m, const magma_int_t* n, GABBRO_T* a, const magma_int_t* lda,
                                 magma_int_t* ipiv, magma_int_t* info);
void GABBRO_X(lapackf77_, getrs)(const char* trans, const magma_int_t* n, const magma_int_t* nrhs, const GABBRO_T* a,
                                 const magma_int_t* lda, const magma_int_t* ipiv, GABBRO_T* b, const magma_int_t* ldb,
                                 magma_int_t* info);
void GABBRO_X(lapackf77_, getri)(const magma_int_t* n, GABBRO_T* a, const magma_int_t* lda, const magma_int_t* ipiv,
                                 GABBRO_T* work, const magma_int_t* lwork, magma_int_t* info);
void GABBRO_X(lapackf77_, posv)(const char* uplo, const magma_int_t* n, const magma_int_t* nrhs, GABBRO_T* a,
                                const magma_int_t* lda, GABBRO_T* b, const magma_int_t* ldb, magma_int_t* info);
void GABBRO_X(lapackf77_, potrf)(const char* uplo, const magma_int_t* n, GABBRO_T* a, const magma_int_t* lda,
                                 magma_int_t* info);
void GABBRO_X(lapackf77_, potrs)(const char* uplo, const magma_int_t* n, const magma_int_t* nrhs, const GABBRO_T* a,
                                 const magma_int_t* lda, GABBRO_T* b, const magma_int_t* ldb, magma_int_t* info);
void GABBRO_X(lapackf77_, potri)(const char* uplo, const magma_int_t* n, GABBRO_T* a, const magma_int_t* lda,
                                 magma_int_t* info);
void GABBRO_X(lapackf77_, trtri)(const char* uplo, const char* diag, const magma_int_t* n, GABBRO_T* a,
                                 const magma_int_t* lda, magma_int_t* info);
void GABBRO_HE(lapackf77_, sv)(const char* uplo, const magma_int_t* n, const magma_int_t* nrhs, GABBRO_T* a,
                               const magma_int_t* lda, magma_int_t* ipiv, GABBRO_T* b, const magma_int_t* ldb,
                               GABBRO_T* work, const magma_int_t* lwork, magma_int_t* info);
void GABBRO_HE(lapackf77_, trf)(const char* uplo, const magma_int_t* n, GABBRO_T* a, const magma_int_t* lda,
                                magma_int_t* ipiv, GABBRO_T* work, const magma_int_t* lwork, magma_int_t* info);
void GABBRO_HE(lapackf77_, trs)(const char* uplo, const magma_int_t* n, const magma_int_t* nrhs, const GABBRO_T* a,
                                const magma_int_t* lda, const magma_int_t* ipiv, GABBRO_T* b, const magma_int_t* ldb,
                                magma_int_t* info);
void GABBRO_X(lapackf77_, geqrf)(const magma_int_t* m, const magma_int_t* n, GABBRO_T* a, const magma_int_t* lda,
                                 GABBRO_T* tau, GABBRO_T* work, const magma_int_t* lwork, magma_int_t* info);
void GABBRO_X(lapackf77_, gelqf)(const magma_int_t* m, const magma_int_t* n, GABBRO_T* a, const magma_int_t* lda,
                                 GABBRO_T* tau, GABBRO_T* work, const magma_int_t* lwork, magma_int_t* info);
void GABBRO_X(lapackf77_, gels)(const char* trans, const magma_int_t* m, const magma_int_t* n, const magma_int_t* nrhs,
                                GABBRO_T* a, const magma_int_t* lda, GABBRO_T* b, const magma_int_t* ldb,
                                GABBRO_T* work, const magma_int_t* lwork, magma_int_t* info);
void GABBRO_UN(lapackf77_, gqr)(const magma_int_t* m, const magma_int_t* n, const magma_int_t* k, GABBRO_T* a,
                                const magma_int_t* lda, const GABBRO_T* tau, GABBRO_T* work, const magma_int_t* lwork,
                                magma_int_t* info);
void GABBRO_UN(lapackf77_, mqr)(const char* side, const char* trans, const magma_int_t* m, const magma_int_t* n,
                                const magma_int_t* k, const GABBRO_T* a, const magma_int_t* lda, const GABBRO_T* tau,
                                GABBRO_T* c, const magma_int_t* ldc, GABBRO_T* work, const magma_int_t* lwork,
                                magma_int_t* info);
void GABBRO_X(lapackf77_, lacpy)(const char* uplo, const magma_int_t* m, const magma_int_t* n, const GABBRO_T* a,
                                 const magma_int_t* lda, GABBRO_T* b, const magma_int_t* ldb);
void GABBRO_X(lapackf77_, laset)(const char* uplo, const magma_int_t* m, const magma_int_t* n, const GABBRO_T* alpha,
                                 const GABBRO_T* beta, GABBRO_T* a, const magma_int_t* lda);
void GABBRO_X(lapackf77_, laswp)(const magma_int_t* n, GABBRO_T* a, const magma_int_t* lda, const magma_int_t* k1,
                                 const magma_int_t* k2, const magma_int_t* ipiv, const magma_int_t* incx);
void GABBRO_X(lapackf77_, larnv)(const magma_int_t* idist, magma_int_t* iseed, const magma_int_t* n, GABBRO_T* x);
GABBRO_R GABBRO_X(lapackf77_, lange)(const char* norm, const magma_int_t* m, const magma_int_t* n, const GABBRO_T* a,
                                     const magma_int_t* lda, GABBRO_R* work);
GABBRO_R GABBRO_X(lapackf77_, lansy)(const char* norm, const char* uplo, const magma_int_t* n, const GABBRO_T* a,
                                     const magma_int_t* lda, GABBRO_R* work);
GABBRO_R GABBRO_X(lapackf77_, lantr)(const char* norm, const char* uplo, const char* diag, const magma_int_t* m,
                                     const magma_int_t* n, const GABBRO_T* a, const magma_int_t* lda, GABBRO_R* work);
