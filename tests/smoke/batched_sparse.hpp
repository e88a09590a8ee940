// Batched sparse solves whose orders put all, some and none of a system in the device's shared memory.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <gabbro/gabbro.hpp>
#include <vector>

namespace gabbro::test {

template <class T>
void smoke_sparse_systems(const Queue& queue, Index count, Index order, Method method, Precond precond) {
  // The diagonal comes twice, and the rows are not sorted.
  const Index distance = order / 3;
  std::vector<Index> offsets{0};
  std::vector<Index> columns;
  std::vector<T> values;
  for (Index i = 0; i < order; ++i) {
    for (const Index j : {i + distance, i, i - distance, i}) {
      if (j < 0 || j >= order) continue;
      columns.push_back(j);
      values.push_back(j == i ? T{2} : T{-1});
    }
    offsets.push_back(std::ssize(columns));
  }
  const Vector<T> shared_values(queue, values);
  const Batch<T> b(queue, count, order, 1, T{1});
  Batch<T> x(queue, count, order, 1);
  Vector<std::int32_t> outcomes(queue, count);
  batched::SparseSolver<T>(queue, order, offsets, columns, {.method = method, .precond = precond, .tolerance = 1e-2})
      .solve(BatchView<const T>({shared_values.data(), shared_values.size(), 1}, count, 0), b, x, {outcomes});
  EXPECT_EQ(std::ranges::count(outcomes.to_host(), GABBRO_CONVERGED), count);
}

template <class T>
void smoke_batched_sparse(const Queue& queue, Index shared_bytes) {
  const Index room = shared_bytes / Index{sizeof(T)};
  smoke_sparse_systems<T>(queue, 9, 4, Method::cg, Precond::ilu0);
  smoke_sparse_systems<T>(queue, 9, 4, Method::bicgstab, Precond::jacobi);
  // CG keeps 6 vectors and BiCGSTAB 9. With its factors the matrix is as large as 5 more.
  smoke_sparse_systems<T>(queue, 2, room / 11, Method::cg, Precond::ilu0);
  smoke_sparse_systems<T>(queue, 2, room / 8, Method::bicgstab, Precond::ilu0);
}

}  // namespace gabbro::test
