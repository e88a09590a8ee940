// LAPACK's routines in one precision.
// NOLINTBEGIN(misc-definitions-in-headers, readability-non-const-parameter): the signatures are MAGMA's

magma_int_t GABBRO_X(magma_, gesv)(magma_int_t n, magma_int_t nrhs, GABBRO_T* a, magma_int_t lda, magma_int_t* ipiv,
                                   GABBRO_T* b, magma_int_t ldb, magma_int_t* info) {
  return tell(info, gesv(__func__, n, nrhs, host(a, lda), ipiv, host(b, ldb)));
}

magma_int_t GABBRO_X(magma_, gesv_gpu)(magma_int_t n, magma_int_t nrhs, GABBRO_T* a, magma_int_t lda, magma_int_t* ipiv,
                                       GABBRO_T* b, magma_int_t ldb, magma_int_t* info) {
  return tell(info, gesv(__func__, n, nrhs, device(a, lda), ipiv, device(b, ldb)));
}

magma_int_t GABBRO_X(magma_, getrf)(magma_int_t m, magma_int_t n, GABBRO_T* a, magma_int_t lda, magma_int_t* ipiv,
                                    magma_int_t* info) {
  return tell(info, getrf(__func__, m, n, host(a, lda), ipiv));
}

magma_int_t GABBRO_X(magma_, getrf_gpu)(magma_int_t m, magma_int_t n, GABBRO_T* a, magma_int_t lda, magma_int_t* ipiv,
                                        magma_int_t* info) {
  return tell(info, getrf(__func__, m, n, device(a, lda), ipiv));
}

magma_int_t GABBRO_X(magma_, getrf_native)(magma_int_t m, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                           magma_int_t* ipiv, magma_int_t* info) {
  return tell(info, getrf(__func__, m, n, device(a, lda), ipiv));
}

magma_int_t GABBRO_X(magma_, getrs_gpu)(magma_trans_t trans, magma_int_t n, magma_int_t nrhs, GABBRO_T* a,
                                        magma_int_t lda, magma_int_t* ipiv, GABBRO_T* b, magma_int_t ldb,
                                        magma_int_t* info) {
  return tell(info, getrs(__func__, trans, n, nrhs, device(a, lda), ipiv, device(b, ldb)));
}

magma_int_t GABBRO_X(magma_, getri_gpu)(magma_int_t n, GABBRO_T* a, magma_int_t lda, magma_int_t* ipiv,
                                        GABBRO_T* /*work*/, magma_int_t /*lwork*/, magma_int_t* info) {
  return tell(info, getri(__func__, n, device(a, lda), ipiv));
}

magma_int_t GABBRO_X(magma_, gesv_nopiv_gpu)(magma_int_t n, magma_int_t nrhs, GABBRO_T* a, magma_int_t lda, GABBRO_T* b,
                                             magma_int_t ldb, magma_int_t* info) {
  return tell(info, gesv_nopiv(__func__, n, nrhs, device(a, lda), device(b, ldb)));
}

magma_int_t GABBRO_X(magma_, getrf_nopiv)(magma_int_t m, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                          magma_int_t* info) {
  return tell(info, getrf_nopiv(__func__, m, n, host(a, lda)));
}

magma_int_t GABBRO_X(magma_, getrf_nopiv_gpu)(magma_int_t m, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                              magma_int_t* info) {
  return tell(info, getrf_nopiv(__func__, m, n, device(a, lda)));
}

magma_int_t GABBRO_X(magma_, getrs_nopiv_gpu)(magma_trans_t trans, magma_int_t n, magma_int_t nrhs, GABBRO_T* a,
                                              magma_int_t lda, GABBRO_T* b, magma_int_t ldb, magma_int_t* info) {
  return tell(info, getrs_nopiv(__func__, trans, n, nrhs, device(a, lda), device(b, ldb)));
}

magma_int_t GABBRO_X(magma_, posv)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T* a, magma_int_t lda,
                                   GABBRO_T* b, magma_int_t ldb, magma_int_t* info) {
  return tell(info, posv(__func__, uplo, n, nrhs, host(a, lda), host(b, ldb)));
}

magma_int_t GABBRO_X(magma_, posv_gpu)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T* a, magma_int_t lda,
                                       GABBRO_T* b, magma_int_t ldb, magma_int_t* info) {
  return tell(info, posv(__func__, uplo, n, nrhs, device(a, lda), device(b, ldb)));
}

