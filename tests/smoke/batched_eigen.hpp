// Launches the kernels of batched eigenproblems and SVD with several groups.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <gabbro/batch.hpp>
#include <gabbro/batched_eigen.hpp>
#include <gabbro/gabbro.hpp>

namespace gabbro::test {

// A matrix of ones has one value that is not 0, whose vectors have equal elements.
template <class T>
void smoke_batched_eigen(const Queue& queue) {
  constexpr Index count = 131;
  const Batch<T> a(queue, count, 2, 2, T(1));
  Batch<Real<T>> values(queue, count, 2, 1);
  Batch<T> v(queue, count, 2, 2);
  Vector<std::int32_t> info(queue, count);
  batched::eigh(queue, Triangle::lower, a, values, v, info);
  EXPECT_NEAR(values.to_host().back(), 2, 1e-5);
  for (const T element : v.to_host()) EXPECT_NEAR(std::norm(element), 0.5, 1e-5);

  const Batch<T> tall(queue, count, 3, 2, T(1));
  Batch<T> u(queue, count, 3, 2);
  batched::svd(queue, tall, values, u, v, info);
  EXPECT_NEAR(values.to_host().front(), std::sqrt(6.0), 1e-5);
  for (const T element : v.to_host()) EXPECT_NEAR(std::norm(element), 0.5, 1e-5);
}

}  // namespace gabbro::test
