// What only the CPU's tuned batched kernels have: blocks of a few hundred, problems that share a vector, and a copy of
// a matrix for each thread.
#include "support/batched_cases.hpp"

namespace gabbro::test {
namespace {

using std::int32_t;

class BatchedCpu : public OnSquareBatches {
 protected:
  void SetUp() override {
    if (queue.device().backend != Backend::cpu) GTEST_SKIP() << "the device is not the CPU back end";
    queue = Queue("cpu", {.threads = 3});
  }

  std::pair<Matrices, Matrices> getrf(const Matrices& given, BatchStorage storage) {
    const StoredBatch a = store(given, storage);
    const StoredBatch pivots = store_integers(room_for_pivots(given), storage);
    auto info = unset_info(std::ssize(given));
    with_type(kind, [&]<class T>(T) { batched::getrf(queue, a.view<T>(), pivots.view<int32_t>(), info); });
    return {a.download(), pivots.download()};
  }

  std::pair<Matrices, Matrices> posv(const Matrices& given, const Matrices& sides, BatchStorage storage) {
    const StoredBatch a = store(given, storage);
    const StoredBatch b = store(sides, storage);
    auto info = unset_info(std::ssize(given));
    with_type(kind, [&]<class T>(T) { batched::posv(queue, Triangle::lower, a.view<T>(), b.view<T>(), info); });
    return {a.download(), b.download()};
  }