magma_int_t GABBRO_X(magma_, potrf)(magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda, magma_int_t* info) {
  return tell(info, potrf(__func__, uplo, n, host(a, lda)));
}

magma_int_t GABBRO_X(magma_, potrf_gpu)(magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                        magma_int_t* info) {
  return tell(info, potrf(__func__, uplo, n, device(a, lda)));
}

magma_int_t GABBRO_X(magma_, potrf_native)(magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                           magma_int_t* info) {
  return tell(info, potrf(__func__, uplo, n, device(a, lda)));
}

magma_int_t GABBRO_X(magma_, potrs_gpu)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T* a,
                                        magma_int_t lda, GABBRO_T* b, magma_int_t ldb, magma_int_t* info) {
  return tell(info, potrs(__func__, uplo, n, nrhs, device(a, lda), device(b, ldb)));
}

magma_int_t GABBRO_X(magma_, potri)(magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda, magma_int_t* info) {
  return tell(info, potri(__func__, uplo, n, host(a, lda)));
}

magma_int_t GABBRO_X(magma_, potri_gpu)(magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                        magma_int_t* info) {
  return tell(info, potri(__func__, uplo, n, device(a, lda)));
}

magma_int_t GABBRO_HE(magma_, sv)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T* a, magma_int_t lda,
                                  magma_int_t* ipiv, GABBRO_T* b, magma_int_t ldb, magma_int_t* info) {
  return tell(info, hesv(__func__, uplo, n, nrhs, host(a, lda), ipiv, host(b, ldb)));
}

magma_int_t GABBRO_HE(magma_, trf)(magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda, magma_int_t* ipiv,
                                   magma_int_t* info) {
  return tell(info, hetrf(__func__, uplo, n, host(a, lda), ipiv));
}

magma_int_t GABBRO_HE(magma_, trf_gpu)(magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                       magma_int_t* ipiv, magma_int_t* info) {
  return tell(info, hetrf(__func__, uplo, n, device(a, lda), ipiv));
}

magma_int_t GABBRO_HE(magma_, trs_gpu)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T* a, magma_int_t lda,
                                       magma_int_t* ipiv, GABBRO_T* b, magma_int_t ldb, magma_int_t* info,
                                       magma_queue_t queue) {
  return tell(info, hetrs(__func__, uplo, n, nrhs, device(a, lda), ipiv, device(b, ldb), queue));
}

magma_int_t GABBRO_HE(magma_, sv_nopiv_gpu)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T* a,
                                            magma_int_t lda, GABBRO_T* b, magma_int_t ldb, magma_int_t* info) {
  return tell(info, hesv_nopiv(__func__, Symmetry::hermitian, uplo, n, nrhs, device(a, lda), device(b, ldb)));
}

magma_int_t GABBRO_HE(magma_, trf_nopiv)(magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                         magma_int_t* info) {
  return tell(info, hetrf_nopiv(__func__, Symmetry::hermitian, uplo, n, host(a, lda)));
}

magma_int_t GABBRO_HE(magma_, trf_nopiv_gpu)(magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                             magma_int_t* info) {
  return tell(info, hetrf_nopiv(__func__, Symmetry::hermitian, uplo, n, device(a, lda)));
}

magma_int_t GABBRO_HE(magma_, trs_nopiv_gpu)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T* a,
                                             magma_int_t lda, GABBRO_T* b, magma_int_t ldb, magma_int_t* info) {
  return tell(info, hetrs_nopiv(__func__, Symmetry::hermitian, uplo, n, nrhs, device(a, lda), device(b, ldb)));
}

magma_int_t GABBRO_X(magmablas_, diinertia)(magma_int_t n, const GABBRO_T* a, magma_int_t lda, int* counts,
                                            magma_queue_t queue) {
  return diagonal_inertia(__func__, n, device(a, lda), counts, queue);
}

magma_int_t GABBRO_X(magma_, geqrf)(magma_int_t m, magma_int_t n, GABBRO_T* a, magma_int_t lda, GABBRO_T* tau,
                                    GABBRO_T* work, magma_int_t lwork, magma_int_t* info) {
  return tell(info, geqrf(__func__, m, n, host(a, lda), tau, {work, lwork}));
}

