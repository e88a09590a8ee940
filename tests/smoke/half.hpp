// Launches the kernels of the 16-bit types with several groups.
#pragma once

#include <gtest/gtest.h>

#include <gabbro/batch.hpp>
#include <gabbro/half.hpp>
#include <vector>

namespace gabbro::test {

inline void smoke_half(const Queue& queue) {
  constexpr int n = 4099;
  const Vector<Half> x = convert<Half>(Vector<float>(queue, n, 2));
  Vector<Half> y(queue, n, 1);
  blas::axpy(queue, 2, x, y);
  EXPECT_EQ(dot(x, y).value(), 10 * n);

  constexpr int count = 300;
  const Batch<BFloat16> a(queue, count, 2, 2, 3);
  Batch<float> c(queue, count, 2, 2);
  batched::gemm(queue, Op::none, Op::none, 1, a, a, 0, c);
  EXPECT_EQ(c.to_host(), std::vector<float>(std::size_t{4} * count, 18));
}

}  // namespace gabbro::test
