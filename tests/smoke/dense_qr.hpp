// Launches the kernels of dense QR and least squares with several groups.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <gabbro/dense_qr.hpp>
#include <gabbro/gabbro.hpp>
#include <gabbro/least_squares.hpp>

namespace gabbro::test {

template <class T>
void smoke_dense_qr(const Queue& queue) {
  constexpr Index length = 401;
  const auto expect_all = [](const Matrix<T>& x, T expected) {
    for (const T value : x.to_host()) EXPECT_LT(std::abs(value / expected - T(1)), 1e-4);
  };

  Matrix<T> column(queue, length, 1, T(1));
  Matrix<T> q(queue, length, 1);
  Vector<T> tau(queue, length);
  dense::geqrf(queue, column, tau);
  dense::form_q(queue, column, tau, q);
  expect_all(q, T(-1) / std::sqrt(T(length)));

  Matrix<T> row(queue, 1, length, T(2));
  Vector<std::int32_t> columns(queue, length);
  dense::geqp3(queue, row, columns, tau);
  expect_all(row, T(2));
  dense::geqp3(queue, q, columns.view().slice(0, 1), tau);
  expect_all({queue, q.view().block(0, 0, 1, 1)}, T(1));

  // On the fast path; and with dependent columns, and sides that must be scaled.
  constexpr Index n = 17;
  const T huge = T(std::sqrt(std::numeric_limits<Real<T>>::max()));
  Matrix<T> x(queue, n, n);
  Matrix<T> skewed(queue, n, n);
  blas::fill(queue, 1, skewed.view().diagonal());
  blas::fill(queue, 3, skewed.view().block(0, 1, 1, 1).col(0));
  Matrix<T> sums(queue, n, n, T(1));
  blas::fill(queue, 4, sums.view().row(0));
  const LstsqOptions fast{.first_path = LstsqPath::seminormal};
  EXPECT_EQ(dense::lstsq(queue, skewed, sums, x, fast).path, LstsqPath::seminormal);
  expect_all(x, T(1));
  EXPECT_EQ(dense::lstsq(queue, Matrix<T>(queue, n, n, T(1)), Matrix<T>(queue, n, n, huge), x).rank, 1);
  expect_all(x, huge / T(n));

  // Kahan's matrix shows its rank only to the second pivoting.
  constexpr Index order = n + 1;
  std::vector<T> kahan(order * order);
  for (Index j = 0; j < order; ++j) {
    for (Index i = 0; i <= j; ++i) {
      kahan[i + j * order] = T(static_cast<Real<T>>((i == j ? 1 : -0.5) * std::pow(0.866, i) * std::pow(0.99, j)));
    }
  }
  const Matrix<T> hiding(queue, {Pointer(kahan.data()), order, order});
  Matrix<T> y(queue, order, 1);
  EXPECT_EQ(dense::lstsq(queue, hiding, Matrix<T>(queue, order, 1, T(1)), y, {.rank_threshold = 1e-3}).rank, n);
}

}  // namespace gabbro::test
