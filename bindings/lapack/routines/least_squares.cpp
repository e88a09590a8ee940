// Least squares. LAPACK's drivers return their factors and residuals too, so they are made of Gabbro's steps, and not
// of gabbro_lstsq.
#include <gabbro/blas.h>
#include <gabbro/blas3.h>
#include <gabbro/dense_qr.h>
#include <gabbro/elementwise.h>
#include <gabbro/norm.h>
#include <gabbro/svd.h>

#include <cmath>
#include <limits>

#include "lapack/symbols.hpp"

namespace gabbro::lapack {
namespace {

void scale(Job& job, const Matrix& a, double factor) {
  if (factor != 1) job(gabbro_scal, Number(a.type, factor).view(), elements_of(a));
}

// A copy on the device whose largest element is safely inside the type's range.
struct Scaled {
  Matrix matrix;
  double factor = 1;
  bool is_zero = false;

  // Further rows are zero.
  Scaled(Job& job, const Matrix& host, Index rows)
      : matrix(rows > host.rows ? job.zeros(host.type, rows, host.cols) : job.scratch_like(host)) {
    job.upload(host, top_rows(matrix, host.rows));
    const Number norm(real_of(host.type), 0);
    job(gabbro_lange, GABBRO_NORM_LARGEST, matrix, norm.view());
    const double largest = norm.value();
    const double small = least_normal_of(host.type) / epsilon_of(host.type);
    is_zero = largest == 0;
    if (is_zero || !std::isfinite(largest)) return;
    // A power of two, so that scaling back is exact.
    if (largest < small) factor = std::ldexp(small, -std::ilogb(largest));
    if (largest > 1 / small) factor = std::ldexp(1 / small, -std::ilogb(largest) - 1);
    scale(job, matrix, factor);
  }
};

// B's first rows hold the solution of the scaled problem, and any others its residual.
void deliver_solution(Job& job, const Scaled& a, const Scaled& b, Index unknowns, const Matrix& host) {
  for (Index j = 0; j < host.cols && (a.factor != 1 || b.factor != 1); ++j) {
    scale(job, block(b.matrix, 0, j, unknowns, 1), a.factor / b.factor);
    scale(job, block(b.matrix, unknowns, j, host.rows - unknowns, 1), 1 / b.factor);
  }
  job.deliver(b.matrix, host);
}

void solve_by_reflectors(Job& job, gabbro_op op, const Matrix& host_a, const Matrix& host_b, Int* info) {
  const Index k = std::min(host_a.rows, host_a.cols);
  const bool tall = host_a.rows >= host_a.cols;
  const bool plain = op == GABBRO_OP_NONE;
  const Scaled a(job, host_a, host_a.rows);
  if (a.is_zero) return fill(host_b, 0);
  const Scaled b(job, top_rows(host_b, plain ? host_a.rows : host_a.cols), host_b.rows);

  const gabbro_vector_view tau = elements_of(job.scratch(host_a.type, k));
  job(tall ? gabbro_geqrf : gabbro_gelqf, a.matrix, tau);
  const Matrix diagonal = job.fetch(diagonal_of(a.matrix));
  job.deliver(a.matrix, host_a);
  job.wait();
  *info = first_zero(diagonal);
  if (*info != 0) return;

  const auto reflect = [&] {
    job(tall ? gabbro_apply_q : gabbro_apply_q_of_lq, GABBRO_LEFT, plain ? GABBRO_OP_ADJOINT : GABBRO_OP_NONE, a.matrix,
        tau, b.matrix);
  };
  const bool overdetermined = tall == plain;
  if (overdetermined) reflect();
  job(gabbro_trsm, GABBRO_LEFT, tall ? GABBRO_UPPER : GABBRO_LOWER, op, GABBRO_DIAGONAL_STORED,
      Number(host_a.type, 1).view(), block(a.matrix, 0, 0, k, k), top_rows(b.matrix, k));
  if (!overdetermined) reflect();
  deliver_solution(job, a, b, plain ? host_a.cols : host_a.rows, host_b);
}

void gels(Call& call, char trans, Index m, Index n, Index nrhs, void* a, Index lda, void* b, Index ldb, void* work,
          Index lwork, Int* info) {
  const Index k = std::min(m, n);
  const Index longer = std::max(m, n);
  if (!call.proceeds(info,
                     {{1, is_in(trans, call.is_complex() ? "NC" : "NT")},
                      {2, m >= 0},
                      {3, n >= 0},
                      {4, nrhs >= 0},
                      {6, fits(lda, m)},
                      {8, fits(ldb, longer)}},
                     {{10, call.type(), work, lwork, k + std::max(k, nrhs)}})) {
    return;
  }
  const Matrix sides = call.matrix(b, longer, nrhs, ldb);
  if (k == 0 || nrhs == 0) return fill(sides, 0);
  call.run({Work::factorization, 2 * volume(longer - k / 3, k, k + 2 * nrhs), 2 * longer * (k + nrhs), k},
           [&](Job& job) { solve_by_reflectors(job, call.op(trans), call.matrix(a, m, n, lda), sides, info); });
}

// The arguments of gelss and gelsd.
struct ShortestProblem {
  Index m, n, nrhs;
  void* a;
  Index lda;
  void* b;
  Index ldb;
  void* s;
  double threshold;  // Singular values up to this share of the largest count as zero.
  Int* rank;
  bool returns_vectors;
  Int* info;
};

// Of a tall A only R is decomposed, which leaves the residual in B's last rows.
Matrix square_or_wide(Job& job, const Matrix& a, const Matrix& b) {
  if (a.rows <= a.cols) return a;
  const gabbro_vector_view tau = elements_of(job.scratch(a.type, a.cols));
  job(gabbro_geqrf, a, tau);
  job(gabbro_apply_q, GABBRO_LEFT, GABBRO_OP_ADJOINT, a, tau, b);
  const Matrix r = job.zeros(a.type, a.cols, a.cols);
  job(gabbro_copy_triangle, GABBRO_UPPER, top_rows(a, a.cols), r);
  return r;
}

// A value that counts but may be rounding noise decides the solution, and LAPACK's noise may lie below the threshold.
// So that case is the next library's.
Index count_values(const Job& job, const Matrix& values, double threshold) {
  const auto value = [&](Index k) { return read(values.type, element(values, k)); };
  const double floor = std::max(threshold * value(0), least_normal_of(values.type));
  Index rank = 0;
  while (rank < values.rows && value(rank) > floor) ++rank;
  const double noise = 8 * std::sqrt(static_cast<double>(values.rows)) * epsilon_of(values.type) * value(0);
  if (rank > 0 && value(rank - 1) <= noise) job.prefer_next();
  return rank;
}

// X = V S^-1 U^H B, over the values that count, in B's place.
void apply_pseudo_inverse(Job& job, const Matrix& u, const Matrix& values, const Matrix& v, const Matrix& b) {
  const gabbro_type type = b.type;
  const Index rank = values.rows;
  const Number one(type, 1);
  const Number zero(type, 0);
  const Matrix divisors = job.staging(type, rank);
  for (Index k = 0; k < rank; ++k) write(type, element(divisors, k), read(values.type, element(values, k)));
  const Matrix s = job.zeros(type, rank, rank);
  job.upload(divisors, diagonal_of(s));
  const Matrix y = job.scratch(type, rank, b.cols);
  job(gabbro_gemm, GABBRO_OP_ADJOINT, GABBRO_OP_NONE, one.view(), left_columns(u, rank), top_rows(b, u.rows),
      zero.view(), y);
  job(gabbro_trsm, GABBRO_LEFT, GABBRO_UPPER, GABBRO_OP_NONE, GABBRO_DIAGONAL_STORED, one.view(), s, y);
  job(gabbro_gemm, GABBRO_OP_NONE, GABBRO_OP_NONE, one.view(), left_columns(v, rank), y, zero.view(),
      top_rows(b, v.rows));
}

void solve_by_svd(Job& job, const Call& call, const ShortestProblem& p) {
  const Index k = std::min(p.m, p.n);
  const Matrix host_a = call.matrix(p.a, p.m, p.n, p.lda);
  const Matrix host_b = call.matrix(p.b, std::max(p.m, p.n), p.nrhs, p.ldb);
  const Matrix host_s = call.reals(p.s, k);
  const auto answer_with = [&](double value) {
    fill(host_b, value);
    fill(host_s, value);
  };
  const Scaled a(job, host_a, p.m);
  if (a.is_zero) return answer_with(0);
  const Scaled b(job, top_rows(host_b, p.m), host_b.rows);

  const Matrix u = job.scratch(call.type(), k, k);
  const Matrix v = job.scratch(call.type(), p.n, k);
  const Matrix s = job.scratch_like(host_s);
  auto report = sized<gabbro_eigen_report>();
  job(gabbro_svd, square_or_wide(job, a.matrix, b.matrix), elements_of(s), &u, &v, nullptr, &report);
  if (!job.converged(report)) {
    *p.info = 1;
    return answer_with(std::numeric_limits<double>::quiet_NaN());
  }
  const Matrix values = job.fetch(s);
  job.wait();
  const Index rank = count_values(job, values, p.threshold);
  apply_pseudo_inverse(job, u, top_rows(values, rank), v, b.matrix);
  deliver_solution(job, a, b, p.n, host_b);
  if (p.returns_vectors) {
    const Matrix rows = job.scratch(call.type(), k, p.n);
    job(gabbro_transpose, GABBRO_OP_ADJOINT, v, rows);
    job.deliver(rows, top_rows(host_a, k));
  }
  job.commit();
  for (Index i = 0; i < k; ++i) write(s.type, element(host_s, i), read(s.type, element(values, i)) / a.factor);
  *p.rank = static_cast<Int>(rank);
}

bool shortest_proceeds(Call& call, const ShortestProblem& p, const Workspace& workspace) {
  return call.proceeds(
      p.info,
      {{1, p.m >= 0}, {2, p.n >= 0}, {3, p.nrhs >= 0}, {5, fits(p.lda, p.m)}, {7, fits(p.ldb, std::max(p.m, p.n))}},
      {workspace});
}

void shortest(Call& call, const ShortestProblem& p) {
  *p.rank = 0;
  const Index k = std::min(p.m, p.n);
  if (k == 0) return;
  const Index longer = std::max(p.m, p.n);
  call.run({Work::spectral, volume(longer + 5 * k, k, k + 2 * p.nrhs), longer * (k + 2 * p.nrhs), k},
           [&](Job& job) { solve_by_svd(job, call, p); });
}

void gelss(Call& call, Index m, Index n, Index nrhs, void* a, Index lda, void* b, Index ldb, void* s, const void* rcond,
           Int* rank, void* work, Index lwork, Int* info) {
  const double given = read(real_of(call.type()), rcond);
  const ShortestProblem problem{m,    n,    nrhs, a, lda, b, ldb, s, given < 0 ? epsilon_of(call.type()) : given,
                                rank, true, info};
  const Index k = std::min(m, n);
  const Index least = call.is_complex() ? 2 * k + std::max(k, nrhs) : 3 * k + std::max(2 * k, nrhs);
  const Index documented = (call.is_complex() ? 2 : 3) * k + std::max(m, n);
  if (shortest_proceeds(call, problem, {12, call.type(), work, lwork, k > 0 ? least : 1, documented}))
    shortest(call, problem);
}

void complex_gelss(Call& call, Index m, Index n, Index nrhs, void* a, Index lda, void* b, Index ldb, void* s,
                   const void* rcond, Int* rank, void* work, Index lwork, void* /*rwork*/, Int* info) {
  gelss(call, m, n, nrhs, a, lda, b, ldb, s, rcond, rank, work, lwork, info);
}

void complex_gelsd(Call& call, Index m, Index n, Index nrhs, void* a, Index lda, void* b, Index ldb, void* s,
                   const void* rcond, Int* rank, void* work, Index lwork, void* rwork, Int* iwork, Int* info) {
  const double given = read(real_of(call.type()), rcond);
  const double threshold = given > 0 && given < 1 ? given : epsilon_of(call.type()) / 2;
  const ShortestProblem problem{m, n, nrhs, a, lda, b, ldb, s, threshold, rank, false, info};

  // LAPACK divides down to this order, and the arrays are sized so that it could take the call over.
  constexpr Index leaf = 25;
  const Index k = std::max<Index>(std::min(m, n), 0);
  Index levels = 1;
  while (((leaf + 1) << levels) <= k) ++levels;
  const Index tree = k * (2 * leaf + 8 * levels) + (leaf + 1) * (leaf + 1);
  const Index least = k * ((call.is_complex() ? 2 : 12) + nrhs);
  const Index documented = least + std::max(m, n) + (call.is_complex() ? 0 : tree + nrhs);
  const bool proceeds = shortest_proceeds(call, problem, {12, call.type(), work, lwork, least, documented});
  if (call.is_invalid()) return;
  write_size(GABBRO_INT32, iwork, k * (3 * levels + 11));
  if (call.is_complex()) write_size(real_of(call.type()), rwork, 10 * k + tree + (3 * leaf + 2 + n) * nrhs + n);
  if (proceeds) shortest(call, problem);
}

void gelsd(Call& call, Index m, Index n, Index nrhs, void* a, Index lda, void* b, Index ldb, void* s, const void* rcond,
           Int* rank, void* work, Index lwork, Int* iwork, Int* info) {
  complex_gelsd(call, m, n, nrhs, a, lda, b, ldb, s, rcond, rank, work, lwork, nullptr, iwork, info);
}

}  // namespace

GABBRO_ALL(gels, 11, gels)
GABBRO_REAL(gelss, 13, gelss)
GABBRO_COMPLEX(gelss, 14, complex_gelss)
GABBRO_REAL(gelsd, 14, gelsd)
GABBRO_COMPLEX(gelsd, 15, complex_gelsd)

}  // namespace gabbro::lapack
