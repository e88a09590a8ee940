// QR, LQ, and their orthogonal factors.
#include <gabbro/dense_qr.h>

#include "lapack/symbols.hpp"

namespace gabbro::lapack {
namespace {

enum class Form : unsigned char { qr, lq };

// Of k reflectors on an m x n matrix, each of which spares one more row and column.
double reflector_operations(Index m, Index n, Index k) {
  return 4 * volume(m, n, k) - 2 * volume(m + n, k, k) + volume(k, k, k) * 4 / 3;
}

Matrix reflectors(const Call& call, Form form, const void* a, Index length, Index count, Index lda) {
  return form == Form::qr ? call.matrix(a, length, count, lda) : call.matrix(a, count, length, lda);
}

void geqrf(Call& call, Form form, Index m, Index n, void* a, Index lda, void* tau, void* work, Index lwork, Int* info) {
  const Index k = std::min(m, n);
  const Index across = form == Form::qr ? n : m;
  if (!call.proceeds(info, {{1, m >= 0}, {2, n >= 0}, {4, fits(lda, m)}},
                     {{7, call.type(), work, lwork, k > 0 ? across : 1, across}})) {
    return;
  }
  if (k == 0) return;
  call.run({Work::factorization, reflector_operations(m, n, k), 2 * m * n, k}, [&](Job& job) {
    const Matrix host = call.matrix(a, m, n, lda);
    const Matrix factors = job.copy_of(host);
    const Matrix scalars = job.scratch(call.type(), k);
    job(form == Form::qr ? gabbro_geqrf : gabbro_gelqf, factors, elements_of(scalars));
    job.deliver(factors, host);
    job.deliver(scalars, call.column(tau, k));
  });
}

void orgqr(Call& call, Form form, Index m, Index n, Index k, void* a, Index lda, const void* tau, void* work,
           Index lwork, Int* info) {
  const Index length = form == Form::qr ? m : n;
  const Index vectors = form == Form::qr ? n : m;
  if (!call.proceeds(
          info, {{1, m >= 0}, {2, vectors >= 0 && vectors <= length}, {3, k >= 0 && k <= vectors}, {5, fits(lda, m)}},
          {{8, call.type(), work, lwork, vectors}})) {
    return;
  }
  if (vectors == 0) return;
  call.run({Work::factorization, reflector_operations(m, n, k), length * (k + vectors), k / 4}, [&](Job& job) {
    const Matrix q = job.scratch(call.type(), m, n);
    job(form == Form::qr ? gabbro_form_q : gabbro_form_q_of_lq, job.input(reflectors(call, form, a, length, k, lda)),
        elements_of(job.input(call.column(tau, k))), q);
    job.deliver(q, call.matrix(a, m, n, lda));
  });
}

void ormqr(Call& call, Form form, char side, char trans, Index m, Index n, Index k, const void* a, Index lda,
           const void* tau, void* c, Index ldc, void* work, Index lwork, Int* info) {
  const Index order = side == 'L' ? m : n;
  const Index vectors = side == 'L' ? n : m;
  if (!call.proceeds(info,
                     {{1, is_in(side, "LR")},
                      {2, is_in(trans, call.is_complex() ? "NC" : "NT")},
                      {3, m >= 0},
                      {4, n >= 0},
                      {5, k >= 0 && k <= order},
                      {7, fits(lda, form == Form::qr ? order : k)},
                      {10, fits(ldc, m)}},
                     {{12, call.type(), work, lwork, vectors}})) {
    return;
  }
  if (m == 0 || n == 0 || k == 0) return;
  call.run({Work::factorization, 2 * volume(2 * order - k, vectors, k), order * k + 2 * m * n, k / 4}, [&](Job& job) {
    const Matrix host = call.matrix(c, m, n, ldc);
    const Matrix product = job.copy_of(host);
    job(form == Form::qr ? gabbro_apply_q : gabbro_apply_q_of_lq, side_of(side), call.op(trans),
        job.input(reflectors(call, form, a, order, k, lda)), elements_of(job.input(call.column(tau, k))), product);
    job.deliver(product, host);
  });
}

// The caller's columns with those that `jpvt` marks in front. Returns how many those are.
Index marked_first(const Int* jpvt, Index n, std::vector<Int>& order) {
  for (Int j = 0; j < n; ++j) {
    if (jpvt[j] != 0) order.push_back(j);
  }
  const auto marked = static_cast<Index>(order.size());
  for (Int j = 0; j < n; ++j) {
    if (jpvt[j] == 0) order.push_back(j);
  }
  return marked;
}

// Marked columns are factored without pivoting. What they leave of the others is pivoted, and the rows above follow.
void pivoted_qr(Job& job, const Matrix& a, Int* jpvt, const Matrix& tau) {
  const Index m = a.rows;
  const Index n = a.cols;
  std::vector<Int> order;
  const Index fixed = marked_first(jpvt, n, order);
  const Matrix arranged = fixed > 0 ? job.staging(a.type, m, n) : a;
  for (Index j = 0; j < n && fixed > 0; ++j) copy(block(a, 0, order[j], m, 1), block(arranged, 0, j, m, 1));

  const Matrix factors = job.copy_of(arranged);
  const Matrix scalars = job.scratch_like(tau);
  const Index done = std::min(fixed, m);
  if (done > 0) {
    const Matrix leading = left_columns(factors, done);
    job(gabbro_geqrf, leading, elements_of(scalars));
    job(gabbro_apply_q, GABBRO_LEFT, GABBRO_OP_ADJOINT, leading, elements_of(scalars),
        block(factors, 0, done, m, n - done));
  }
  const Index free = fixed < tau.rows ? n - fixed : 0;
  const Matrix choices = job.scratch(GABBRO_INT32, free);
  if (free > 0) {
    job(gabbro_geqp3, block(factors, fixed, fixed, m - fixed, free), elements_of(choices),
        elements_of(block(scalars, fixed, 0, tau.rows - fixed, 1)));
  }
  const Matrix result = job.fetch(factors);
  const Matrix chosen = job.fetch(choices);
  job.deliver(scalars, tau);
  job.commit();

  copy(result, a);
  for (Index j = 0; j < n; ++j) jpvt[j] = order[j] + 1;
  for (Index j = 0; j < free; ++j) {
    const Index source = fixed + static_cast<Index>(read(GABBRO_INT32, element(chosen, j))) - 1;
    jpvt[fixed + j] = order[source] + 1;
    copy(block(result, 0, source, fixed, 1), block(a, 0, fixed + j, fixed, 1));
  }
}

void geqp3(Call& call, Index m, Index n, void* a, Index lda, Int* jpvt, void* tau, void* work, Index lwork, Int* info) {
  const Index k = std::min(m, n);
  const Index least = (call.is_complex() ? n : 3 * n) + 1;
  if (!call.proceeds(info, {{1, m >= 0}, {2, n >= 0}, {4, fits(lda, m)}},
                     {{8, call.type(), work, lwork, k > 0 ? least : 1}})) {
    return;
  }
  if (n == 0) return;
  call.run({Work::pivoting, reflector_operations(m, n, k), 2 * m * n, k},
           [&](Job& job) { pivoted_qr(job, call.matrix(a, m, n, lda), jpvt, call.column(tau, k)); });
}

void complex_geqp3(Call& call, Index m, Index n, void* a, Index lda, Int* jpvt, void* tau, void* work, Index lwork,
                   void* /*rwork*/, Int* info) {
  geqp3(call, m, n, a, lda, jpvt, tau, work, lwork, info);
}

}  // namespace

GABBRO_ALL(geqrf, 8, geqrf, Form::qr)
GABBRO_ALL(gelqf, 8, geqrf, Form::lq)
GABBRO_REAL(geqp3, 9, geqp3)
GABBRO_COMPLEX(geqp3, 10, complex_geqp3)
GABBRO_REAL(orgqr, 9, orgqr, Form::qr)
GABBRO_REAL(orglq, 9, orgqr, Form::lq)
GABBRO_COMPLEX(ungqr, 9, orgqr, Form::qr)
GABBRO_COMPLEX(unglq, 9, orgqr, Form::lq)
GABBRO_REAL(ormqr, 13, ormqr, Form::qr)
GABBRO_REAL(ormlq, 13, ormqr, Form::lq)
GABBRO_COMPLEX(unmqr, 13, ormqr, Form::qr)
GABBRO_COMPLEX(unmlq, 13, ormqr, Form::lq)

}  // namespace gabbro::lapack
