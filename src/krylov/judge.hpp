// Measures an iterate by its true residual, and says whether that meets the tolerance as solve.h defines it.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/operator.hpp"

namespace gabbro::impl {

// A power of two near 1 / norm, whose inverse is a normal number too.
template <class R>
R scale_for(double norm) {
  constexpr int limit = std::numeric_limits<R>::max_exponent - 3;
  return std::ldexp(R{1}, -std::clamp(std::ilogb(norm), -limit, limit));
}

class Partition;

struct Measures {
  double norm = 0;
  double normal = std::numeric_limits<double>::quiet_NaN();  // |A^H r| / (|A| |r|), for a rectangular A.
};

// Every call that takes a vector waits for the device.
template <class T>
class Judge {
 public:
  Judge(Queue& queue, const Operator<T>& a, const Partition* partition) : queue_(queue), a_(a), partition_(partition) {}

  // With an `a_norm` of 0, a rectangular A gets an underestimate of its Frobenius norm.
  void begin(Pointer<const T> b, double tolerance, double absolute_tolerance, double a_norm);

  // Leaves the residual in r, except for a null iterate, which is zero.
  Measures measure(Pointer<const T> iterate, Pointer<T> r);
  double norm(VectorView<const T> vector);

  [[nodiscard]] bool solved(const Measures& now) const;
  // Enough for least squares that can gain no more (margins.hpp).
  [[nodiscard]] bool passable(const Measures& now) const { return now.normal <= normal_limit_; }
  [[nodiscard]] bool improves(const Measures& now, const Measures& best) const;

  [[nodiscard]] double relative(double norm) const { return b_norm_ == 0 ? 0 : norm / b_norm_; }
  [[nodiscard]] double b_norm() const { return b_norm_; }
  [[nodiscard]] double goal() const { return goal_; }
  [[nodiscard]] double normal_goal() const { return normal_goal_; }

 private:
  [[nodiscard]] bool rectangular() const { return a_.rows() != a_.cols(); }
  double normalize(VectorView<const T> from, VectorView<T> to);
  double underestimate_of_a();
  Measures of_residual(Pointer<const T> r, double size);
  Measures second_opinion(Pointer<const T> iterate, Pointer<T> r);

  Queue& queue_;
  const Operator<T>& a_;
  const Partition* partition_;
  Pointer<const T> b_;
  double b_norm_ = 0;
  double a_norm_ = 0;
  double goal_ = 0;
  double normal_goal_ = 0;
  double normal_limit_ = 0;
};

}  // namespace gabbro::impl
