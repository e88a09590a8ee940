// Launches the kernels of the nonsymmetric eigenproblem with several groups.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <gabbro/eig.hpp>
#include <vector>

namespace gabbro::test {

// Diagonal but for a badly scaled cycle of three, whose eigenvalues are the cube roots of 1.
template <class T>
void smoke_nonsymmetric(const Queue& queue) {
  constexpr Index n = 17;
  std::vector<T> elements(n * n);
  for (Index k = 3; k < n; ++k) elements[k + k * n] = T(static_cast<Real<T>>(k));
  elements[1] = T(1024);
  elements[2 + n] = T(1);
  elements[2 * n] = T(1) / T(1024);
  const auto values = eig(Matrix<T>(queue, {Pointer(elements.data()), n, n})).values().to_host();
  for (Index k = 0; k < n; ++k) EXPECT_NEAR(std::abs(values[k]), k < 3 ? 1 : static_cast<double>(k), 1e-4);
}

}  // namespace gabbro::test
