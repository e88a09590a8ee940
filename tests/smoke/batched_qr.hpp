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
}

}  // namespace gabbro::test
