// Launches the kernels of the direct solver with several groups, and those of the condition estimate.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <gabbro/gabbro.hpp>
#include <numeric>
#include <vector>

namespace gabbro::test {

template <class T>
void smoke_dense_solve(const Queue& queue) {
  constexpr int rows = 1101;
  std::vector<int> offsets(rows + 1);
  std::iota(offsets.begin(), offsets.end(), 0);
  const auto ones = SparseMatrix<T>::from_csr(queue, rows, 1, offsets, std::vector<int>(rows), std::vector<T>(rows, 1));
  for (const T value : solve(ones, Matrix<T>(queue, rows, 2, T(3))).x().to_host()) {
    EXPECT_LT(std::abs(value - T(3)), 1e-4);
  }

  constexpr Index order = 35;
  Matrix<T> a(queue, order, order);
  copy(queue, Vector<T>(queue, order, T(3)), a.view().diagonal());
  for (const T value : solve(a, Vector<T>(queue, order, T(3)), {.mixed_precision = true}).x().to_host()) {
    EXPECT_LT(std::abs(value - T(1)), 1e-5);
  }
}

}  // namespace gabbro::test
