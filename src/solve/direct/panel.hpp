// Some columns of B, and the true residuals by which an X is judged.
#pragma once

#include "solve/direct/factors.hpp"
#include "solve/limits.hpp"

namespace gabbro::impl::direct {

// What one column of X is worth. Norms are in the column's own scale.
struct Measure {
  double r_norm = 0;
  double size = 0;  // |A| |x| + |b|
  double residual = 0;
  double normal_residual = std::numeric_limits<double>::quiet_NaN();
  double backward_error = 0;
  bool converged = true;

  // What refinement brings down.
  [[nodiscard]] double merit() const { return normal_residual < residual ? normal_residual : residual; }
};

class Panel {
 public:
  struct Column {
    bool finite = true;
    int exponent = 0;  // b, x and r are scaled by this power of two.
    double b_norm = 0;
    double goal = 0;
    double unseen = 0;  // The most that the device may have flushed of b.
    Index solves = 0;
  };

  // B may have any strides, and lie on the host.
  Panel(Queue& queue, const ScaledMatrix& a, const AnyView& b, const Limits& limits);

  [[nodiscard]] Queue& queue() const { return queue_; }
  [[nodiscard]] const ScaledMatrix& a() const { return a_; }
  [[nodiscard]] Index width() const { return b_.cols; }
  [[nodiscard]] Column& column(Index j) { return columns_[j]; }
  [[nodiscard]] bool capped(Index j) const { return columns_[j].solves > limits_.max_iterations; }
  // Converged by the residual itself, and not only by the normal one.
  [[nodiscard]] bool meets_goal(Index j, const Measure& m) const { return m.converged && m.r_norm <= columns_[j].goal; }

  // The norm of x's elements, each times the length of its column of A, over that of b. It reads A.
  [[nodiscard]] double size_of_terms(Index j, const AnyView& x);

  // The scaled residuals of the X measured last.
  [[nodiscard]] const AnyView& r() const { return r_; }

  std::vector<Measure> measure_zero();

  // Only the wanted columns of the result, and of r(), mean anything.
  std::vector<Measure> measure(const AnyView& x, const std::vector<bool>& wanted);

 private:
  [[nodiscard]] std::vector<Weight> scales() const;
  double subtract_products(const AnyView& x);
  [[nodiscard]] std::vector<double> normal_residuals(const std::vector<double>& r_norms) const;
  [[nodiscard]] std::vector<Measure> judge(const std::vector<double>& x_norms, const std::vector<double>& doubts) const;

  Queue& queue_;
  const ScaledMatrix& a_;
  Limits limits_;
  AnyMatrix b_;
  AnyMatrix r_;
  std::vector<Column> columns_;
  double unseen_of_a_ = 0;
  std::vector<double> lengths_;  // Of A's columns, once they are needed.
};

}  // namespace gabbro::impl::direct
