// What the solver of sparse batches takes and refuses, and what a call costs.
#include "support/sparse_batches.hpp"

#ifdef GABBRO_TEST_CUDA_DRIVER
#include "support/cuda_fixture.hpp"
#endif

namespace gabbro::test {
namespace {

using BatchedSparseContract = OnDevice<float>;
using Solver = batched::SparseSolver<float>;

// Systems that share a matrix whose rows each add up to `row_sum`, so that x is b / row_sum for a b of equal elements.
struct SharedMatrix {
  SharedMatrix(const Queue& queue, Index order, Index systems)
      : pattern(diagonals(order, {order / 3})),
        values(queue, pattern.size()),
        b(queue, systems, order, 1, 8),
        x(queue, systems, order, 1),
        outcomes(queue, systems, unset) {}

  void assemble(float row_sum) {
    std::vector<float> host(pattern.size(), -1);
    pattern.for_each([&](Index k, Index i, Index j) {
      if (i == j) host[k] = row_sum + static_cast<float>(pattern.offsets[i + 1] - pattern.offsets[i] - 1);
    });
    values.assign(host);
  }

  void solve(const Solver& solver, const batched::SparseSolveOptions<float>& options = {}) {
    const BatchView<const float> for_all({values.data(), pattern.size(), 1}, b.count(), 0);
    solver.solve(for_all, b, x, {.outcomes = outcomes}, options);
  }

  [[nodiscard]] bool solved(Index k, float expected) const {
    return outcomes.to_host()[k] == GABBRO_CONVERGED &&
           std::ranges::all_of(x.to_host(k), [&](float value) { return std::abs(value - expected) < 1e-3; });
  }

