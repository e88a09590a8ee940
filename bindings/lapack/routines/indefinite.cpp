// Symmetric and Hermitian indefinite matrices.
//
// Gabbro's factors have the layout of sytrf_rk. That of sytrf differs in three ways: a column of L lacks the
// interchanges of later steps, D's element beside the diagonal lies in the triangle, and a block of order 2 names its
// one interchange twice. The host turns each into the other.
#include <gabbro/dense_ldlt.h>

#include <cstdlib>
#include <cstring>

#include "lapack/symbols.hpp"

namespace gabbro::lapack {
namespace {

struct Family {
  decltype(&gabbro_sytrf) factor;
  decltype(&gabbro_sytrs) solve;
  decltype(&gabbro_sytri) invert;
};

constexpr Family symmetric{gabbro_sytrf, gabbro_sytrs, gabbro_sytri};
constexpr Family hermitian{gabbro_hetrf, gabbro_hetrs, gabbro_hetri};

// Turning the factors from one layout into the other takes as long as sending their square so many times.
constexpr Index conversion = 6;

struct Factors {
  Matrix triangle, e, pivots;
};

// Factors on the host, indexed by the steps of the elimination, which for the upper triangle run backwards.
class Steps {
 public:
  Steps(char uplo, const Factors& factors) : upper_(uplo == 'U'), factors_(factors), order_(factors.triangle.rows) {}

  void to_lapack() const {
    exchange_rows(false);
    for (Index k = 0; k < order_; k += width(k)) {
      if (width(k) == 1) continue;
      std::memcpy(at(k + 1, k), e(k), bytes());
      pivot(k) = pivot(k + 1);
    }
  }

  void from_lapack() const {
    fill(factors_.e, 0);
    for (Index k = 0; k < order_; k += width(k)) {
      if (width(k) == 1) continue;
      std::swap_ranges(e(k), e(k) + bytes(), at(k + 1, k));
      pivot(k) = static_cast<Int>(-place(k) - 1);
    }
    exchange_rows(true);
  }

  // The position from 1 of the first block of order 1 that is zero, or 0.
  [[nodiscard]] Int first_singular() const {
    for (Index k = 0; k < order_; ++k) {
      if (pivot(k) > 0 && equals(factors_.triangle.type, at(k, k), 0)) return static_cast<Int>(place(k) + 1);
    }
    return 0;
  }

 private:
  [[nodiscard]] Index place(Index step) const { return upper_ ? order_ - 1 - step : step; }
  [[nodiscard]] std::size_t bytes() const { return static_cast<std::size_t>(bytes_of(factors_.triangle.type)); }
  [[nodiscard]] char* at(Index i, Index j) const { return element(factors_.triangle, place(i), place(j)); }
  [[nodiscard]] char* e(Index k) const { return element(factors_.e, place(k)); }
  [[nodiscard]] Int& pivot(Index k) const { return *reinterpret_cast<Int*>(element(factors_.pivots, place(k))); }
  [[nodiscard]] Index width(Index k) const { return pivot(k) < 0 && k + 1 < order_ ? 2 : 1; }

  // Makes or undoes the later steps' interchanges, a column at a time.
  void exchange_rows(bool forwards) const {
    for (Index first = 0; first < order_; first += width(first)) {
      const Index end = first + width(first);
      for (Index j = first; j < end; ++j) {
        for (Index count = 0; count < order_ - end; ++count) {
          const Index k = forwards ? end + count : order_ - 1 - count;
          const Index other = place(std::abs(Index{pivot(k)}) - 1);
          if (other > k && other < order_) std::swap_ranges(at(k, j), at(k, j) + bytes(), at(other, j));
        }
      }
    }
  }

