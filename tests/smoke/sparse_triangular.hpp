// Launches the kernels of sparse triangular solves and of incomplete factorizations with several groups.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <gabbro/gabbro.hpp>
#include <gabbro/sparse_triangular.hpp>
#include <vector>

namespace gabbro::test {

template <class T>
void smoke_sparse_triangular(const Queue& queue) {
  // Blocks of order 2, whose rows are half the matrix apart: two wide levels.
  constexpr int half = 601;
  constexpr int n = 2 * half;
  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<T> values;
  for (int row = 0; row < n; ++row) {
    for (const int column : {row % half, row % half + half}) {
      columns.push_back(column);
      values.push_back(column == row ? T(-4) : T(1));
    }
    offsets.push_back(2 * row + 2);
  }
  auto a = SparseMatrix<T>::from_csr(queue, n, n, offsets, columns, values);
  const Vector<T> b(queue, n, T(-48));
  Vector<T> x(queue, n);
  for (const Index sweeps : {0, 1}) {
    TriangularSolver(a, Triangle::lower, {.sweeps = sweeps}).solve(b, x);
    EXPECT_LT(std::abs(x.to_host().back() - T(15)), 1e-4);
  }
  for (const Precond kind : {Precond::ic0, Precond::ilut}) {
    Preconditioner(a, kind).apply(b, x);
    EXPECT_LT(std::abs(x.to_host().back() - T(16)), 1e-4);
  }
  values.back() = T(4);
  a.update(values);
  EXPECT_EQ(Preconditioner(a, Precond::ic0).info().row, n - 1);
}

}  // namespace gabbro::test
