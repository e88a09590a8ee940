// Which singular values count as zero.
#pragma once

#include <optional>

#include "blas/level3.hpp"
#include "dense/least_squares/triangle.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense {

// QR errs in each column by a fraction of that column's own length. So the default rule judges the matrix with its
// columns scaled to one length, though none is stretched so far that less than 2 eps of the longest would count.
struct RankRule {
  double threshold = 0;  // For the singular values of the scaled matrix, over the largest.
  double floor = 0;      // The same for the matrix itself. If the two are equal, all columns are scaled alike.

  // For the QR factorization of columns of so many rows. A given threshold of 0 asks for the default.
  static RankRule of(double given, Index rows, double eps);

  // The powers of two that scale the columns.
  [[nodiscard]] std::vector<i32> exponents(const Lengths& columns) const;

  // If not, the rank may be full all the same.
  [[nodiscard]] bool proves_full_rank(const TriangleSizes& r) const;
};

// The default threshold allows for long sums of equal terms, which all round one way. Most matrices fare a hundred
// times better, so this measures A - Q R on a few vectors, and lowers the threshold to fit.
template <class T>
class RoundingProbe {
 public:
  // Before A is overwritten. `columns` are its lengths.
  RoundingProbe(Queue& queue, Input<T> a, const Lengths& columns, const RankRule& rule);

  // Once only. R has its zeros, and `places` are the pivoted columns, if there are any.
  RankRule fitted_rule(MatrixView<const T> reflectors, Pointer<const T> tau, MatrixView<const T> r,
                       std::optional<Pointer<const i32>> places = {});

 private:
  Queue& queue_;
  RankRule rule_;
  Workspace<T> vectors_;
  Workspace<T> images_;
};

}  // namespace gabbro::impl::dense
