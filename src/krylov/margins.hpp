// What keeps the size or the scale of a system from passing a wrong x.
#pragma once

#include <algorithm>
#include <cmath>
#include <gabbro/types.hpp>

namespace gabbro::impl {

// Frobenius's norm grows with the size, until |A^H r| <= tolerance |A| |r| lets x = 0 pass for a well-conditioned A.
// So a solve aims at this share of the tolerance, which keeps the norm within 32 times the Euclidean one, and settles
// for the whole only once it can gain no more.
inline double share_of_normal_tolerance(Index rows, Index cols) {
  constexpr double most_singular_values = 1024;
  return std::sqrt(most_singular_values / std::max(most_singular_values, static_cast<double>(std::min(rows, cols))));
}

// Where b is nearly subnormal, each of a residual's terms may have lost the least number, and all of it may vanish.
inline void add_underflow(double b_norm, Index terms, double least, double& norm, double& normal) {
  if (b_norm == 0 || !(b_norm < 0x1p100 * least) || terms == 0) return;
  const double doubt = 2 * least * static_cast<double>(terms);
  norm += doubt;
  normal += doubt / norm;
}

}  // namespace gabbro::impl
