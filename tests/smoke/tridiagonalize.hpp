// Launches the kernels that chase bulges with several groups. A whole eigenproblem of this order would take too long.
#pragma once

#include <gtest/gtest.h>

#include <complex>
#include <cstdlib>
#include <gabbro/gabbro.hpp>
#include <vector>

#include "api/boundary.hpp"
#include "dense/tridiagonalize/stages.hpp"

namespace gabbro::test {

template <class T>
void smoke_tridiagonalize(const Queue& queue) {
  using Inner = std::conditional_t<std::is_same_v<T, Real<T>>, T, impl::Complex<Real<T>>>;
  constexpr Index n = 67;
  const auto inner = [](Matrix<T>& m) {
    return MatrixView<Inner>(impl::reinterpret<Inner>(m.view().data()), m.rows(), m.cols());
  };

  // With a band B of ones, the Q of B = Q T Q^H has a last column q for which q^H B q is T's last element.
  Matrix<T> a(queue, n, n, T(1));
  Matrix<T> q(queue, n, 1, T(0));
  blas::fill(queue, 1, q.view().row(n - 1));
  Vector<Real<T>> diagonal(queue, n);
  Vector<Real<T>> beside(queue, n - 1);
  impl::dense::chase_bulges(*queue.handle(), inner(a), diagonal.view().data(), beside.view().data());
  impl::dense::apply_sweeps<Inner>(*queue.handle(), inner(a), inner(q));

  const std::vector<T> last = q.to_host();
  std::complex<Real<T>> quotient;
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < n; ++j) {
      if (std::abs(i - j) <= impl::dense::chase_width) quotient += std::conj(last[i]) * last[j];
    }
  }
  EXPECT_NEAR(std::real(quotient), diagonal.to_host().back(), 1e-4);
}

}  // namespace gabbro::test
