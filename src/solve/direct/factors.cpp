#include "solve/direct/factors.hpp"

#include <algorithm>
#include <cmath>

#include "dense/large/assisted.hpp"
#include "solve/direct/gmres.hpp"

namespace gabbro::impl::direct {

ScaledMatrix ScaledMatrix::transposed() const {
  ScaledMatrix other = *this;
  other.view_ = dense::transpose_of(view_);
  other.op_ = Op::transpose;
  return other;
}

AnyMatrix ScaledMatrix::copy(Queue& queue, gabbro_type type, bool transposed) {
  const AnyView from = transposed ? dense::transpose_of(view_) : view_;
  AnyMatrix to(queue, type, from.rows, from.cols);
  norm_ = copy_and_measure(queue, from, -2 * half_, to);
  const bool ordinary = norm_ > 0x1p-30 && norm_ < 0x1p30;
  if (known_ || ordinary) return to;

  const double largest = largest_element(queue, view_);
  finite_ = std::isfinite(largest);
  if (finite_ && largest > 0) {
    const int limit = dense::is_single(view_.type) ? 63 : 511;
    half_ = std::clamp(std::ilogb(largest) / 2, -limit, limit);
    norm_ = copy_and_measure(queue, from, -2 * half_, to);
  }
  known_ = true;
  return to;
}

Factors::Factors(Queue& queue, ScaledMatrix& a, gabbro_factor_kind kind, const gabbro_factor_options& options, bool low)
    : queue_(queue), low_(low) {
  const gabbro_type type = low ? dense::in_single(a.view().type) : a.view().type;
  // Out of core every orthogonal kind takes a wide matrix by rows.
  const bool by_rows =
      kind == GABBRO_FACTOR_LQ || (a.view().rows < a.view().cols && dense::large::assistant_of(queue) != nullptr);
  copy_ = a.copy(queue, type, by_rows);
  factors_ = dense::Factorization::of(queue, kind, by_rows ? dense::transpose_of(copy_) : AnyView(copy_), options,
                                      low ? Arithmetic::reduced : Arithmetic::full);
  if (!ok() && info().outcome != GABBRO_SINGULAR) return;
  if (low) hardest_ = {queue, type, copy_.rows, 1};
  // Each round costs two solves, which low-precision factors are too rough to repay.
  condition_ = 1 / (low ? factors_->rcond(1, &hardest_) : factors_->rcond());
  singular_ = truncated() || condition_ * a.eps() > 1;
}

gabbro_method Factors::method() const {
  if (dense::is_orthogonal(info().kind)) return GABBRO_METHOD_QR;
  if (info().kind == GABBRO_FACTOR_LU) return GABBRO_METHOD_LU;
  return info().kind == GABBRO_FACTOR_CHOLESKY ? GABBRO_METHOD_CHOLESKY : GABBRO_METHOD_LDLT;
}

Index Factors::rank() const {
  return info().rank < 0 && ok() && !singular_ ? std::min(info().rows, info().cols) : info().rank;
}

// The factors of a singular matrix look regular after so much rounding, and refinement converges on any b in its range.
// The probe lies mostly outside that range. It also shows how much the factors understate A's inverse.
bool Factors::vouch(const ScaledMatrix& a) {
  const double doubtful = std::pow(a.eps(), -2.0 / 3);
  if (!ok() || !(condition_ < doubtful)) return false;
  if (copy_.rows == 0) return true;
  const AnyMatrix probe(queue_, a.view().type, copy_.rows, 1);
  const double length = column_norms(queue_, hardest_).front();
  weigh_columns(queue_, hardest_, {.factor = 1 / length, .exponent = a.half()}, probe);
  const Correction solved = gmres(queue_, a, *this, probe, std::ldexp(1.0, a.half()), 1e-3, gmres_budget(a) / 2, {});
  condition_ *= std::max(1.0, solved.magnification);
  return solved.reached && condition_ < doubtful;
}

void Factors::apply(Op op, const AnyView& r, std::span<const Weight> going_in, const AnyView& x,
                    std::span<const Weight> coming_out) const {
  const AnyMatrix given(queue_, copy_.type, r.rows, r.cols);
  const AnyMatrix room(queue_, copy_.type, r.rows == x.rows ? 0 : x.rows, x.cols);
  const AnyView solution = r.rows == x.rows ? given : room;
  weigh_columns(queue_, r, going_in, given);
  factors_->solve(op, given, solution);
  weigh_columns(queue_, solution, coming_out, x);
}

}  // namespace gabbro::impl::direct
