// Launches the kernels of sparse arithmetic, of the formats and of solves in lock step with several groups.
#pragma once

#include <gtest/gtest.h>

#include <gabbro/gabbro.hpp>
#include <gabbro/sparse_arithmetic.hpp>
#include <gabbro/sparse_formats.hpp>
#include <numeric>
#include <vector>

namespace gabbro::test {

// The matrix is symmetric, and its rows sum to 4.
template <class T>
void smoke_sparse_toolbox(const SparseMatrix<T>& a) {
  const Queue& queue = a.queue();
  const Index n = a.rows();
  std::vector<int> order(n);
  std::iota(order.rbegin(), order.rend(), 0);
  const SparseMatrix<T> same = permute(add(2, a, 1, scale(-1, transpose(a))), order, order);
  const auto arrays = to_format(same, {.format = SparseFormat::sliced_ell, .slice_rows = 1});
  const Matrix<T> ones(queue, n, 5, T(1));
  Matrix<T> sums(queue, n, 5);
  for (const Storage storage : {Storage::csr, Storage::sliced}) {
    multiply(from_format(arrays, {.storage = storage}), ones, sums);
    EXPECT_EQ(sums.to_host(), std::vector<T>(5 * n, T(4)));
  }
}

template <class T>
void smoke_lockstep(const SparseMatrix<T>& a) {
  const Matrix<T> b(a.queue(), a.rows(), 3, T(4));
  Matrix<T> x(a.queue(), a.rows(), 3);
  for (const Method method : {Method::cg, Method::bicgstab}) {
    EXPECT_TRUE(Solver(a, {.method = method, .precond = Precond::none, .tolerance = 1e-3}).solve(b, x).converged());
  }
}

}  // namespace gabbro::test