magma_int_t GABBRO_X(magma_, geqrf_gpu)(magma_int_t m, magma_int_t n, GABBRO_T* a, magma_int_t lda, GABBRO_T* tau,
                                        GABBRO_T* /*t*/, magma_int_t* info) {
  return tell(info, geqrf(__func__, m, n, device(a, lda), tau, {tau, 0}));
}

magma_int_t GABBRO_X(magma_, geqrf2_gpu)(magma_int_t m, magma_int_t n, GABBRO_T* a, magma_int_t lda, GABBRO_T* tau,
                                         magma_int_t* info) {
  return tell(info, geqrf(__func__, m, n, device(a, lda), tau, {tau, 0}));
}

magma_int_t GABBRO_X(magma_, geqrs_gpu)(magma_int_t m, magma_int_t n, magma_int_t nrhs, const GABBRO_T* a,
                                        magma_int_t lda, const GABBRO_T* tau, GABBRO_T* /*t*/, GABBRO_T* b,
                                        magma_int_t ldb, GABBRO_T* work, magma_int_t lwork, magma_int_t* info) {
  return tell(info, geqrs(__func__, m, n, nrhs, device(a, lda), tau, device(b, ldb), {work, lwork}));
}

magma_int_t GABBRO_X(magma_, gels)(magma_trans_t trans, magma_int_t m, magma_int_t n, magma_int_t nrhs, GABBRO_T* a,
                                   magma_int_t lda, GABBRO_T* b, magma_int_t ldb, GABBRO_T* work, magma_int_t lwork,
                                   magma_int_t* info) {
  return tell(info, gels(__func__, trans, m, n, nrhs, host(a, lda), host(b, ldb), {work, lwork}));
}

magma_int_t GABBRO_X(magma_, gels_gpu)(magma_trans_t trans, magma_int_t m, magma_int_t n, magma_int_t nrhs, GABBRO_T* a,
                                       magma_int_t lda, GABBRO_T* b, magma_int_t ldb, GABBRO_T* work, magma_int_t lwork,
                                       magma_int_t* info) {
  return tell(info, gels(__func__, trans, m, n, nrhs, device(a, lda), device(b, ldb), {work, lwork}));
}

magma_int_t GABBRO_UN(magma_, gqr)(magma_int_t m, magma_int_t n, magma_int_t k, GABBRO_T* a, magma_int_t lda,
                                   GABBRO_T* tau, GABBRO_T* /*t*/, magma_int_t /*nb*/, magma_int_t* info) {
  return tell(info, ungqr(__func__, m, n, k, host(a, lda), tau));
}

magma_int_t GABBRO_UN(magma_, gqr_gpu)(magma_int_t m, magma_int_t n, magma_int_t k, GABBRO_T* a, magma_int_t lda,
                                       GABBRO_T* tau, GABBRO_T* /*t*/, magma_int_t /*nb*/, magma_int_t* info) {
  return tell(info, ungqr(__func__, m, n, k, device(a, lda), tau));
}

magma_int_t GABBRO_UN(magma_, gqr2)(magma_int_t m, magma_int_t n, magma_int_t k, GABBRO_T* a, magma_int_t lda,
                                    GABBRO_T* tau, magma_int_t* info) {
  return tell(info, ungqr(__func__, m, n, k, host(a, lda), tau));
}

magma_int_t GABBRO_UN(magma_, mqr)(magma_side_t side, magma_trans_t trans, magma_int_t m, magma_int_t n, magma_int_t k,
                                   GABBRO_T* a, magma_int_t lda, GABBRO_T* tau, GABBRO_T* b, magma_int_t ldb,
                                   GABBRO_T* work, magma_int_t lwork, magma_int_t* info) {
  return tell(info, unmqr(__func__, side, trans, m, n, k, host(a, lda), tau, host(b, ldb), {work, lwork}));
}

magma_int_t GABBRO_UN(magma_, mqr_gpu)(magma_side_t side, magma_trans_t trans, magma_int_t m, magma_int_t n,
                                       magma_int_t k, const GABBRO_T* a, magma_int_t lda, const GABBRO_T* tau,
                                       GABBRO_T* b, magma_int_t ldb, GABBRO_T* work, magma_int_t lwork, GABBRO_T* /*t*/,
                                       magma_int_t /*nb*/, magma_int_t* info) {
  return tell(info, unmqr(__func__, side, trans, m, n, k, device(a, lda), tau, device(b, ldb), {work, lwork}));
}

