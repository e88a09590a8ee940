// Launches the kernels of batched QR and least squares with several groups.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <gabbro/gabbro.hpp>

namespace gabbro::test {

template <class T>
void smoke_batched_qr(const Queue& queue) {
  constexpr Index count = 261;
  Batch<T> a(queue, count, 4, 1, T(1));
  Batch<T> tau(queue, count, 1, 1);
  Batch<T> q(queue, count, 4, 1);
  Vector<std::int32_t> info(queue, count);
  batched::geqrf(queue, a, tau, info);
  batched::form_q(queue, a, tau, q, info);
  for (const T value : q.to_host()) EXPECT_LT(std::abs(value + T(0.5)), 1e-5);

  // Matrices of ones, whose shortest solutions are ones too.
  Batch<T> wide(queue, count, 1, 4, T(1));
  Batch<T> x(queue, count, 4, 1, T(4));
  batched::gels(queue, Op::none, wide, x, info);
  for (const T value : x.to_host()) EXPECT_LT(std::abs(value - T(1)), 1e-5);

  Batch<T> singular(queue, count, 2, 2, T(1));
  Batch<T> y(queue, count, 2, 1, T(2));
  Vector<std::int32_t> ranks(queue, count);
  batched::lstsq(queue, singular, y, ranks, info);
  for (const T value : y.to_host()) EXPECT_LT(std::abs(value - T(1)), 1e-5);
}

}  // namespace gabbro::test
