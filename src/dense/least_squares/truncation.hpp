// The complete orthogonal decomposition of a triangle or a wide trapezoid, without the singular values that count as
// zero: R ~ W U^H Z^H, where W and Z have orthonormal columns and U is a regular upper triangle.
#pragma once

#include "dense/least_squares/rank.hpp"

namespace gabbro::impl::dense {

template <class T>
class Truncation {
 public:
  // R has its zeros, and is not empty.
  Truncation(Queue& queue, MatrixView<const T> r, const RankRule& rule);

  [[nodiscard]] Index rank() const { return range_.view().cols(); }

  // Nothing is decomposed then: R itself solves best.
  [[nodiscard]] bool regular() const { return rank() == cols_; }

  // U, with Z's reflectors below it.
  [[nodiscard]] MatrixView<T> triangle() const { return rest_.view().block(0, 0, rank(), rank()); }

  // Y has a row for each of R's columns. The right-hand sides in its first rows become the shortest solutions of least
  // residual, for R or its adjoint. It does not wait.
  void solve(bool adjoint, MatrixView<T> y) const;

 private:
  Queue& queue_;
  Index cols_;
  Workspace<T> range_;
  Workspace<T> rest_;
  Array<T> tau_;
};

// The trapezoid of a QR factorization, with its zeros.
template <class T>
Workspace<T> upper_of(Queue& queue, MatrixView<T> factors);

}  // namespace gabbro::impl::dense
