// What the eigensolvers work on. They all seek the smallest values of a multiple of A whose norm is near 1; for the
// largest ones its factor is negative. Singular triplets are pairs with two sides: A v = value u and A^H u = value v.
#pragma once

#include <gabbro/sparse_eigen.h>

#include <array>
#include <functional>

#include "krylov/eigen/blocks.hpp"

namespace gabbro::impl::eigen {

// Y = factor op(A) X
using Multiply = std::function<void(Op op, double factor, const AnyView& x, const AnyView& y)>;

// Z = M R. It is empty for none.
using Precondition = std::function<void(const AnyView& r, const AnyView& z)>;

// The options are checked, and only extra_vectors is left at its default.
struct Request {
  gabbro_type type = 0;
  std::vector<Index> sides;  // The length of each side's vectors: A's columns, and for triplets its rows.
  Index count = 0;
  gabbro_sparse_eigh_options options{};
  Multiply multiply;
};

// The values ascend, and each side has a column for each.
struct Pairs {
  std::vector<double> values;
  std::array<AnyMatrix, 2> sides;
  std::vector<double> residuals;  // Once they have been judged.

  [[nodiscard]] Index size() const { return std::ssize(values); }
};

class Problem : public Blocks {
 public:
  Problem(Queue& queue, Request request);

  [[nodiscard]] const gabbro_sparse_eigh_options& options() const { return request_.options; }
  [[nodiscard]] Index count() const { return request_.count; }
  [[nodiscard]] Index sides() const { return std::ssize(request_.sides); }
  [[nodiscard]] Index length(Index side) const { return request_.sides[side]; }
  [[nodiscard]] Index other(Index side) const { return sides() - 1 - side; }
  [[nodiscard]] Index order() const { return std::min(length(0), length(other(0))); }
  [[nodiscard]] Pairs make_pairs(std::vector<double> values) const;

  // Estimates the norm by a few steps of the power method, and chooses the factor. It comes before all else.
  void find_scale();
  [[nodiscard]] double factor() const { return factor_; }
  [[nodiscard]] double norm() const { return norm_; }
  void raise_norm(const Ritz& ritz);

  // From one side to the other.
  void apply(Index side, const AnyView& x, const AnyView& y);
  [[nodiscard]] Index products() const { return products_; }

  // As far as two random vectors show.
  [[nodiscard]] bool seems_hermitian();

  // The residual that the caller asked for, the one that rounding allows, and the larger of them.
  [[nodiscard]] double asked(double value) const;
  [[nodiscard]] double rounding() const { return 50 * epsilon() * norm_; }
  [[nodiscard]] double bound(double value) const { return std::max(asked(value), rounding()); }

  // Tells the monitor. From then on, interruption() is not 0 if the call must end.
  void count_iteration(double residual);
  [[nodiscard]] Index iterations() const { return iterations_; }
  [[nodiscard]] gabbro_outcome interruption() const { return interruption_; }

 private:
  Request request_;
  double factor_ = 1;
  double norm_ = 0;
  Index products_ = 0;
  Index iterations_ = 0;
  gabbro_outcome interruption_ = 0;
};

}  // namespace gabbro::impl::eigen
