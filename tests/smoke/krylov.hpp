// Launches the kernels of preconditioned CG, and those that the short recurrences share, with several groups.
#pragma once

#include <gtest/gtest.h>

#include <gabbro/gabbro.hpp>
#include <numeric>
#include <vector>

namespace gabbro::test {

template <class T>
void smoke_krylov(const Queue& queue) {
  constexpr int n = 1101;
  std::vector<int> offsets(n + 1);
  std::iota(offsets.begin(), offsets.end(), 0);
  const std::vector<int> columns(offsets.begin(), offsets.end() - 1);
  std::vector<T> values(n, T(1));
  values[n / 2] = T(2);
  const auto a = SparseMatrix<T>::from_csr(queue, n, n, offsets, columns, values);
  const auto solved = [&](const SolverOptions& options) {
    return solve(a, values, options, {.tolerance = 1e-3, .check_interval = 1}).converged();
  };
  EXPECT_TRUE(solved({.method = Method::cg, .preconditioner = Preconditioner<T>::from_operator(a)}));
  EXPECT_TRUE(solved({.method = Method::idr, .precond = Precond::jacobi}));
}

}  // namespace gabbro::test
