// Positive definite and triangular matrices.
#include <gabbro/blas.h>
#include <gabbro/blas3.h>
#include <gabbro/dense_cholesky.h>

#include "lapack/symbols.hpp"

namespace gabbro::lapack {
namespace {

Matrix factor(Job& job, gabbro_triangle triangle, const Matrix& a, Int* info) {
  const Matrix result = job.copy_of(a);
  job(gabbro_potrf, triangle, result, info_view(info));
  job.deliver(result, a, part_of(triangle));
  return result;
}

void solve(Job& job, gabbro_triangle triangle, const Matrix& factor, const Matrix& b) {
  const Matrix x = job.copy_of(b);
  job(gabbro_potrs, triangle, factor, x);
  job.deliver(x, b);
}

void potrf(Call& call, char uplo, Index n, void* a, Index lda, Int* info) {
  if (!call.proceeds(info, {{1, is_in(uplo, "UL")}, {2, n >= 0}, {4, fits(lda, n)}}) || n == 0) return;
  call.run({Work::factorization, volume(n, n, n) / 3, 2 * n * n, n / 4},
           [&](Job& job) { factor(job, triangle_of(uplo), call.matrix(a, n, n, lda), info); });
}

bool system_proceeds(Call& call, char uplo, Index n, Index nrhs, Index lda, Index ldb, Int* info) {
  return call.proceeds(info,
                       {{1, is_in(uplo, "UL")}, {2, n >= 0}, {3, nrhs >= 0}, {5, fits(lda, n)}, {7, fits(ldb, n)}});
}

void potrs(Call& call, char uplo, Index n, Index nrhs, const void* a, Index lda, void* b, Index ldb, Int* info) {
  if (!system_proceeds(call, uplo, n, nrhs, lda, ldb, info) || n == 0 || nrhs == 0) return;
  call.run({Work::product, 2 * volume(n, n, nrhs), n * (n + 2 * nrhs), 2 * n}, [&](Job& job) {
    solve(job, triangle_of(uplo), job.input(call.matrix(a, n, n, lda)), call.matrix(b, n, nrhs, ldb));
  });
}

void posv(Call& call, char uplo, Index n, Index nrhs, void* a, Index lda, void* b, Index ldb, Int* info) {
  if (!system_proceeds(call, uplo, n, nrhs, lda, ldb, info) || n == 0) return;
  call.run({Work::factorization, 2 * volume(n, n, n / 6 + nrhs), 2 * n * (n + nrhs), n / 4}, [&](Job& job) {
    const Matrix result = factor(job, triangle_of(uplo), call.matrix(a, n, n, lda), info);
    if (*info == 0 && nrhs > 0) solve(job, triangle_of(uplo), result, call.matrix(b, n, nrhs, ldb));
  });
}

void potri(Call& call, char uplo, Index n, void* a, Index lda, Int* info) {
  if (!call.proceeds(info, {{1, is_in(uplo, "UL")}, {2, n >= 0}, {4, fits(lda, n)}}) || n == 0) return;
  call.run({Work::factorization, volume(n, n, n) * 2 / 3, 2 * n * n, n / 4}, [&](Job& job) {
    const Matrix host = call.matrix(a, n, n, lda);
    *info = first_zero(diagonal_of(host));
    if (*info != 0) return;
    const Matrix inverse = job.scratch_like(host);
    job(gabbro_potri, triangle_of(uplo), job.input(host), inverse);
    job.deliver(inverse, host, part_of(triangle_of(uplo)));
  });
}

void trtri(Call& call, char uplo, char diag, Index n, void* a, Index lda, Int* info) {
  if (!call.proceeds(info, {{1, is_in(uplo, "UL")}, {2, is_in(diag, "UN")}, {3, n >= 0}, {5, fits(lda, n)}})) return;
  if (n == 0) return;
  call.run({Work::factorization, volume(n, n, n) / 3, 2 * n * n, n / 4}, [&](Job& job) {
    const Matrix host = call.matrix(a, n, n, lda);
    *info = diag == 'U' ? 0 : first_zero(diagonal_of(host));
    if (*info != 0) return;
    const Number one(call.type(), 1);
    const Matrix inverse = job.zeros(call.type(), n, n);
    job(gabbro_fill, one.view(), elements_of(diagonal_of(inverse)));
    job(gabbro_trsm, GABBRO_LEFT, triangle_of(uplo), GABBRO_OP_NONE, diagonal_kind(diag), one.view(), job.input(host),
        inverse);
    const Part off_diagonal = uplo == 'U' ? Part::strictly_upper : Part::strictly_lower;
    job.deliver(inverse, host, diag == 'U' ? off_diagonal : part_of(triangle_of(uplo)));
  });
}

void trtrs(Call& call, char uplo, char trans, char diag, Index n, Index nrhs, const void* a, Index lda, void* b,
           Index ldb, Int* info) {
  if (!call.proceeds(info, {{1, is_in(uplo, "UL")},
                            {2, is_in(trans, "NTC")},
                            {3, is_in(diag, "UN")},
                            {4, n >= 0},
                            {5, nrhs >= 0},
                            {7, fits(lda, n)},
                            {9, fits(ldb, n)}})) {
    return;
  }
  if (n == 0) return;
  call.run({Work::product, volume(n, n, nrhs), n * (n + 2 * nrhs), n}, [&](Job& job) {
    const Matrix triangle = call.matrix(a, n, n, lda);
    *info = diag == 'U' ? 0 : first_zero(diagonal_of(triangle));
    if (*info != 0 || nrhs == 0) return;
    const Matrix host = call.matrix(b, n, nrhs, ldb);
    const Matrix x = job.copy_of(host);
    job(gabbro_trsm, GABBRO_LEFT, triangle_of(uplo), call.op(trans), diagonal_kind(diag), Number(call.type(), 1).view(),
        job.input(triangle), x);
    job.deliver(x, host);
  });
}

}  // namespace

GABBRO_ALL(potrf, 5, potrf)
GABBRO_ALL(potrs, 8, potrs)
GABBRO_ALL(posv, 8, posv)
GABBRO_ALL(potri, 5, potri)
GABBRO_ALL(trtri, 6, trtri)
GABBRO_ALL(trtrs, 10, trtrs)

}  // namespace gabbro::lapack