  CsrPattern pattern;
  Vector<float> values;
  Batch<float> b;
  Batch<float> x;
  Vector<std::int32_t> outcomes;
};

// Beyond the shared memory of a card and of the CPU, or on llvmpipe beyond its own.
Index large_order(const Queue& queue) {
  return queue.device().name.find("llvmpipe") != std::string::npos ? 1200 : 12'000;
}

TEST_F(BatchedSparseContract, TakesIndicesOfEitherWidthAndBaseFromTheDevice) {
  const Vector<std::int32_t> offsets(queue, {1, 3, 4});
  const Vector<Index> columns(queue, {2, 1, 2});
  const Vector<float> values(queue, {1, 2, 4, 2, 1, 1});
  const Vector<float> b(queue, {4, 8, 11, 4});
  Vector<float> x(queue, 4);
  Vector<std::int32_t> outcomes(queue, 2);
  Solver(queue, 2, offsets, columns, {.precond = Precond::ilu0, .index_base = 1}).solve(values, b, x, {outcomes});
  const std::vector<float> found = x.to_host();
  for (int i = 0; i < 4; ++i) EXPECT_FLOAT_EQ(found[i], static_cast<float>(i + 1));
}

TEST_F(BatchedSparseContract, ASolvesLimitsReplaceTheSolvers) {
  SharedMatrix systems(queue, 30, 1);
  systems.assemble(2);
  const Solver solver(queue, 30, systems.pattern.offsets, systems.pattern.columns,
                      {.method = Method::cg, .tolerance = 1e-6, .max_iterations = 1});
  const auto outcome = [&](const batched::SparseSolveOptions<float>& options) {
    systems.solve(solver, options);
    return systems.outcomes.to_host()[0];
  };
  EXPECT_EQ(outcome({}), GABBRO_NOT_CONVERGED);
  EXPECT_EQ(outcome({.tolerance = 0.5}), GABBRO_CONVERGED);
  EXPECT_EQ(outcome({.absolute_tolerance = 1e300}), GABBRO_CONVERGED);
  EXPECT_EQ(outcome({.max_iterations = Index{1} << 40}), GABBRO_CONVERGED);
}

TEST_F(BatchedSparseContract, AWarmSolveSeesNewValuesAndNeitherWaitsNorAllocates) {
  for (const Index order : {Index{12}, large_order(queue)}) {
    constexpr Index count = 200;
    const Queue own = caching_queue();
    SharedMatrix systems(own, order, count);
    std::vector<std::int32_t> first_and_last(count);
    first_and_last.front() = first_and_last.back() = 1;
    const Vector<std::int32_t> active(own, first_and_last);
    const Solver solver(own, order, systems.pattern.offsets, systems.pattern.columns, {.precond = Precond::ilu0});
    systems.assemble(2);
    const Index peak = own.pool_usage().peak_bytes;
    systems.solve(solver, {.active = active});
    EXPECT_TRUE(systems.solved(0, 4));
    EXPECT_LE(own.pool_usage().peak_bytes - peak, Index{64} << 20);

    systems.assemble(4);
    const Index allocations = own.pool_usage().driver_allocations;
    const Index waits = own.counters().waits;
    systems.solve(solver, {.active = active});
    EXPECT_EQ(own.pool_usage().driver_allocations, allocations);
    EXPECT_EQ(own.counters().waits, waits);
    EXPECT_TRUE(systems.solved(0, 2) && systems.solved(count - 1, 2));
  }
}

TEST_F(BatchedSparseContract, RefusesABadPatternOrOption) {
  const auto refuses = [&](Status status, std::initializer_list<std::string> words, Index order,
                           const std::vector<int>& offsets, const std::vector<int>& columns,
                           const batched::SparseSolverOptions& options = {}) {
    return refused(status, words, [&] { Solver(queue, order, offsets, columns, options); });
  };
  const Status misuse = Status::invalid_argument;
  EXPECT_TRUE(refuses(misuse, {"col_indices[1] is 2"}, 2, {0, 1, 2}, {0, 2}));
  EXPECT_TRUE(refuses(misuse, {"row_offsets[2] is 1", "decrease"}, 3, {0, 2, 1, 2}, {0, 1}));
  EXPECT_TRUE(refuses(misuse, {"index_base"}, 2, {1, 2, 3}, {1, 2}));
  EXPECT_TRUE(refuses(misuse, {"row_offsets has 2"}, 2, {0, 1}, {0}));
  EXPECT_TRUE(refuses(misuse, {"order is -1"}, -1, {}, {}));
  EXPECT_TRUE(refuses(misuse, {"tolerance"}, 1, {0, 1}, {0}, {.tolerance = -1}));
  EXPECT_TRUE(refuses(misuse, {"precond 99"}, 1, {0, 1}, {0}, {.precond = static_cast<Precond>(99)}));
  EXPECT_TRUE(refuses(Status::unsupported, {"gmres"}, 1, {0, 1}, {0}, {.method = Method::gmres}));
  EXPECT_TRUE(refuses(Status::unsupported, {"amg", "ilu0"}, 1, {0, 1}, {0}, {.precond = Precond::amg}));
}

TEST_F(BatchedSparseContract, RefusesOperandsThatDoNotFit) {
  const Solver solver(queue, 2, std::vector{0, 1, 3}, std::vector{0, 0, 1});
  Batch<float> values(queue, 4, 3, 1);
  Batch<float> b(queue, 4, 2, 1);
  Batch<float> x(queue, 4, 2, 1);
  Vector<std::int32_t> outcomes(queue, 4, unset);
  const Vector<float> three(queue, 3);
  const Status misuse = Status::invalid_argument;
  EXPECT_TRUE(refused(misuse, {"values has 2", "must have 3"}, [&] { solver.solve(b, b, x, {outcomes}); }));
  EXPECT_TRUE(refused(misuse, {"b has 3", "must have 2"}, [&] { solver.solve(values, values, x, {outcomes}); }));
  EXPECT_TRUE(
      refused(misuse, {"b has 3 problems"}, [&] { solver.solve(values, b.view().slice(0, 3), x, {outcomes}); }));
  EXPECT_TRUE(refused(misuse, {"b and x overlap"}, [&] { solver.solve(values, x, x, {outcomes}); }));
  EXPECT_TRUE(refused(misuse, {"outcomes is missing"}, [&] { solver.solve(values, b, x, {}); }));
  EXPECT_TRUE(refused(misuse, {"outcomes"}, [&] { solver.solve(values.elements(), b.elements(), x.elements(), {}); }));
  EXPECT_TRUE(refused(misuse, {"overlap"}, [&] { solver.solve(values, b, x, {outcomes, outcomes}); }));
  EXPECT_TRUE(
      refused(misuse, {"tolerances has 3"}, [&] { solver.solve(values, b, x, {outcomes}, {.tolerances = three}); }));
  EXPECT_EQ(outcomes.to_host(), std::vector<std::int32_t>(4, unset));
}

#ifdef GABBRO_TEST_CUDA_DRIVER
using BatchedSparseGraphs = OnCuda;

TEST_F(BatchedSparseGraphs, ASolveReplaysOnNewValuesAfterOtherAllocations) {
  for (const Index order : {Index{12}, large_order(shared_queue())}) {
    const Queue queue = adopt();
    SharedMatrix systems(queue, order, 2);
    const Solver solver(queue, order, systems.pattern.offsets, systems.pattern.columns, {.precond = Precond::ilu0});
    const CapturedGraph graph(stream, [&] { systems.solve(solver); });
    for (const float row_sum : {2.0F, 8.0F}) {
      std::vector<Vector<float>> bystanders;
      for (Index size = order; size < 40 * order; size += size / 4) bystanders.emplace_back(queue, size, 0.5F);
      systems.assemble(row_sum);
      graph.replay();
      EXPECT_TRUE(systems.solved(0, 8 / row_sum) && systems.solved(1, 8 / row_sum));
      for (const Vector<float>& other : bystanders) EXPECT_EQ(std::ranges::count(other.to_host(), 0.5F), other.size());
      queue.trim_pool();
    }
  }
}
#else
TEST(BatchedSparseGraphs, NeedTheToolkit) { GTEST_SKIP() << "built without cuda.h and dlopen"; }
#endif

}  // namespace
}  // namespace gabbro::test
