// Launches the kernels of divide and conquer with several groups. A whole eigenproblem of this order would take too
// long.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <gabbro/gabbro.hpp>
#include <numbers>
#include <vector>

#include "api/boundary.hpp"
#include "dense/divide/divide.hpp"
#include "smoke/recorder.hpp"

namespace gabbro::test {

// The second difference, whose blocks have equal values, so that merges both rotate and solve. It lies across the last
// merge, within a diagonal that deflates at little cost.
template <class T>
void smoke_divide(const Queue& queue) {
  using R = Real<T>;
  // Only a large merge has products of its own, and one type is enough for that.
  const Index n = is_complex<T> ? 34 : std::max<Index>(threads_in_group(queue), 128) + 2;
  constexpr Index coupled = 23;
  const Index first = n / 2 - coupled / 2 - 1;
  std::vector<R> couplings(n - 1);
  std::fill_n(couplings.begin() + first, coupled - 1, R(-1));
  Vector<R> values(queue, n, R(2));
  const Vector<R> beside(queue, couplings);
  Matrix<T> largest(queue, n, 1);
  impl::dense::DivideAndConquer<R> solver(*queue.handle(), n, values.data(), beside.data(), values.data(), true);
  EXPECT_TRUE(solver.succeeded());
  solver.take_vectors({n - 1, 1}, largest.view().c_view());
  Vector<R> doubled(queue, n);
  EXPECT_EQ(impl::dense::restore_values<R>(*queue.handle(), n, values.data(), 1, doubled.data(), 4.1, 8)->count,
            coupled / 2);
  EXPECT_NEAR(values.to_host().back(), 2 + 2 * std::cos(std::numbers::pi / (coupled + 1)), 1e-5);
  EXPECT_NEAR(std::abs(largest.to_host()[first + coupled / 2]), std::sqrt(2.0 / (coupled + 1)), 1e-4);
}

}  // namespace gabbro::test
