// LU of general and of band matrices.
#include <gabbro/dense_band.h>
#include <gabbro/dense_lu.h>

#include "lapack/symbols.hpp"

namespace gabbro::lapack {
namespace {

struct Factors {
  Matrix lu;
  gabbro_vector_view pivots;
};

Factors factor(Job& job, const Matrix& a, Int* ipiv, Int* info) {
  const Matrix lu = job.copy_of(a);
  const Matrix pivots = job.scratch(GABBRO_INT32, std::min(a.rows, a.cols));
  job(gabbro_getrf, lu, elements_of(pivots), info_view(info));
  job.deliver(lu, a);
  job.deliver(pivots, integers(ipiv, pivots.rows));
  return {lu, elements_of(pivots)};
}

void solve(Job& job, gabbro_op op, const Factors& factors, const Matrix& b) {
  const Matrix x = job.copy_of(b);
  job(gabbro_getrs, op, factors.lu, factors.pivots, x);
  job.deliver(x, b);
}

Factors given_factors(Job& job, const Matrix& lu, const Int* ipiv) {
  return {job.input(lu), elements_of(job.input(integers(ipiv, lu.cols)))};
}

void getrf(Call& call, Index m, Index n, void* a, Index lda, Int* ipiv, Int* info) {
  if (!call.proceeds(info, {{1, m >= 0}, {2, n >= 0}, {4, fits(lda, m)}}) || m == 0 || n == 0) return;
  const Index k = std::min(m, n);
  call.run({Work::factorization, volume(m, n, k) - volume(k, k, k) / 3, 2 * m * n, k},
           [&](Job& job) { factor(job, call.matrix(a, m, n, lda), ipiv, info); });
}

void getrs(Call& call, char trans, Index n, Index nrhs, const void* a, Index lda, const Int* ipiv, void* b, Index ldb,
           Int* info) {
  if (!call.proceeds(info,
                     {{1, is_in(trans, "NTC")}, {2, n >= 0}, {3, nrhs >= 0}, {5, fits(lda, n)}, {8, fits(ldb, n)}})) {
    return;
  }
  if (n == 0 || nrhs == 0) return;
  call.run({Work::product, 2 * volume(n, n, nrhs), n * (n + 2 * nrhs), 2 * n}, [&](Job& job) {
    solve(job, call.op(trans), given_factors(job, call.matrix(a, n, n, lda), ipiv), call.matrix(b, n, nrhs, ldb));
  });
}

void gesv(Call& call, Index n, Index nrhs, void* a, Index lda, Int* ipiv, void* b, Index ldb, Int* info) {
  if (!call.proceeds(info, {{1, n >= 0}, {2, nrhs >= 0}, {4, fits(lda, n)}, {7, fits(ldb, n)}}) || n == 0) return;
  call.run({Work::factorization, 2 * volume(n, n, n / 3 + nrhs), 2 * n * (n + nrhs), n}, [&](Job& job) {
    const Factors factors = factor(job, call.matrix(a, n, n, lda), ipiv, info);
    if (*info == 0 && nrhs > 0) solve(job, GABBRO_OP_NONE, factors, call.matrix(b, n, nrhs, ldb));
  });
}

void getri(Call& call, Index n, void* a, Index lda, const Int* ipiv, void* work, Index lwork, Int* info) {
  if (!call.proceeds(info, {{1, n >= 0}, {3, fits(lda, n)}}, {{6, call.type(), work, lwork, n}}) || n == 0) return;
  call.run({Work::factorization, volume(n, n, n) * 4 / 3, 2 * n * n, n}, [&](Job& job) {
    const Matrix host = call.matrix(a, n, n, lda);
    *info = first_zero(diagonal_of(host));
    if (*info != 0) return;
    const Factors factors = given_factors(job, host, ipiv);
    const Matrix inverse = job.scratch_like(host);
    job(gabbro_getri, factors.lu, factors.pivots, inverse);
    job.deliver(inverse, host);
  });
}

struct Band {
  Index rows, cols, lower, upper;