magma_int_t GABBRO_X(magma_get_, potrf_nb)(magma_int_t /*n*/) { return block_size; }
magma_int_t GABBRO_X(magma_get_, getri_nb)(magma_int_t /*n*/) { return block_size; }
magma_int_t GABBRO_X(magma_get_, gehrd_nb)(magma_int_t /*n*/) { return block_size; }
magma_int_t GABBRO_HE(magma_get_, trf_nb)(magma_int_t /*n*/) { return block_size; }
magma_int_t GABBRO_HE(magma_get_, trd_nb)(magma_int_t /*n*/) { return block_size; }
magma_int_t GABBRO_X(magma_get_, getrf_nb)(magma_int_t /*m*/, magma_int_t /*n*/) { return block_size; }
magma_int_t GABBRO_X(magma_get_, geqrf_nb)(magma_int_t /*m*/, magma_int_t /*n*/) { return block_size; }
magma_int_t GABBRO_X(magma_get_, gebrd_nb)(magma_int_t /*m*/, magma_int_t /*n*/) { return block_size; }
magma_int_t GABBRO_X(magma_get_, gesvd_nb)(magma_int_t /*m*/, magma_int_t /*n*/) { return block_size; }

#if GABBRO_COMPLEX
magma_int_t GABBRO_X(magma_, sysv_nopiv_gpu)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T* a,
                                             magma_int_t lda, GABBRO_T* b, magma_int_t ldb, magma_int_t* info) {
  return tell(info, hesv_nopiv(__func__, Symmetry::symmetric, uplo, n, nrhs, device(a, lda), device(b, ldb)));
}

magma_int_t GABBRO_X(magma_, sytrf_nopiv_gpu)(magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                              magma_int_t* info) {
  return tell(info, hetrf_nopiv(__func__, Symmetry::symmetric, uplo, n, device(a, lda)));
}

magma_int_t GABBRO_X(magma_, sytrs_nopiv_gpu)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, GABBRO_T* a,
                                              magma_int_t lda, GABBRO_T* b, magma_int_t ldb, magma_int_t* info) {
  return tell(info, hetrs_nopiv(__func__, Symmetry::symmetric, uplo, n, nrhs, device(a, lda), device(b, ldb)));
}

magma_int_t GABBRO_X(magmablas_, heinertia)(magma_uplo_t uplo, magma_int_t n, const GABBRO_T* a, magma_int_t lda,
                                            magma_int_t* ipiv, int* counts, magma_queue_t queue) {
  return inertia(__func__, uplo, n, device(a, lda), ipiv, counts, queue);
}

magma_int_t GABBRO_HE(magma_, evd)(magma_vec_t jobz, magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                   GABBRO_R* w, GABBRO_T* work, magma_int_t lwork, GABBRO_R* rwork, magma_int_t lrwork,
                                   magma_int_t* iwork, magma_int_t liwork, magma_int_t* info) {
  return tell(info, heevd(__func__, jobz, uplo, n, host(a, lda), w, {work, lwork}, {{rwork, lrwork}, {iwork, liwork}}));
}

magma_int_t GABBRO_HE(magma_, evd_gpu)(magma_vec_t jobz, magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                       GABBRO_R* w, GABBRO_T* /*host_a*/, magma_int_t /*ld_host_a*/, GABBRO_T* work,
                                       magma_int_t lwork, GABBRO_R* rwork, magma_int_t lrwork, magma_int_t* iwork,
                                       magma_int_t liwork, magma_int_t* info) {
  return tell(info,
              heevd(__func__, jobz, uplo, n, device(a, lda), w, {work, lwork}, {{rwork, lrwork}, {iwork, liwork}}));
}

magma_int_t GABBRO_X(magma_, gesvd)(magma_vec_t jobu, magma_vec_t jobvt, magma_int_t m, magma_int_t n, GABBRO_T* a,
                                    magma_int_t lda, GABBRO_R* s, GABBRO_T* u, magma_int_t ldu, GABBRO_T* vt,
                                    magma_int_t ldvt, GABBRO_T* work, magma_int_t lwork, GABBRO_R* /*rwork*/,
                                    magma_int_t* info) {
  return tell(info, gesvd(__func__, jobu, jobvt, m, n, host(a, lda), s, host(u, ldu), host(vt, ldvt), {work, lwork}));
}