  void expect_factors(Dense a, const Dense& lu, const Dense& pivots) const {
    const Index n = std::min(a.rows, a.cols);
    for (Index k = 0; k < n; ++k) {
      const auto row = static_cast<Index>(pivots(k, 0).real()) - 1;
      ASSERT_TRUE(row >= k && row < a.rows) << "pivot " << k;
      for (Index j = 0; j < a.cols; ++j) std::swap(a(k, j), a(row, j));
    }
    const Dense l = triangle_of(lu.block(0, 0, a.rows, n), Triangle::lower, Diagonal::unit);
    const Dense u = triangle_of(lu.block(0, 0, n, a.cols), Triangle::upper);
    EXPECT_LT(test_ratio(kind, l * u - a, norm1(a), a.cols), most_ratio);
  }
};

GABBRO_FOR_EACH_KIND(BatchedCpu);

TEST_P(BatchedCpu, FactorsTallAndWideMatricesOfSeveralBlocks) {
  const Matrices a{random_matrix(139, 270), random_matrix(270, 139), random_matrix(129, 128), random_matrix(128, 129)};
  for (const BatchStorage storage : {BatchStorage::variable, BatchStorage::variable_row_major}) {
    const auto [lu, pivots] = getrf(a, storage);
    for (std::size_t k = 0; k < a.size(); ++k) expect_factors(a[k], lu[k], pivots[k]);
  }
}

TEST_P(BatchedCpu, MultipliesAcrossBlocks) {
  const Matrices left{random_matrix(197, 131)};
  const Matrices right{random_matrix(131, 259)};
  const Matrices old{random_matrix(197, 259)};
  const Dense wanted = 2.0 * (left[0] * right[0]) - old[0];
  for (const BatchStorage storage : {BatchStorage::packed, BatchStorage::row_major}) {
    const StoredBatch a = store(left, storage);
    const StoredBatch b = store(right);
    const StoredBatch c = store(old, storage);
    with_type(kind, [&]<class T>(T) {
      batched::gemm(queue, Op::none, Op::none, 2, a.view<T>(), b.view<T>(), -1, c.view<T>());
    });
    EXPECT_LT(test_ratio(kind, c.download()[0] - wanted, norm1(wanted), 4), most_ratio) << storage;
  }
}

TEST_P(BatchedCpu, MultipliesSmallMatricesOfMixedShapes) {
  Matrices left;
  Matrices right;
  Matrices old;
  for (Index k = 0; k < 60; ++k) {
    const Index m = 2 + k % 2 * 10;
    const Index n = 3 + k / 41;
    const Index depth = k % 37 == 36 ? 12 : 5;
    left.push_back(random_matrix(depth, m));
    right.push_back(random_matrix(depth, n));
    old.push_back(random_matrix(m, n));
  }
  for (const BatchStorage storage : variable_storages()) {
    const StoredBatch a = store(left, storage);
    const StoredBatch b = store(right, storage);
    const StoredBatch c = store(old, storage);
    auto info = unset_info(std::ssize(old));
    with_type(kind, [&]<class T>(T) {
      batched::gemm(queue, Op::adjoint, Op::none, 2, a.view<T>(), b.view<T>(), -1, c.view<T>(), info);
    });
    const Matrices found = c.download();
    for (std::size_t k = 0; k < found.size(); ++k) {
      const Dense wanted = 2.0 * (apply(Op::adjoint, left[k]) * right[k]) - old[k];
      ASSERT_LT(test_ratio(kind, found[k] - wanted, norm1(wanted), 4), most_ratio) << storage << ", problem " << k;
    }
  }
}

TEST_P(BatchedCpu, SolvesForSeveralBlocksOfRightHandSides) {
  const Matrices a{definite_matrix(21)};
  const Matrices b{random_matrix(21, 2 * 192 + 5)};
  for (const BatchStorage storage : {BatchStorage::packed, BatchStorage::row_major})
    expect_solved(a, posv(a, b, storage).second, b);
}

// Shapes that share a number of rows wait in one place for the lanes to fill.
TEST_P(BatchedCpu, AProblemHasTheSameBitsInAnyLaneAndAlone) {
  Matrices general;
  Matrices definite;
  Matrices sides;
  for (Index k = 0; k < 70; ++k) {
    const Index n = k % 7 == 3 ? 16 : 5;
    general.push_back(random_matrix(n, k % 23 == 20 ? n + 2 : n));
    definite.push_back(definite_matrix(n));
    sides.push_back(random_matrix(n, k % 29 == 25 ? 2 : 1));
  }
  general[1] = definite[1] = Dense(5, 5);
  general[2] = definite[2] = Dense(5, 5, not_a_number);
  general[4] = rounded(kind, kind.least_normal / 4 * general[4]);
  const auto [lu, pivots] = getrf(general, BatchStorage::variable);
  const auto [factors, x] = posv(definite, sides, BatchStorage::variable);
  for (std::size_t k = 0; k < general.size(); ++k) {
    const auto [own_lu, own_pivots] = getrf({general[k]}, BatchStorage::packed);
    const auto [own_factor, own_x] = posv({definite[k]}, {sides[k]}, BatchStorage::packed);
    EXPECT_TRUE(identical(own_lu[0], lu[k]) && identical(own_pivots[0], pivots[k])) << "problem " << k;
    EXPECT_TRUE(identical(own_factor[0], factors[k]) && identical(own_x[0], x[k])) << "problem " << k;
  }
}

TEST(BatchedCpuWorkspace, StaysWithinItsLimitOnManyThreads) {
  if (shared_queue().device().backend != Backend::cpu) GTEST_SKIP() << "the device is not the CPU back end";
  constexpr Index n = 520;
  constexpr Index count = 20;
  const Queue queue("cpu", {.threads = count});
  Vector<double> a(queue, n * n, 1);
  blas::fill(queue, n + 1, a.view().slice(0, n, n + 1));
  Vector<double> b(queue, count * n, 2 * n);
  Vector<int32_t> info(queue, count, unset);
  const Index before = queue.pool_usage().used_bytes;
  batched::solve(queue, BatchView<double>({a.data(), n, n}, count, 0), BatchView<double>(b.data(), count, n, 1), info);
  EXPECT_LT(queue.pool_usage().peak_bytes - before, Index{64} << 20);
  EXPECT_EQ(info.to_host(), Infos(count, 0));
  for (const double x : b.to_host()) ASSERT_NEAR(x, 1, 1e-12);
}

}  // namespace
}  // namespace gabbro::test