  bool upper_;
  Factors factors_;
  Index order_;
};

Factors given_factors(Job& job, char uplo, const Matrix& a, const Int* ipiv) {
  const Factors host{job.staging(a.type, a.rows, a.cols), job.staging(a.type, a.rows),
                     job.staging(GABBRO_INT32, a.rows)};
  copy(a, host.triangle);
  copy(integers(ipiv, a.rows), host.pivots);
  Steps(uplo, host).from_lapack();
  return {job.input(host.triangle), job.input(host.e), job.input(host.pivots)};
}

void solve(Job& job, const Family& family, char uplo, const Factors& factors, const Matrix& b) {
  const Matrix x = job.copy_of(b);
  job(family.solve, triangle_of(uplo), GABBRO_OP_NONE, factors.triangle, elements_of(factors.e),
      elements_of(factors.pivots), x);
  job.deliver(x, b);
}

void factor_and_solve(Call& call, const Family& family, char uplo, const Matrix& a, Int* ipiv, const Matrix& b,
                      Int* info) {
  const Index n = a.rows;
  const Index elements = n * ((2 + conversion) * n + 2 * b.cols);
  call.run({Work::pivoting, 2 * volume(n, n, n / 6 + b.cols), elements, n}, [&](Job& job) {
    const Factors made{job.copy_of(a), job.scratch(a.type, n), job.scratch(GABBRO_INT32, n)};
    job(family.factor, triangle_of(uplo), made.triangle, elements_of(made.e), elements_of(made.pivots),
        info_view(info));
    if (*info == 0 && b.cols > 0) solve(job, family, uplo, made, b);
    job.deliver(made.triangle, a, part_of(triangle_of(uplo)));
    job.deliver(made.pivots, integers(ipiv, n));
    const Matrix e = job.fetch(made.e);
    job.commit();
    Steps(uplo, {a, e, integers(ipiv, n)}).to_lapack();
  });
}

void sytrf(Call& call, const Family* family, char uplo, Index n, void* a, Index lda, Int* ipiv, void* work, Index lwork,
           Int* info) {
  if (!call.proceeds(info, {{1, is_in(uplo, "UL")}, {2, n >= 0}, {4, fits(lda, n)}},
                     {{7, call.type(), work, lwork, 1, n}})) {
    return;
  }
  if (n > 0) factor_and_solve(call, *family, uplo, call.matrix(a, n, n, lda), ipiv, Matrix{}, info);
}

void sysv(Call& call, const Family* family, char uplo, Index n, Index nrhs, void* a, Index lda, Int* ipiv, void* b,
          Index ldb, void* work, Index lwork, Int* info) {
  if (!call.proceeds(info, {{1, is_in(uplo, "UL")}, {2, n >= 0}, {3, nrhs >= 0}, {5, fits(lda, n)}, {8, fits(ldb, n)}},
                     {{10, call.type(), work, lwork, 1, n}})) {
    return;
  }
  if (n > 0) factor_and_solve(call, *family, uplo, call.matrix(a, n, n, lda), ipiv, call.matrix(b, n, nrhs, ldb), info);
}

void sytrs(Call& call, const Family* family, char uplo, Index n, Index nrhs, const void* a, Index lda, const Int* ipiv,
           void* b, Index ldb, Int* info) {
  if (!call.proceeds(info,
                     {{1, is_in(uplo, "UL")}, {2, n >= 0}, {3, nrhs >= 0}, {5, fits(lda, n)}, {8, fits(ldb, n)}})) {
    return;
  }
  if (n == 0 || nrhs == 0) return;
  call.run({Work::factorization, 2 * volume(n, n, nrhs), n * ((1 + conversion) * n + 2 * nrhs), n}, [&](Job& job) {
    solve(job, *family, uplo, given_factors(job, uplo, call.matrix(a, n, n, lda), ipiv), call.matrix(b, n, nrhs, ldb));
  });
}

void sytri(Call& call, const Family* family, char uplo, Index n, void* a, Index lda, const Int* ipiv, void* /*work*/,
           Int* info) {
  if (!call.proceeds(info, {{1, is_in(uplo, "UL")}, {2, n >= 0}, {4, fits(lda, n)}}) || n == 0) return;
  call.run({Work::factorization, 2 * volume(n, n, n), (2 + conversion) * n * n, n}, [&](Job& job) {
    const Matrix host = call.matrix(a, n, n, lda);
    *info = Steps(uplo, {host, {}, integers(ipiv, n)}).first_singular();
    if (*info != 0) return;
    const Factors factors = given_factors(job, uplo, host, ipiv);
    const Matrix inverse = job.scratch_like(host);
    job(family->invert, triangle_of(uplo), factors.triangle, elements_of(factors.e), elements_of(factors.pivots),
        inverse);
    job.deliver(inverse, host, part_of(triangle_of(uplo)));
  });
}

}  // namespace

GABBRO_ALL(sytrf, 8, sytrf, &symmetric)
GABBRO_ALL(sytrs, 9, sytrs, &symmetric)
GABBRO_ALL(sysv, 11, sysv, &symmetric)
GABBRO_ALL(sytri, 7, sytri, &symmetric)
GABBRO_COMPLEX(hetrf, 8, sytrf, &hermitian)
GABBRO_COMPLEX(hetrs, 9, sytrs, &hermitian)
GABBRO_COMPLEX(hesv, 11, sysv, &hermitian)
GABBRO_COMPLEX(hetri, 7, sytri, &hermitian)

}  // namespace gabbro::lapack
