// QR and least squares.
#include <gabbro/blas3.h>
#include <gabbro/dense_qr.h>

#include "magma/dense.hpp"

namespace gabbro::magma {
namespace {

// For a complex matrix the plain transpose is none of these routines' options.
bool is_orthogonal_op(magma_trans_t trans, gabbro_type type) {
  return is_op(trans) && (trans != MagmaTrans || !is_complex(type));
}

// Solves op(A) X = B from A's QR factors, or from its LQ factors if it is wide. B has max(rows, cols) rows.
void solve_with_factors(Call& on, bool plain, const Matrix& a, const Vector& tau, const Matrix& b) {
  on.info = first_zero(on, a);
  if (on.info != 0) return;
  const bool tall = a.rows >= a.cols;
  const Index k = tau.size;
  const gabbro_op of_q = plain ? GABBRO_OP_ADJOINT : GABBRO_OP_NONE;
  const auto apply_q = [&] { check((tall ? gabbro_apply_q : gabbro_apply_q_of_lq)(on, GABBRO_LEFT, of_q, a, tau, b)); };
  const bool overdetermined = tall == plain;
  if (overdetermined) apply_q();
  check(gabbro_trsm(on, GABBRO_LEFT, tall ? GABBRO_UPPER : GABBRO_LOWER, plain ? GABBRO_OP_NONE : GABBRO_OP_ADJOINT,
                    GABBRO_DIAGONAL_STORED, constant(a.type, 1), block(a, 0, 0, k, k), first_rows(b, k)));
  if (overdetermined) return;
  on.fill(constant(a.type, 0), block(b, k, 0, b.rows - k, b.cols));
  apply_q();
}

}  // namespace

Int geqrf(const char* routine, Int m, Int n, Dense a, Array tau, Work work) {
  return run(routine, nullptr, [&](Call& on) {
    require({m >= 0, n >= 0, any, leads(a.ld, m), any, any, work.valid()});
    if (work.answer(std::max(m, n))) return;
    const Vector scales = on.temporary(tau.type, std::min(m, n));
    check(gabbro_geqrf(on, a.view(on, m, n), scales));
    on.copy(scales, host_vector(tau, scales.size));
  });
}

Int geqrs(const char* routine, Int m, Int n, Int nrhs, Dense a, Array tau, Dense b, Work work) {
  return run(routine, nullptr, [&](Call& on) {
    require(
        {m >= 0, n >= 0 && n <= m, nrhs >= 0, any, leads(a.ld, m), any, any, any, leads(b.ld, m), any, work.valid()});
    if (work.answer(std::max(m, nrhs))) return;
    solve_with_factors(on, true, a.view(on, m, n), on.stage(host_vector(tau, n)), b.view(on, m, nrhs));
  });
}

Int gels(const char* routine, magma_trans_t trans, Int m, Int n, Int nrhs, Dense a, Dense b, Work work) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_orthogonal_op(trans, a.first.type), m >= 0, n >= 0, nrhs >= 0, any, leads(a.ld, m), any,
             leads(b.ld, std::max(m, n)), any, work.valid()});
    if (work.answer(std::max({m, n, nrhs}))) return;
    const Staged factors(on, a, m, n);
    const Staged x(on, b, std::max(m, n), nrhs);
    const Vector tau = on.temporary(factors.type, std::min(m, n));
    check((m >= n ? gabbro_geqrf : gabbro_gelqf)(on, factors, tau));
    solve_with_factors(on, trans == MagmaNoTrans, factors, tau, x);
    factors.store();
    x.store();
  });
}

Int ungqr(const char* routine, Int m, Int n, Int k, Dense a, Array tau) {
  return run(routine, nullptr, [&](Call& on) {
    require({m >= 0, n >= 0 && n <= m, k >= 0 && k <= n, any, leads(a.ld, m)});
    const Staged q(on, a, m, n);
    check(gabbro_form_q(on, on.clone(block(q, 0, 0, m, k)), on.stage(host_vector(tau, k)), q));
    q.store();
  });
}

Int unmqr(const char* routine, magma_side_t side, magma_trans_t trans, Int m, Int n, Int k, Dense a, Array tau, Dense c,
          Work work) {
  return run(routine, nullptr, [&](Call& on) {
    const Int order = side == MagmaLeft ? m : n;
    require({side == MagmaLeft || side == MagmaRight, is_orthogonal_op(trans, tau.type), m >= 0, n >= 0,
             k >= 0 && k <= order, any, leads(a.ld, order), any, any, leads(c.ld, m), any, work.valid()});
    if (work.answer(std::max(m, n))) return;
    const Staged product(on, c, m, n);
    check(gabbro_apply_q(on, from_side(side), op(trans), on.stage(a.view(on, order, k)), on.stage(host_vector(tau, k)),
                         product));
    product.store();
  });
}

}  // namespace gabbro::magma