magma_int_t GABBRO_X(magma_, gesdd)(magma_vec_t jobz, magma_int_t m, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                    GABBRO_R* s, GABBRO_T* u, magma_int_t ldu, GABBRO_T* vt, magma_int_t ldvt,
                                    GABBRO_T* work, magma_int_t lwork, GABBRO_R* /*rwork*/, magma_int_t* /*iwork*/,
                                    magma_int_t* info) {
  return tell(info, gesdd(__func__, jobz, m, n, host(a, lda), s, host(u, ldu), host(vt, ldvt), {work, lwork}));
}

magma_int_t GABBRO_X(magma_, geev)(magma_vec_t jobvl, magma_vec_t jobvr, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                   GABBRO_T* w, GABBRO_T* vl, magma_int_t ldvl, GABBRO_T* vr, magma_int_t ldvr,
                                   GABBRO_T* work, magma_int_t lwork, GABBRO_R* /*rwork*/, magma_int_t* info) {
  return tell(info,
              geev(__func__, jobvl, jobvr, n, host(a, lda), w, nullptr, host(vl, ldvl), host(vr, ldvr), {work, lwork}));
}

#else
magma_int_t GABBRO_X(magmablas_, siinertia)(magma_uplo_t uplo, magma_int_t n, const GABBRO_T* a, magma_int_t lda,
                                            magma_int_t* ipiv, int* counts, magma_queue_t queue) {
  return inertia(__func__, uplo, n, device(a, lda), ipiv, counts, queue);
}

magma_int_t GABBRO_HE(magma_, evd)(magma_vec_t jobz, magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                   GABBRO_R* w, GABBRO_T* work, magma_int_t lwork, magma_int_t* iwork,
                                   magma_int_t liwork, magma_int_t* info) {
  return tell(info, heevd(__func__, jobz, uplo, n, host(a, lda), w, {work, lwork}, {{iwork, liwork}}));
}

magma_int_t GABBRO_HE(magma_, evd_gpu)(magma_vec_t jobz, magma_uplo_t uplo, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                       GABBRO_R* w, GABBRO_T* /*host_a*/, magma_int_t /*ld_host_a*/, GABBRO_T* work,
                                       magma_int_t lwork, magma_int_t* iwork, magma_int_t liwork, magma_int_t* info) {
  return tell(info, heevd(__func__, jobz, uplo, n, device(a, lda), w, {work, lwork}, {{iwork, liwork}}));
}

magma_int_t GABBRO_X(magma_, gesvd)(magma_vec_t jobu, magma_vec_t jobvt, magma_int_t m, magma_int_t n, GABBRO_T* a,
                                    magma_int_t lda, GABBRO_R* s, GABBRO_T* u, magma_int_t ldu, GABBRO_T* vt,
                                    magma_int_t ldvt, GABBRO_T* work, magma_int_t lwork, magma_int_t* info) {
  return tell(info, gesvd(__func__, jobu, jobvt, m, n, host(a, lda), s, host(u, ldu), host(vt, ldvt), {work, lwork}));
}

magma_int_t GABBRO_X(magma_, gesdd)(magma_vec_t jobz, magma_int_t m, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                    GABBRO_R* s, GABBRO_T* u, magma_int_t ldu, GABBRO_T* vt, magma_int_t ldvt,
                                    GABBRO_T* work, magma_int_t lwork, magma_int_t* /*iwork*/, magma_int_t* info) {
  return tell(info, gesdd(__func__, jobz, m, n, host(a, lda), s, host(u, ldu), host(vt, ldvt), {work, lwork}));
}

magma_int_t GABBRO_X(magma_, geev)(magma_vec_t jobvl, magma_vec_t jobvr, magma_int_t n, GABBRO_T* a, magma_int_t lda,
                                   GABBRO_T* wr, GABBRO_T* wi, GABBRO_T* vl, magma_int_t ldvl, GABBRO_T* vr,
                                   magma_int_t ldvr, GABBRO_T* work, magma_int_t lwork, magma_int_t* info) {
  return tell(info,
              geev(__func__, jobvl, jobvr, n, host(a, lda), wr, wi, host(vl, ldvl), host(vr, ldvr), {work, lwork}));
}

#endif

// NOLINTEND(misc-definitions-in-headers, readability-non-const-parameter)
