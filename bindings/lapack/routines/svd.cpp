// The singular value decomposition.
#include <gabbro/elementwise.h>
#include <gabbro/svd.h>

#include <limits>

#include "lapack/symbols.hpp"

namespace gabbro::lapack {
namespace {

// Each job is 'A' for all vectors, 'S' for the first min(m, n), 'O' for those in A's place, or 'N'.
struct Problem {
  char jobu, jobvt;
  Index m, n;
  void* a;
  Index lda;
  void *s, *u;
  Index ldu;
  void* vt;
  Index ldvt;
  Int* info;

  [[nodiscard]] Index count(char job, Index all) const {
    if (job == 'N') return 0;
    return job == 'A' ? all : std::min(m, n);
  }

  [[nodiscard]] bool u_fits() const { return fits(ldu, is_in(jobu, "AS") ? m : 1); }
  [[nodiscard]] bool vt_fits() const { return fits(ldvt, is_in(jobvt, "AS") ? count(jobvt, n) : 1); }
};

void decompose(Call& call, const Problem& p) {
  const Index k = std::min(p.m, p.n);
  if (k == 0) return;
  const Index lefts = p.count(p.jobu, p.m);
  const Index rights = p.count(p.jobvt, p.n);
  const Index vector_elements = p.m * lefts + p.n * rights;
  const double operations = 2 * volume(std::max(p.m, p.n) + 2 * k, k, k) + 3 * volume(vector_elements, k, 1);
  call.run({Work::spectral, operations, p.m * p.n + vector_elements, 2 * k}, [&](Job& job) {
    const Matrix a = call.matrix(p.a, p.m, p.n, p.lda);
    const Matrix values = job.scratch(real_of(call.type()), k);
    const Matrix u = job.scratch(call.type(), p.m, lefts);
    const Matrix v = job.scratch(call.type(), p.n, rights);
    auto report = sized<gabbro_eigen_report>();
    job(gabbro_svd, job.input(a), elements_of(values), lefts > 0 ? &u : nullptr, rights > 0 ? &v : nullptr, nullptr,
        &report);
    if (!job.converged(report)) {
      *p.info = 1;
      return fill(call.reals(p.s, k), std::numeric_limits<double>::quiet_NaN());
    }
    job.deliver(values, call.reals(p.s, k));
    if (lefts > 0) job.deliver(u, p.jobu == 'O' ? left_columns(a, k) : call.matrix(p.u, p.m, lefts, p.ldu));
    if (rights == 0) return;
    const Matrix vt = job.scratch(call.type(), rights, p.n);
    job(gabbro_transpose, GABBRO_OP_ADJOINT, v, vt);
    job.deliver(vt, p.jobvt == 'O' ? top_rows(a, k) : call.matrix(p.vt, rights, p.n, p.ldvt));
  });
}

// LAPACK's least workspace depends on the path that it takes. What any path accepts is accepted here.
void gesvd(Call& call, char jobu, char jobvt, Index m, Index n, void* a, Index lda, void* s, void* u, Index ldu,
           void* vt, Index ldvt, void* work, Index lwork, Int* info) {
  const Problem problem{jobu, jobvt, m, n, a, lda, s, u, ldu, vt, ldvt, info};
  const Index k = std::min(m, n);
  const bool complex = call.is_complex();
  if (call.proceeds(info,
                    {{1, is_in(jobu, "ASON")},
                     {2, is_in(jobvt, jobu == 'O' ? "ASN" : "ASON")},
                     {3, m >= 0},
                     {4, n >= 0},
                     {6, fits(lda, m)},
                     {9, problem.u_fits()},
                     {11, problem.vt_fits()}},
                    {{13, call.type(), work, lwork, (complex ? 3 : 5) * k, (complex ? 2 : 3) * k + std::max(m, n)}})) {
    decompose(call, problem);
  }
}

void complex_gesvd(Call& call, char jobu, char jobvt, Index m, Index n, void* a, Index lda, void* s, void* u, Index ldu,
                   void* vt, Index ldvt, void* work, Index lwork, void* /*rwork*/, Int* info) {
  gesvd(call, jobu, jobvt, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork, info);
}

void gesdd(Call& call, char jobz, Index m, Index n, void* a, Index lda, void* s, void* u, Index ldu, void* vt,
           Index ldvt, void* work, Index lwork, Int* /*iwork*/, Int* info) {
  Problem problem{jobz, jobz, m, n, a, lda, s, u, ldu, vt, ldvt, info};
  if (jobz == 'O') (m >= n ? problem.jobvt : problem.jobu) = 'A';
  const Index k = std::min(m, n);
  const Index square = jobz == 'N' ? 0 : k * k;
  const Index overwriting = jobz == 'O' ? square : 0;
  const Index least = call.is_complex() ? 3 * k : std::max(8 * k, 3 * square + 7 * k);
  const Index documented = least + square + overwriting + std::max(m, n) + 2 * k;
  if (call.proceeds(info,
                    {{1, is_in(jobz, "ASON")},
                     {2, m >= 0},
                     {3, n >= 0},
                     {5, fits(lda, m)},
                     {8, problem.u_fits()},
                     {10, problem.vt_fits()}},
                    {{12, call.type(), work, lwork, least, documented}})) {
    decompose(call, problem);
  }
}

void complex_gesdd(Call& call, char jobz, Index m, Index n, void* a, Index lda, void* s, void* u, Index ldu, void* vt,
                   Index ldvt, void* work, Index lwork, void* /*rwork*/, Int* iwork, Int* info) {
  gesdd(call, jobz, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork, iwork, info);
}

}  // namespace

GABBRO_REAL(gesvd, 14, gesvd)
GABBRO_COMPLEX(gesvd, 15, complex_gesvd)
GABBRO_REAL(gesdd, 14, gesdd)
GABBRO_COMPLEX(gesdd, 15, complex_gesdd)

}  // namespace gabbro::lapack
