#include "krylov/eigen/problem.hpp"

#include <algorithm>
#include <cmath>

namespace gabbro::impl::eigen {

Problem::Problem(Queue& queue, Request request)
    : Blocks(queue, request.type, request.options.seed), request_(std::move(request)) {}

Pairs Problem::make_pairs(std::vector<double> values) const {
  Pairs pairs;
  pairs.values = std::move(values);
  for (Index side = 0; side < sides(); ++side) pairs.sides.at(side) = make(length(side), pairs.size());
  return pairs;
}

void Problem::find_scale() {
  AnyMatrix x = make(length(0), 1);
  AnyMatrix y = make(length(other(0)), 1);
  randomize(x);
  for (Index step = 0; step < 6; ++step) {
    balance(x);
    const double before = lengths(x)[0];
    if (before == 0) break;
    apply(step % sides(), x, y);
    norm_ = std::max(norm_, lengths(y)[0] / before);
    std::swap(x, y);
  }
  if (!std::isfinite(norm_)) throw Failure{GABBRO_NOT_FINITE};
  // A factor of 1 saves a function's products a pass.
  const int limit = dense::is_single(request_.type) ? 126 : 1022;
  const int exponent = norm_ > 0 ? std::clamp(std::ilogb(norm_), -limit, limit) : 0;
  factor_ = std::ldexp(options().which == GABBRO_WHICH_LARGEST ? -1.0 : 1.0, std::abs(exponent) > 10 ? -exponent : 0);
  norm_ *= std::abs(factor_);
}

void Problem::raise_norm(const Ritz& ritz) { norm_ = std::max({norm_, -ritz.values.front(), ritz.values.back()}); }

void Problem::apply(Index side, const AnyView& x, const AnyView& y) {
  products_ += x.cols;
  request_.multiply(side == 0 ? Op::none : Op::adjoint, factor_, x, y);
}

bool Problem::seems_hermitian() {
  const AnyMatrix x = make(order(), 2);
  const AnyMatrix y = make(order(), 2);
  randomize(x);
  balance(x);
  apply(0, x, y);
  const Small h = inner(x, y);
  return std::abs(h(0, 1) - std::conj(h(1, 0))) <= bound(norm_);
}

double Problem::asked(double value) const {
  return std::max(options().tolerance * std::abs(value), options().absolute_tolerance * std::abs(factor_));
}

void Problem::count_iteration(double residual) {
  if (++iterations_ >= options().max_iterations) interruption_ = GABBRO_NOT_CONVERGED;
  if (options().monitor != nullptr && options().monitor(options().user, iterations_, residual / std::abs(factor_)) != 0)
    interruption_ = GABBRO_CANCELLED;
}

}  // namespace gabbro::impl::eigen
