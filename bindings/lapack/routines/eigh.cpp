// Eigenvalues of symmetric and Hermitian matrices. LAPACK's drivers differ in their methods, and share Gabbro's.
#include <gabbro/dense_cholesky.h>
#include <gabbro/eigh.h>

#include <limits>

#include "lapack/symbols.hpp"

namespace gabbro::lapack {
namespace {

struct Problem {
  char jobz, uplo;
  Index n;
  void* a;
  Index lda;
  void* w;
  Int* info;
  Index itype = 0;  // Of a generalized problem.
  void* b = nullptr;
  Index ldb = 0;

  [[nodiscard]] bool wants_vectors() const { return jobz == 'V'; }

  [[nodiscard]] Cost cost() const {
    const double operations = volume(n, n, n) * ((wants_vectors() ? 4 : 2) + (itype > 0 ? 1 : 0));
    return {Work::spectral, operations, n * n * ((wants_vectors() ? 2 : 1) + (itype > 0 ? 3 : 0)), n};
  }
};

// Returns how many values there are.
Index decompose(Job& job, const Call& call, const Problem& p, gabbro_eigh_options options, void* z, Index ldz) {
  options.triangle = triangle_of(p.uplo);
  const Index room = options.range == GABBRO_RANGE_BY_POSITION ? options.count : p.n;
  const Matrix a = job.input(call.matrix(p.a, p.n, p.n, p.lda));
  const Matrix values = job.scratch(real_of(call.type()), room);
  const Matrix vectors = job.scratch(call.type(), p.n, p.wants_vectors() ? room : 0);
  const Matrix* const wanted = p.wants_vectors() ? &vectors : nullptr;
  auto report = sized<gabbro_eigen_report>();
  if (p.itype == 0) {
    job(gabbro_eigh, a, elements_of(values), wanted, &options, &report);
  } else {
    const Matrix host_b = call.matrix(p.b, p.n, p.n, p.ldb);
    const Matrix b = job.copy_of(host_b);
    job(gabbro_eigh_generalized, static_cast<gabbro_pencil_form>(p.itype), a, b, elements_of(values), wanted, &options,
        &report);
    Int minor = 0;
    job(gabbro_potrf, options.triangle, b, info_view(&minor));
    job.deliver(b, host_b, part_of(options.triangle));
    *p.info = minor > 0 ? static_cast<Int>(p.n + minor) : 0;
    if (minor > 0) return 0;
  }
  if (!job.converged(report)) {
    *p.info = 1;
    fill(call.reals(p.w, room), std::numeric_limits<double>::quiet_NaN());
    return 0;
  }
  job.deliver(top_rows(values, report.count), call.reals(p.w, report.count));
  if (p.wants_vectors()) job.deliver(left_columns(vectors, report.count), call.matrix(z, p.n, report.count, ldz));
  return report.count;
}

// The vectors take A's place. A generalized driver has one argument more before those, and two more behind.
void all_values(Call& call, const Problem& p, bool generalized, std::initializer_list<Workspace> workspaces) {
  const int shift = generalized ? 1 : 0;
  if (!call.proceeds(p.info,
                     {{1, !generalized || (p.itype >= 1 && p.itype <= 3)},
                      {1 + shift, is_in(p.jobz, "NV")},
                      {2 + shift, is_in(p.uplo, "UL")},
                      {3 + shift, p.n >= 0},
                      {5 + shift, fits(p.lda, p.n)},
                      {8, !generalized || fits(p.ldb, p.n)}},
                     workspaces)) {
    return;
  }
  if (p.n == 0) return;
  call.run(p.cost(), [&](Job& job) { decompose(job, call, p, sized<gabbro_eigh_options>(), p.a, p.lda); });
}

void by_iteration(Call& call, const Problem& p, bool generalized, void* work, Index lwork) {
  all_values(call, p, generalized,
             {{generalized ? 11 : 8, call.type(), work, lwork, (call.is_complex() ? 2 : 3) * p.n - 1}});
}

void by_division(Call& call, const Problem& p, bool generalized, void* work, Index lwork, void* rwork, Index lrwork,
                 void* iwork, Index liwork) {
  const int first = generalized ? 11 : 8;
  const Index n = p.n > 1 ? p.n : 0;
  const bool vectors = p.wants_vectors() && n > 0;
  const Index indices = vectors ? 3 + 5 * n : 1;
  if (call.is_complex()) {
    return all_values(call, p, generalized,
                      {{first, call.type(), work, lwork, vectors ? n * (2 + n) : n + 1},
                       {first + 2, real_of(call.type()), rwork, lrwork, vectors ? 1 + n * (5 + 2 * n) : n},
                       {first + 4, GABBRO_INT32, iwork, liwork, indices}});
  }
  all_values(call, p, generalized,
             {{first, call.type(), work, lwork, vectors ? 1 + n * (6 + 2 * n) : 2 * n + 1},
              {first + 2, GABBRO_INT32, iwork, liwork, indices}});
}

void syev(Call& call, char jobz, char uplo, Index n, void* a, Index lda, void* w, void* work, Index lwork, Int* info) {
  by_iteration(call, {jobz, uplo, n, a, lda, w, info}, false, work, lwork);
}

void heev(Call& call, char jobz, char uplo, Index n, void* a, Index lda, void* w, void* work, Index lwork,
          void* /*rwork*/, Int* info) {
  syev(call, jobz, uplo, n, a, lda, w, work, lwork, info);
}

void heevd(Call& call, char jobz, char uplo, Index n, void* a, Index lda, void* w, void* work, Index lwork, void* rwork,
           Index lrwork, void* iwork, Index liwork, Int* info) {
  by_division(call, {jobz, uplo, n, a, lda, w, info}, false, work, lwork, rwork, lrwork, iwork, liwork);
}

void syevd(Call& call, char jobz, char uplo, Index n, void* a, Index lda, void* w, void* work, Index lwork, void* iwork,
           Index liwork, Int* info) {
  heevd(call, jobz, uplo, n, a, lda, w, work, lwork, nullptr, 0, iwork, liwork, info);
}

void sygv(Call& call, Index itype, char jobz, char uplo, Index n, void* a, Index lda, void* b, Index ldb, void* w,
          void* work, Index lwork, Int* info) {
  by_iteration(call, {jobz, uplo, n, a, lda, w, info, itype, b, ldb}, true, work, lwork);
}

void hegv(Call& call, Index itype, char jobz, char uplo, Index n, void* a, Index lda, void* b, Index ldb, void* w,
          void* work, Index lwork, void* /*rwork*/, Int* info) {
  sygv(call, itype, jobz, uplo, n, a, lda, b, ldb, w, work, lwork, info);
}

void hegvd(Call& call, Index itype, char jobz, char uplo, Index n, void* a, Index lda, void* b, Index ldb, void* w,
           void* work, Index lwork, void* rwork, Index lrwork, void* iwork, Index liwork, Int* info) {
  by_division(call, {jobz, uplo, n, a, lda, w, info, itype, b, ldb}, true, work, lwork, rwork, lrwork, iwork, liwork);
}

void sygvd(Call& call, Index itype, char jobz, char uplo, Index n, void* a, Index lda, void* b, Index ldb, void* w,
           void* work, Index lwork, void* iwork, Index liwork, Int* info) {
  hegvd(call, itype, jobz, uplo, n, a, lda, b, ldb, w, work, lwork, nullptr, 0, iwork, liwork, info);
}

// The bounds of another kind of range are not read.
struct Selection {
  char range;
  const void *vl, *vu;
  const Int *il, *iu;
  Int* found;
  void* z;
  Index ldz;
  Int* supports;  // Of syevr.
  Int* failures;  // Of syevx.
};

void some_values(Call& call, const Problem& p, const Selection& s, std::initializer_list<Workspace> workspaces) {
  const Index n = p.n;
  const bool by_value = s.range == 'V';
  const double low = by_value ? read(real_of(call.type()), s.vl) : 0;
  const double high = by_value ? read(real_of(call.type()), s.vu) : 0;
  const Index first = s.range == 'I' ? *s.il : 1;
  const Index last = s.range == 'I' ? *s.iu : n;
  if (!call.proceeds(p.info,
                     {{1, is_in(p.jobz, "NV")},
                      {2, is_in(s.range, "AVI")},
                      {3, is_in(p.uplo, "UL")},
                      {4, n >= 0},
                      {6, fits(p.lda, n)},
                      {8, !by_value || n == 0 || high > low},
                      {9, first >= 1 && first <= std::max<Index>(n, 1)},
                      {10, last >= std::min(n, first) && last <= n},
                      {15, fits(s.ldz, p.wants_vectors() ? n : 1)}},
                     workspaces)) {
    return;
  }
  *s.found = 0;
  if (n == 0) return;
  call.run(p.cost(), [&](Job& job) {
    auto options = sized<gabbro_eigh_options>();
    if (by_value) options = {options.size, 0, GABBRO_RANGE_BY_VALUE, 0, 0, low, high};
    if (s.range == 'I') options = {options.size, 0, GABBRO_RANGE_BY_POSITION, first - 1, last - first + 1, 0, 0};
    const Index count = decompose(job, call, p, options, s.z, s.ldz);
    job.commit();
    *s.found = static_cast<Int>(count);
    for (Index j = 0; j < count && p.wants_vectors(); ++j) {
      if (s.failures != nullptr) s.failures[j] = 0;
      if (s.supports == nullptr || by_value || count < n) continue;
      s.supports[2 * j] = 1;
      s.supports[2 * j + 1] = static_cast<Int>(n);
    }
  });
}

void syevr(Call& call, char jobz, char range, char uplo, Index n, void* a, Index lda, const void* vl, const void* vu,
           const Int* il, const Int* iu, const void* /*abstol*/, Int* m, void* w, void* z, Index ldz, Int* isuppz,
           void* work, Index lwork, void* iwork, Index liwork, Int* info) {
  some_values(call, {jobz, uplo, n, a, lda, w, info}, {range, vl, vu, il, iu, m, z, ldz, isuppz, nullptr},
              {{18, call.type(), work, lwork, 26 * n}, {20, GABBRO_INT32, iwork, liwork, 10 * n}});
}

void heevr(Call& call, char jobz, char range, char uplo, Index n, void* a, Index lda, const void* vl, const void* vu,
           const Int* il, const Int* iu, const void* /*abstol*/, Int* m, void* w, void* z, Index ldz, Int* isuppz,
           void* work, Index lwork, void* rwork, Index lrwork, void* iwork, Index liwork, Int* info) {
  some_values(call, {jobz, uplo, n, a, lda, w, info}, {range, vl, vu, il, iu, m, z, ldz, isuppz, nullptr},
              {{18, call.type(), work, lwork, 2 * n},
               {20, real_of(call.type()), rwork, lrwork, 24 * n},
               {22, GABBRO_INT32, iwork, liwork, 10 * n}});
}

void syevx(Call& call, char jobz, char range, char uplo, Index n, void* a, Index lda, const void* vl, const void* vu,
           const Int* il, const Int* iu, const void* /*abstol*/, Int* m, void* w, void* z, Index ldz, void* work,
           Index lwork, void* /*iwork*/, Int* ifail, Int* info) {
  some_values(call, {jobz, uplo, n, a, lda, w, info}, {range, vl, vu, il, iu, m, z, ldz, nullptr, ifail},
              {{17, call.type(), work, lwork, n > 1 ? (call.is_complex() ? 2 : 8) * n : 1}});
}

void heevx(Call& call, char jobz, char range, char uplo, Index n, void* a, Index lda, const void* vl, const void* vu,
           const Int* il, const Int* iu, const void* abstol, Int* m, void* w, void* z, Index ldz, void* work,
           Index lwork, void* /*rwork*/, void* iwork, Int* ifail, Int* info) {
  syevx(call, jobz, range, uplo, n, a, lda, vl, vu, il, iu, abstol, m, w, z, ldz, work, lwork, iwork, ifail, info);
}

}  // namespace

GABBRO_REAL(syev, 9, syev)
GABBRO_COMPLEX(heev, 10, heev)
GABBRO_REAL(syevd, 11, syevd)
GABBRO_COMPLEX(heevd, 13, heevd)
GABBRO_REAL(syevr, 21, syevr)
GABBRO_COMPLEX(heevr, 23, heevr)
GABBRO_REAL(syevx, 20, syevx)
GABBRO_COMPLEX(heevx, 21, heevx)
GABBRO_REAL(sygv, 12, sygv)
GABBRO_COMPLEX(hegv, 13, hegv)
GABBRO_REAL(sygvd, 14, sygvd)
GABBRO_COMPLEX(hegvd, 16, hegvd)

}  // namespace gabbro::lapack
