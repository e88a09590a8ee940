// Several right-hand sides in lock step. A solver finishes whatever that leaves undone, which would hide a fault in it,
// so these tests also count the looks that a solve takes.
#include "support/sparse_entries.hpp"

namespace gabbro::test {
namespace {

struct Solved {
  Dense x;
  std::vector<Index> iterations;
  Index looks = 0;
};

class Lockstep : public OnSparseEntries {
 protected:
  // Hermitian or not, with an uneven diagonal that outweighs the rest.
  Sparse band(Index n, Index reach, bool hermitian) {
    Sparse a{.n = n};
    for (Index i = 0; i < n; ++i) {
      for (Index j = std::max<Index>(0, i - reach); j <= std::min(n - 1, i + reach); ++j) {
        const double size = static_cast<double>(1 + (i + j) % 3) * (hermitian || j < i ? 0.25 : 0.125);
        const auto diagonal = static_cast<double>(reach * (2 + i % 3));
        a.add(i, j, i == j ? diagonal : kind.round(Wide(-size, j < i ? 0.25 : -0.25)));
      }
    }
    return a;
  }

  [[nodiscard]] Solved solved(const SparseHandle& a, const Dense& b, Method method, Precond precond) const {
    Solved result;
    const StoredMatrix stored_b = place(b, MatrixStorage::padded_rows);
    const StoredMatrix x = place(Dense(b.rows, b.cols, std::nan("")), MatrixStorage::padded);
    const auto monitor = [&](const Progress& /*progress*/) {
      ++result.looks;
      return Verdict::proceed;
    };
    with_type(kind, [&]<class T>(T) {
      Solver solver(SparseMatrix<T>(queue, a), {.method = method, .precond = precond, .tolerance = tolerance});
      EXPECT_TRUE(
          solver.solve(stored_b.view<const T>(), x.view<T>(), {.monitor = monitor, .check_interval = 1}).converged());
      for (Index j = 0; j < b.cols; ++j) result.iterations.push_back(solver.column(j).iterations);
    });
    result.x = x.download();
    return result;
  }

  void expect_as_in_turn(const Sparse& a, const SparseHandle& handle, Method method, Precond precond) {
    SCOPED_TRACE(testing::Message() << name(method) << " with " << name(precond));
    Dense b = random_matrix(a.n, 9);
    for (Index i = 0; i < a.n; ++i) {
      b(i, 2) = 0;
      b(i, 3) *= 0x1p-90;
      b(i, 7) *= 0x1p90;
    }
    const Solved together = solved(handle, b, method, precond);
    const Index alone = solved(handle, b.block(0, 8, a.n, 1), method, precond).iterations.front();
    EXPECT_NEAR(together.iterations[8], alone, 1);
    EXPECT_EQ(together.iterations[2], 0);
    EXPECT_LE(together.looks, 2 * std::ranges::max(together.iterations));

    for (Index j = 0; j < b.cols; ++j) {
      std::vector<Wide> r = b.block(0, j, a.n, 1).values;
      const double allowed = tolerance * tolerance * squares(r);
      for (std::size_t k = 0; k < a.values.size(); ++k) r[a.rows[k]] -= a.values[k] * together.x(a.cols[k], j);
      EXPECT_LE(squares(r), allowed) << "column " << j;
    }
  }

  static double squares(const std::vector<Wide>& x) {
    return std::accumulate(x.begin(), x.end(), 0.0, [](double sum, Wide value) { return sum + std::norm(value); });
  }

  static constexpr double tolerance = 1e-4;
};
GABBRO_FOR_EACH_KIND(Lockstep);

TEST_P(Lockstep, TakesTheIterationsOfOneColumnAtATime) {
  // The CPU goes in lock step only for a matrix that overflows its cache.
  const bool on_cpu = queue.device().backend == Backend::cpu;
  if (on_cpu && kind.type != GABBRO_COMPLEX_DOUBLE) GTEST_SKIP() << "only the widest type overflows a cache cheaply";
  for (const Method method : {Method::cg, Method::bicgstab}) {
    const Sparse a = band(on_cpu ? 12'000 : 300, on_cpu ? 40 : 3, method == Method::cg);
    const SparseHandle handle = assemble(a);
    expect_as_in_turn(a, handle, method, Precond::jacobi);
    if (on_cpu || spared()) continue;
    expect_as_in_turn(a, handle, method, Precond::none);
    expect_as_in_turn(a, handle, method, Precond::block_jacobi);
    if (kind.type == GABBRO_COMPLEX_DOUBLE) expect_as_in_turn(a, assemble(a, true), method, Precond::jacobi);
  }
}

}  // namespace
}  // namespace gabbro::test
