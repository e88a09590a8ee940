// Batches of sparse systems that have solutions.
#include "support/sparse_batches.hpp"

namespace gabbro::test {
namespace {

using BatchedSparse = OnSparseBatches;
GABBRO_FOR_EACH_KIND(BatchedSparse);

// As in chemistry: scattered entries, and a full last row and column.
CsrPattern scattered_arrow(Index order) {
  return pattern_where(
      order, [order](Index i, Index j) { return i == j || std::max(i, j) == order - 1 || (i * j + i + j) % 7 == 0; });
}

testing::Message title(Method method, Precond precond, Index order) {
  return testing::Message() << name(method) << " with " << name(precond) << ", order " << order;
}

// (L U)^-1 b, by the textbook's ILU(0) on a dense matrix.
Dense ilu0_solve(const CsrPattern& pattern, const Dense& values, Dense b) {
  const Index n = pattern.order();
  Dense a(n, n);
  pattern.for_each([&](Index k, Index i, Index j) { a(i, j) = values.values[k]; });
  pattern.for_each([&](Index entry, Index i, Index k) {
    if (k >= i) return;
    a(i, k) /= a(k, k);
    for (Index later = entry + 1; later < pattern.offsets[i + 1]; ++later) {
      a(i, pattern.columns[later]) -= a(i, k) * a(k, pattern.columns[later]);
    }
    b(i, 0) -= a(i, k) * b(k, 0);
  });
  for (Index i = n - 1; i >= 0; --i) {
    for (Index j = i + 1; j < n; ++j) b(i, 0) -= a(i, j) * b(j, 0);
    b(i, 0) /= a(i, i);
  }
  return b;
}

TEST_P(BatchedSparse, SolvesEveryOrderWithEachMethodAndPreconditioner) {
  std::vector<Index> orders{1, 2, 8, 9, 17, 33, 53, 70, 300};
  if (emulated()) orders = {1, 12, 33};
  if (on_real_gpu()) {
    for (Index order = 3; order < 700; order += 1 + order / 16) orders.push_back(order);
  }
  for (const Index order : orders) {
    for (const Method method : batched_methods) {
      const CsrPattern pattern = order % 2 == 0 ? diagonals(order, {3, 7}) : scattered_arrow(order);
      const SparseSystems systems = dominant_systems(pattern, emulated() || order > 60 ? 3 : 35, method);
      for (const Precond precond : batched_preconds) {
        SCOPED_TRACE(title(method, precond, order));
        const SparseAnswers answers = solve(systems, {.solver = {.method = method, .precond = precond}});
        EXPECT_TRUE(answers.all(GABBRO_CONVERGED));
        EXPECT_EQ(std::ranges::count(answers.rows, -1), std::ssize(answers.rows));
      }
    }
  }
}

TEST_P(BatchedSparse, TakesAsManyIterationsAsTheSolverOfOneSystem) {
  const CsrPattern pattern = diagonals(90, {1, 9});
  for (const Method method : batched_methods) {
    const SparseSystems systems = dominant_systems(pattern, 1, method);
    for (const Precond precond : {Precond::none, Precond::jacobi}) {
      const SparseAnswers answers =
          solve(systems, {.solver = {.method = method, .precond = precond, .tolerance = 1e-5}});
      const auto a = SparseMatrix<Wide>::from_csr(Queue("cpu"), 90, 90, pattern.offsets, pattern.columns,
                                                  systems.values[0].values);
      const auto one = gabbro::solve(a, systems.b[0].values, {.method = method, .precond = precond, .tolerance = 1e-5});
      EXPECT_LE(std::abs(answers.iterations[0] - one.iterations), 1) << title(method, precond, 90);
    }
  }
}

TEST_P(BatchedSparse, Ilu0IsExactWhereNothingFillsIn) {
  const CsrPattern full = pattern_where(21, [](Index, Index) { return true; });
  for (const CsrPattern& pattern : {diagonals(emulated() ? 40 : 150, {1}), full}) {
    for (const Method method : batched_methods) {
      const SparseAnswers answers =
          solve(dominant_systems(pattern, 5, method), {.solver = {.method = method, .precond = Precond::ilu0}});
      EXPECT_TRUE(answers.all(GABBRO_CONVERGED));
      EXPECT_EQ(answers.iterations, std::vector<std::int32_t>(5, 1)) << title(method, Precond::ilu0, pattern.order());
    }
  }
}

// CG's first iterate is a multiple of (L U)^-1 b, whatever the matrix.
TEST_P(BatchedSparse, Ilu0DropsWhatFillsIn) {
  const CsrPattern lopsided = pattern_where(37, [](Index i, Index j) { return i == j || (i * i + 3 * j) % 5 == 0; });
  for (const CsrPattern& pattern : {diagonals(49, {1, 7}), scattered_arrow(45), lopsided}) {
    const SparseSystems systems = dominant_systems(pattern, 2, Method::bicgstab);
    const SparseAnswers answers =
        solve(systems, {.solver = {.method = Method::cg, .precond = Precond::ilu0, .max_iterations = 1}});
    for (int k = 0; k < 2; ++k) {
      const Dense z = ilu0_solve(pattern, systems.values[k], systems.b[k]);
      const Dense adjoint = apply(Op::adjoint, z);
      const Wide alpha = (adjoint * answers.x[k])(0, 0) / (adjoint * z)(0, 0);
      EXPECT_NEAR(alpha.real(), 1, 0.2);
      EXPECT_LT(norm1(answers.x[k] - alpha * z), 30 * kind.eps * norm1(z));
    }
  }
}

// The vectors, and with the factors twice as much, grow past each device's shared memory.
TEST_P(BatchedSparse, SolvesSystemsTooLargeForSharedMemory) {
  if (kind.bytes == 8 && (emulated() || queue.device().backend == Backend::opencl)) {
    GTEST_SKIP() << "the narrowest and the widest type will do where kernels are slow to build or to run";
  }
  Index most_bytes = emulated() ? 48'000 : 192'000;
  if (on_llvmpipe()) most_bytes = 6000;
  for (Index bytes = emulated() ? 24'000 : 3000; bytes <= most_bytes; bytes *= 2) {
    const Index order = bytes / kind.bytes;
    for (const Method method : batched_methods) {
      const Precond precond = method == Method::cg ? Precond::jacobi : Precond::ilu0;
      SCOPED_TRACE(title(method, precond, order));
      const Index count = emulated() || bytes > 12'000 ? 2 : 11;
      const SparseSystems systems = dominant_systems(diagonals(order, {order / 5, order / 3}), count, method);
      const double tolerance = emulated() ? 1e-3 : 1e-5;
      EXPECT_TRUE(solve(systems, {.solver = {.method = method, .precond = precond, .tolerance = tolerance}})
                      .all(GABBRO_CONVERGED));
    }
  }
}

TEST_P(BatchedSparse, SolvesSeventyThousandSystems) {
  if (kind.type != GABBRO_FLOAT && !on_real_gpu()) GTEST_SKIP() << "one type will do here";
  const SparseSystems systems = dominant_systems(diagonals(12, {1}), emulated() ? 100 : 70'000, Method::bicgstab);
  EXPECT_TRUE(solve(systems, {.solver = {.precond = Precond::ilu0}, .storage = BatchStorage::interleaved})
                  .all(GABBRO_CONVERGED));
}

TEST_P(BatchedSparse, EveryLayoutGivesTheSameBits) {
  const SparseSystems systems = dominant_systems(scattered_arrow(11), 5, Method::bicgstab);
  const Matrices guess = random_matrices(5, 11, 1);
  const SparseAnswers expected = solve(systems, {.guess = guess});
  EXPECT_TRUE(expected.all(GABBRO_CONVERGED));
  for (const BatchStorage storage : storages()) {
    const SparseAnswers answers = solve(systems, {.storage = storage, .guess = guess});
    EXPECT_TRUE(identical(answers.x, expected.x) && answers.residuals == expected.residuals) << storage;
  }
}

TEST_P(BatchedSparse, UnsortedAndDuplicateEntriesGiveTheSameBits) {
  const SparseSystems sorted = dominant_systems(scattered_arrow(14), 3, Method::cg);
  // Each row backwards, twice over, with halves.
  SparseSystems doubled{{}, Matrices(3), sorted.b};
  for (Index i = 0; i < 14; ++i) {
    const Index length = sorted.pattern.offsets[i + 1] - sorted.pattern.offsets[i];
    for (Index step = 0; step < 2 * length; ++step) {
      const Index entry = sorted.pattern.offsets[i + 1] - 1 - step % length;
      doubled.pattern.columns.push_back(sorted.pattern.columns[entry]);
      for (int k = 0; k < 3; ++k) doubled.values[k].values.push_back(sorted.values[k].values[entry] / 2.0);
    }
    doubled.pattern.offsets.push_back(doubled.pattern.size());
  }
  for (Dense& values : doubled.values) values = column_of(values.values);
  for (const Precond precond : batched_preconds) {
    const SparseRun run{.solver = {.precond = precond}};
    EXPECT_TRUE(identical(solve(doubled, run).x, solve(sorted, run).x)) << name(precond);
  }
}

TEST_P(BatchedSparse, EachSystemStopsAtItsOwnTolerance) {
  for (const Method method : batched_methods) {
    SparseSystems systems = dominant_systems(diagonals(30, {1, 5}), 1, method);
    systems.values.resize(5, systems.values[0]);
    systems.b.resize(5, systems.b[0]);
    const SparseAnswers answers = solve(systems, {.solver = {.method = method, .tolerance = 1e-3},
                                                  .tolerances = {1e-1, 0, 1e-6, 0, 1e-6},
                                                  .absolute_tolerances = {0, 0, 0, 1e-5, 100}});
    EXPECT_TRUE(answers.all(GABBRO_CONVERGED));
    const std::vector<std::int32_t>& taken = answers.iterations;
    EXPECT_TRUE(taken[0] < taken[1] && taken[1] < taken[2] && taken[1] < taken[3] && taken[4] == 0)
        << testing::PrintToString(taken);
  }
}

TEST_P(BatchedSparse, NothingToDoTakesNoIterations) {
  SparseSystems systems = full_system({4, 1, 1, 3}, {6, 7});
  systems.values.resize(3, systems.values[0]);
  systems.values[2] = column_of({0, 1, 1, 0});
  systems.b.resize(3, Dense(2, 1));
  const Dense exact = column_of({1, 2});
  for (const Method method : batched_methods) {
    const SparseAnswers answers =
        solve(systems, {.solver = {.method = method, .precond = Precond::ilu0}, .guess = Matrices(3, exact)});
    EXPECT_TRUE(answers.all(GABBRO_CONVERGED));
    EXPECT_EQ(answers.iterations, std::vector<std::int32_t>(3, 0));
    EXPECT_EQ(answers.residuals, std::vector<double>(3, 0));
    EXPECT_TRUE(identical(answers.x, {exact, Dense(2, 1), Dense(2, 1)}));
  }
  EXPECT_TRUE(solve({{}, Matrices(2, Dense(0, 1)), Matrices(2, Dense(0, 1))}, {}).all(GABBRO_CONVERGED));
  EXPECT_TRUE(solve({systems.pattern, {}, {}}, {}).outcomes.empty());
}

TEST_P(BatchedSparse, TheScaleOfBDoesNotMatter) {
  const double reach = std::ldexp(1.0, std::ilogb(kind.largest) * 3 / 4);
  for (const Method method : batched_methods) {
    SparseSystems systems = dominant_systems(diagonals(40, {1, 9}), 1, method);
    systems.values.resize(4, systems.values[0]);
    const Dense b = systems.b[0];
    // The last one's elements add up to more than the type holds.
    systems.b = {b, reach * b, (1 / reach) * b, std::ldexp(1.0, std::ilogb(kind.largest) - 3) * b};
    const SparseAnswers answers = solve(systems, {.solver = {.method = method}});
    EXPECT_TRUE(answers.all(GABBRO_CONVERGED));
    EXPECT_EQ(answers.iterations, std::vector<std::int32_t>(4, answers.iterations[0]));
  }
}

TEST_P(BatchedSparse, ConvergesFromAGuessThatIsFarOut) {
  const SparseSystems systems = dominant_systems(diagonals(20, {1, 4}), 1, Method::bicgstab);
  EXPECT_TRUE(solve(systems, {.guess = {rounded(kind, 1e20 * random_matrix(20, 1))}}).all(GABBRO_CONVERGED));
}

}  // namespace
}  // namespace gabbro::test
