// Launches the kernels of batched BLAS, LU and Cholesky with several groups.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <gabbro/gabbro.hpp>

namespace gabbro::test {

// Each A is I + J, with J all ones, whose rows sum to n + 1, as does its determinant.
template <class T>
void smoke_batched_dense(const Queue& queue, Index count, Index n) {
  const auto expect_all = [](const std::vector<T>& values, Index expected) {
    for (const T value : values) ASSERT_LT(std::abs(value - T(static_cast<Real<T>>(expected))), 1e-3);
  };
  const Batch<T> ones(queue, count, n, n, T(1));
  Batch<T> a(queue, count, n, n);
  Vector<std::int32_t> pivots(queue, count * n);
  Vector<std::int32_t> info(queue, count);
  Vector<T> determinants(queue, count);
  batched::getrf_shifted(queue, Vector<T>(queue, count, T(-1)), ones, a, pivots, info);
  batched::determinant(queue, a, pivots, determinants, info);
  expect_all(determinants.to_host(), n + 1);

  Batch<T> inverse(queue, count, n, n);
  batched::getri(queue, a, pivots, inverse, info);
  Batch<T> b(queue, count, n, 1, T(1));
  batched::posv(queue, Triangle::upper, inverse, b, info);
  expect_all(b.to_host(), n + 1);

  Batch<T> y(queue, count, n, 1);
  batched::gemv(queue, Op::none, 1, ones, b, 0, y);
  expect_all(y.to_host(), n * (n + 1));
  EXPECT_EQ(batched::failures(queue, info).count, 0);
}

// Many small matrices to a group, and then ones with more than a panel.
template <class T>
void smoke_batched_dense(const Queue& queue) {
  smoke_batched_dense<T>(queue, 261, 2);
  smoke_batched_dense<T>(queue, 3, 9);
}

}  // namespace gabbro::test