  [[nodiscard]] Index height() const { return 2 * lower + upper + 1; }
  [[nodiscard]] gabbro_band_matrix_view in(const Matrix& storage) const { return {storage, rows, lower, upper}; }

  [[nodiscard]] Cost cost(bool factors, Index nrhs) const {
    const double operations = 2 * volume(cols, height(), nrhs) + (factors ? 2 * volume(cols, lower, lower + upper) : 0);
    return {Work::band, operations, cols * ((factors ? 2 : 1) * height() + 2 * nrhs), cols};
  }
};

Factors factor_band(Job& job, const Band& band, const Matrix& ab, Int* ipiv, Int* info) {
  const Matrix lu = job.copy_of(ab);
  const Matrix pivots = job.scratch(GABBRO_INT32, std::min(band.rows, band.cols));
  job(gabbro_gbtrf, band.in(lu), elements_of(pivots), info_view(info));
  job.deliver(lu, ab);
  job.deliver(pivots, integers(ipiv, pivots.rows));
  return {lu, elements_of(pivots)};
}

void solve_band(Job& job, gabbro_op op, const Band& band, const Factors& factors, const Matrix& b) {
  const Matrix x = job.copy_of(b);
  job(gabbro_gbtrs, op, band.in(factors.lu), factors.pivots, x);
  job.deliver(x, b);
}

void gbtrf(Call& call, Index m, Index n, Index kl, Index ku, void* ab, Index ldab, Int* ipiv, Int* info) {
  const Band band{m, n, kl, ku};
  if (!call.proceeds(info, {{1, m >= 0}, {2, n >= 0}, {3, kl >= 0}, {4, ku >= 0}, {6, ldab >= band.height()}})) return;
  if (m == 0 || n == 0) return;
  call.run(band.cost(true, 0),
           [&](Job& job) { factor_band(job, band, call.matrix(ab, band.height(), n, ldab), ipiv, info); });
}

void gbtrs(Call& call, char trans, Index n, Index kl, Index ku, Index nrhs, const void* ab, Index ldab, const Int* ipiv,
           void* b, Index ldb, Int* info) {
  const Band band{n, n, kl, ku};
  if (!call.proceeds(info, {{1, is_in(trans, "NTC")},
                            {2, n >= 0},
                            {3, kl >= 0},
                            {4, ku >= 0},
                            {5, nrhs >= 0},
                            {7, ldab >= band.height()},
                            {10, fits(ldb, n)}})) {
    return;
  }
  if (n == 0 || nrhs == 0) return;
  call.run(band.cost(false, nrhs), [&](Job& job) {
    const Factors factors = given_factors(job, call.matrix(ab, band.height(), n, ldab), ipiv);
    solve_band(job, call.op(trans), band, factors, call.matrix(b, n, nrhs, ldb));
  });
}

void gbsv(Call& call, Index n, Index kl, Index ku, Index nrhs, void* ab, Index ldab, Int* ipiv, void* b, Index ldb,
          Int* info) {
  const Band band{n, n, kl, ku};
  if (!call.proceeds(
          info,
          {{1, n >= 0}, {2, kl >= 0}, {3, ku >= 0}, {4, nrhs >= 0}, {6, ldab >= band.height()}, {9, fits(ldb, n)}})) {
    return;
  }
  if (n == 0) return;
  call.run(band.cost(true, nrhs), [&](Job& job) {
    const Factors factors = factor_band(job, band, call.matrix(ab, band.height(), n, ldab), ipiv, info);
    if (*info == 0 && nrhs > 0) solve_band(job, GABBRO_OP_NONE, band, factors, call.matrix(b, n, nrhs, ldb));
  });
}

}  // namespace

GABBRO_ALL(getrf, 6, getrf)
GABBRO_ALL(getrs, 9, getrs)
GABBRO_ALL(gesv, 8, gesv)
GABBRO_ALL(getri, 7, getri)
GABBRO_ALL(gbtrf, 8, gbtrf)
GABBRO_ALL(gbtrs, 11, gbtrs)
GABBRO_ALL(gbsv, 10, gbsv)

}  // namespace gabbro::lapack
