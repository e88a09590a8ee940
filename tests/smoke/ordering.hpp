// Launches the kernels of equilibration with several groups.
#pragma once

#include <gtest/gtest.h>

#include <gabbro/ordering.hpp>
#include <numeric>
#include <vector>

namespace gabbro::test {

template <class T>
void smoke_equilibrate(const Queue& queue) {
  constexpr int n = 1101;
  std::vector<int> places(n);
  std::iota(places.begin(), places.end(), 0);
  const auto scales =
      equilibrate(SparseMatrix<T>::from_triplets(queue, n, n, places, places, std::vector<T>(n, T(16))));
  EXPECT_EQ(scales.row_scale.to_host(), std::vector<Real<T>>(n, 0.25));
  EXPECT_EQ(scales.col_scale.to_host(), std::vector<Real<T>>(n, 0.25));
}

}  // namespace gabbro::test
