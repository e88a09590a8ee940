// Eigenvalues of general matrices.
#include <gabbro/eig.h>

#include <limits>

#include "lapack/symbols.hpp"

namespace gabbro::lapack {
namespace {

// The caller's arrays. A side that is not wanted has no columns.
struct Results {
  Matrix values;
  Matrix imaginary_parts;  // Empty for a complex matrix.
  Matrix left, right;
};

void copy_part(const Matrix& from, Index j, Index part, const Matrix& to) {
  for (Index i = 0; i < to.rows && to.cols > 0; ++i) {
    write(to.type, element(to, i, j), read(from.type, element(from, i, j), part));
  }
}

// Gabbro's conjugate pairs start with the negative imaginary part, and LAPACK's with the positive. That value's vector
// has its real part, which the two share, in the pair's first column, and its imaginary part in the second.
void write_as_reals(const Matrix& values, const Matrix& left, const Matrix& right, const Results& to) {
  for (Index j = 0; j < values.rows; ++j) {
    const double imaginary = read(values.type, element(values, j), 1);
    write(to.values.type, element(to.values, j), read(values.type, element(values, j)));
    write(to.values.type, element(to.imaginary_parts, j), imaginary == 0 ? 0 : -imaginary);
    const Index part = imaginary > 0 ? 1 : 0;
    copy_part(left, j, part, to.left);
    copy_part(right, j, part, to.right);
  }
}

void decompose(Call& call, const Matrix& a, const Results& results, Int* info) {
  const Index n = a.rows;
  if (n == 0) return;
  const Index vectors = results.left.cols + results.right.cols;
  call.run({Work::nonsymmetric, 10 * volume(n, n, n + vectors), n * (2 * n + 4 * vectors), n}, [&](Job& job) {
    const gabbro_type type = complex_of(a.type);
    const Matrix values = job.scratch(type, n);
    const Matrix left = job.scratch(type, n, results.left.cols);
    const Matrix right = job.scratch(type, n, results.right.cols);
    auto report = sized<gabbro_eigen_report>();
    job(gabbro_eig, job.input(a), elements_of(values), right.cols > 0 ? &right : nullptr,
        left.cols > 0 ? &left : nullptr, nullptr, &report);
    if (!job.converged(report)) {
      *info = static_cast<Int>(n);  // Only the values behind this position have converged.
      fill(results.values, std::numeric_limits<double>::quiet_NaN());
      return fill(results.imaginary_parts, std::numeric_limits<double>::quiet_NaN());
    }
    if (call.is_complex()) {
      job.deliver(values, results.values);
      job.deliver(left, results.left);
      return job.deliver(right, results.right);
    }
    const std::array fetched{job.fetch(values), job.fetch(left), job.fetch(right)};
    job.commit();
    write_as_reals(fetched[0], fetched[1], fetched[2], results);
  });
}

// A real matrix's routine has one argument more before the vectors.
void geev(Call& call, char jobvl, char jobvr, Index n, const void* a, Index lda, void* wr, void* wi, void* vl,
          Index ldvl, void* vr, Index ldvr, void* work, Index lwork, Int* info) {
  const int shift = call.is_complex() ? 0 : 1;
  const Index lefts = jobvl == 'V' ? n : 0;
  const Index rights = jobvr == 'V' ? n : 0;
  const Index least = n * (2 + shift * (lefts + rights > 0 ? 2 : 1));
  if (!call.proceeds(info,
                     {{1, is_in(jobvl, "NV")},
                      {2, is_in(jobvr, "NV")},
                      {3, n >= 0},
                      {5, fits(lda, n)},
                      {8 + shift, fits(ldvl, lefts)},
                      {10 + shift, fits(ldvr, rights)}},
                     {{12 + shift, call.type(), work, lwork, least}})) {
    return;
  }
  decompose(call, call.matrix(a, n, n, lda),
            {call.column(wr, n), call.column(wi, n * shift), call.matrix(vl, n, lefts, ldvl),
             call.matrix(vr, n, rights, ldvr)},
            info);
}

void complex_geev(Call& call, char jobvl, char jobvr, Index n, const void* a, Index lda, void* w, void* vl, Index ldvl,
                  void* vr, Index ldvr, void* work, Index lwork, void* /*rwork*/, Int* info) {
  geev(call, jobvl, jobvr, n, a, lda, w, nullptr, vl, ldvl, vr, ldvr, work, lwork, info);
}

}  // namespace

GABBRO_REAL(geev, 14, geev)
GABBRO_COMPLEX(geev, 14, complex_geev)

}  // namespace gabbro::lapack
