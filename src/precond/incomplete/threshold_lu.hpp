// Incomplete LU by thresholds, with pivoting, on the host. T is double or complex double.
#pragma once

#include "sparse/narrow.hpp"

namespace gabbro::impl {

struct ThresholdRules {
  double drop_tolerance;
  double fill_factor;
  double largest_scale;  // What the precision that applies the factors leaves room for.
};

// A permutation with a scaling: the factors' row or column k is the matrix's order[k], times scales[k].
struct ScaledOrder {
  std::vector<i32> order;
  std::vector<double> scales;
};

template <class T>
struct ThresholdLu {
  ScaledOrder rows;
  ScaledOrder columns;
  HostSparse<T> lu;     // L is below the diagonal, whose own is 1.
  double left_out = 0;  // The squares of the matrix's entries that the pattern lacks, each over its row's norm.
};

// For a square matrix of finite entries. A pivot that nothing is left of is made up.
template <class T>
ThresholdLu<T> threshold_lu(const HostSparse<T>& a, const ThresholdRules& rules);

// For new values, with the same orders, scales and pattern. False if those do not suit them, and the factors are
// spoilt.
template <class T>
bool refactor(const HostSparse<T>& a, ThresholdLu<T>& factors);

}  // namespace gabbro::impl
