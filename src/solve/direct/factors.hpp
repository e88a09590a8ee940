// The factors of a scaled copy of the matrix, in its own precision or in a low one.
#pragma once

#include <algorithm>
#include <limits>

#include "dense/objects/factorization.hpp"
#include "solve/direct/passes.hpp"

namespace gabbro::impl::direct {

// A, which is 4^half times a matrix of ordinary size. Vectors like b are kept near 2^half and those like x near its
// reciprocal, so that no product or norm comes close to the ends of the range.
class ScaledMatrix {
 public:
  ScaledMatrix() = default;
  explicit ScaledMatrix(const AnyView& a) : view_(a) {}

  [[nodiscard]] const AnyView& view() const { return view_; }
  [[nodiscard]] bool square() const { return view_.rows == view_.cols; }
  [[nodiscard]] double eps() const { return dense::epsilon(view_.type); }

  // The transpose, once a copy has been made. The same factors solve with it, under its op().
  [[nodiscard]] ScaledMatrix transposed() const;
  [[nodiscard]] Op op() const { return op_; }

  // A / 4^half, or its transpose. The first copy finds out what follows.
  AnyMatrix copy(Queue& queue, gabbro_type type, bool transposed);

  [[nodiscard]] int half() const { return half_; }
  [[nodiscard]] double norm() const { return norm_; }  // Frobenius's, of the copy.
  [[nodiscard]] bool finite() const { return finite_; }

 private:
  AnyView view_{};
  Op op_ = Op::none;
  bool known_ = false;
  int half_ = 0;
  double norm_ = 0;
  bool finite_ = true;
};

class Factors {
 public:
  Factors(Queue& queue, ScaledMatrix& a, gabbro_factor_kind kind, const gabbro_factor_options& options,
          bool low = false);

  [[nodiscard]] const gabbro_factorization_info& info() const { return factors_->info(); }
  [[nodiscard]] bool ok() const { return factors_->ok(); }
  [[nodiscard]] bool low() const { return low_; }
  [[nodiscard]] gabbro_method method() const;

  [[nodiscard]] double condition() const { return condition_; }
  [[nodiscard]] bool singular() const { return singular_; }
  [[nodiscard]] Index rank() const;
  [[nodiscard]] bool truncated() const { return info().rank >= 0 && info().rank < std::min(info().rows, info().cols); }

  // Of low-precision factors: whether they are worth refining on, and A is far from singular. It solves a probe.
  bool vouch(const ScaledMatrix& a);

  // Weighs R, solves with the scaled copy, and weighs the solution into X.
  void apply(Op op, const AnyView& r, std::span<const Weight> going_in, const AnyView& x,
             std::span<const Weight> coming_out) const;

 private:
  Queue& queue_;
  bool low_;
  AnyMatrix copy_;
  std::unique_ptr<dense::Factorization> factors_;
  AnyMatrix hardest_;
  double condition_ = std::numeric_limits<double>::quiet_NaN();
  bool singular_ = false;
};

}  // namespace gabbro::impl::direct
