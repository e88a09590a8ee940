// Launches the kernels of multigrid and of the sparse product with several groups.
#pragma once

#include <gtest/gtest.h>

#include <gabbro/gabbro.hpp>
#include <gabbro/precond.hpp>

namespace gabbro::test {

template <class T>
void smoke_multigrid(const Queue& queue) {
  // Lines of strong links give many aggregates for few rows.
  const auto lines = read_sparse<T>(queue, "anisotropic7:11");
  const Vector<T> b(queue, lines.rows(), T(1));
  const SolverOptions options{.method = Method::cg, .precond = Precond::amg, .tolerance = 1e-2};
  EXPECT_TRUE(solve(lines, b, options).converged());

  const Preconditioner nodes(read_sparse<T>(queue, "convection7:8:0.1"), Precond::amg,
                             {.block_size = 2, .coarse_size = 40});
  EXPECT_GT(nodes.info().levels, 1);
}

}  // namespace gabbro::test
