// How far a triangular factor R is from singular. It is inverted, which costs less than it did to compute, and gives a
// bound where an estimator could be misled.
#pragma once

#include "dense/least_squares/columns.hpp"

namespace gabbro::impl::dense {

struct TriangleSizes {
  Lengths columns;           // Of R, and so of A.
  Lengths inverse_rows;      // Of R's inverse.
  double norm = 0;           // Estimates of the 2-norms, from below.
  double inverse_norm = 0;   // Infinite if the inverse is not finite.
  double inverse_bound = 0;  // The Frobenius norm, which is at least the 2-norm. Likewise.

  [[nodiscard]] bool all_singular_values_exceed(double cutoff) const { return inverse_bound * cutoff < 1; }
};

// R is upper triangular, with its zeros, and not empty. It waits twice.
template <class T>
TriangleSizes examine_triangle(Queue& queue, MatrixView<const T> r);

}  // namespace gabbro::impl::dense
