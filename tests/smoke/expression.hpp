// Launches the interpreter with several groups.
#pragma once

#include <gtest/gtest.h>

#include <gabbro/expression.hpp>
#include <vector>

namespace gabbro::test {

template <class T>
void smoke_expression(const Queue& queue) {
  constexpr int n = 4099;
  Vector<T> x(queue, n, T(5));
  const Vector<T> y(queue, n, T(2));
  const Scalar<Real<T>> b(queue, 3);
  x = y * 2 + b * (x - b * conj(y));
  EXPECT_EQ(x.to_host(), std::vector<T>(n, T(1)));
}

}  // namespace gabbro::test
