// Sparse systems of a batch that cannot be solved. The fixture checks each residual, and that each x is finite.
#include "support/sparse_batches.hpp"

namespace gabbro::test {
namespace {

using BatchedSparseFailure = OnSparseBatches;
GABBRO_FOR_EACH_KIND(BatchedSparseFailure);

SparseSystems laplacian(const Kind& kind, const Dense& b, double shift) {
  SparseSystems systems{diagonals(b.rows, {1}), {Dense(3 * b.rows - 2, 1, -1)}, {b}};
  systems.pattern.for_each([&](Index k, Index i, Index j) {
    if (i == j) systems.values[0].values[k] = kind.round(2 + shift);
  });
  return systems;
}

TEST_P(BatchedSparseFailure, TheCapIsNamed) {
  const Index order = emulated() ? 16 : 48;
  std::vector<Wide> hilbert;
  for (Index k = 0; k < order * order; ++k) {
    const Index denominator = k / order + k % order + 1;
    hilbert.push_back(kind.round(1 / static_cast<double>(denominator)));
  }
  for (const Method method : batched_methods) {
    const SparseAnswers answers =
        solve(full_system(hilbert, std::vector<Wide>(order, 1)), {.solver = {.method = method, .max_iterations = 3}});
    EXPECT_EQ(answers.outcomes[0], GABBRO_NOT_CONVERGED);
    EXPECT_EQ(answers.iterations[0], 3);
    EXPECT_LT(answers.residuals[0], 1);
  }
}

TEST_P(BatchedSparseFailure, ATolerancePastThePrecisionIsStagnation) {
  const SparseSystems systems = laplacian(kind, random_matrix(emulated() ? 10 : 40, 1), 0.01);
  for (const Method method : batched_methods) {
    const SparseAnswers answers = solve(systems, {.solver = {.method = method, .tolerance = kind.eps / 50}});
    EXPECT_EQ(answers.outcomes[0], GABBRO_STAGNATED) << name(method);
    EXPECT_LT(answers.residuals[0], 200 * kind.eps);
  }
}

TEST_P(BatchedSparseFailure, CgsRecurrenceDoesNotPassForTheResidual) {
  if (kind.type != GABBRO_FLOAT) GTEST_SKIP() << "a case for float";
  const SparseSystems systems = laplacian(kind, random_matrix(emulated() || on_llvmpipe() ? 100 : 1570, 1), 0);
  const SparseAnswers answers = solve(systems, {.solver = {.method = Method::cg, .tolerance = 1e-7}});
  EXPECT_EQ(answers.outcomes[0], GABBRO_STAGNATED);
}

TEST_P(BatchedSparseFailure, ASolveThatTheDriverCutsShortIsNoSuccess) {
  if (!on_llvmpipe()) GTEST_SKIP() << "only llvmpipe limits its loops";
  const SparseSystems systems = laplacian(kind, random_matrix(1570, 1), 0);
  // The fixture checks the residual of any other ending.
  const SparseAnswers answers = solve(systems, {.solver = {.method = Method::cg}, .may_be_cut_short = true});
  EXPECT_NE(answers.outcomes[0], GABBRO_CONVERGED);
}

TEST_P(BatchedSparseFailure, BicgstabNamesItsBreakdownOrRestarts) {
  EXPECT_EQ(solve(full_system({0, 1, 1, 0}, {1, 0}), {}).outcomes[0], GABBRO_BREAKDOWN);
  // Here the shadow residual is orthogonal to the second residual.
  const SparseSystems curable = full_system({1, 0, 0, 3, 2, 1, 1, -1, 4}, {1, 0, 0});
  EXPECT_EQ(solve(curable, {.solver = {.precond = Precond::none}}).outcomes[0], GABBRO_CONVERGED);
}

TEST_P(BatchedSparseFailure, AnInconsistentSystemFails) {
  const SparseSystems no_entries{{{0, 0, 0}, {}}, {Dense(0, 1)}, {Dense(2, 1, 1)}};
  for (const Method method : batched_methods) {
    const SparseRun run{.solver = {.method = method}};
    EXPECT_GT(solve(full_system({1, 0, 0, 0}, {1, 1}), run).outcomes[0], GABBRO_CONVERGED);
    const SparseAnswers answers = solve(no_entries, run);
    EXPECT_GT(answers.outcomes[0], GABBRO_CONVERGED);
    EXPECT_EQ(answers.residuals[0], 1);
  }
}

// The products are so large that b vanishes beside their rounding errors, which then cancel.
TEST_P(BatchedSparseFailure, AHugeNullVectorDoesNotPassForASolution) {
  const Wide huge = kind.round(1e3 / 7 / kind.eps / kind.eps);
  const SparseAnswers answers = solve(full_system(std::vector<Wide>(4, kind.round(0.1)), {1, 2}),
                                      {.solver = {.max_iterations = 10}, .guess = {column_of({huge, -huge})}});
  EXPECT_GT(answers.outcomes[0], GABBRO_CONVERGED);
  EXPECT_GT(answers.residuals[0], 0.3);
}

TEST_P(BatchedSparseFailure, CgSaysThatAMatrixIsIndefiniteAndSolvesANegativeOne) {
  const SparseRun run{.solver = {.method = Method::cg}};
  EXPECT_EQ(solve(laplacian(kind, random_matrix(60, 1), -0.5), run).outcomes[0], GABBRO_NOT_POSITIVE_DEFINITE);
  EXPECT_EQ(solve(laplacian(kind, random_matrix(60, 1), -6), run).outcomes[0], GABBRO_CONVERGED);
}

TEST_P(BatchedSparseFailure, AZeroOrAbsentDiagonalEntryIsNamed) {
  const auto outcome_and_row = [&](const SparseSystems& systems, Precond precond) {
    const SparseAnswers answers = solve(systems, {.solver = {.precond = precond}});
    return std::pair(answers.outcomes[0], answers.rows[0]);
  };
  const std::pair<int, int> solved{GABBRO_CONVERGED, -1};
  const std::pair<int, int> row_1{GABBRO_ZERO_DIAGONAL, 1};
  const SparseSystems zero = full_system({2, 1, 0, 1, 0, 1, 0, 1, 3}, {1, 2, 4});
  const SparseSystems absent{{{0, 2, 4, 6}, {0, 1, 0, 2, 1, 2}}, {column_of({2, 1, 1, 1, 1, 3})}, zero.b};
  const SparseSystems zero_pivot = full_system({2, 2, 0, 1, 1, 1, 0, 1, 3}, {1, 2, 4});
  EXPECT_EQ(outcome_and_row(zero, Precond::jacobi), row_1);
  EXPECT_EQ(outcome_and_row(zero, Precond::ilu0), solved) << "elimination fills the pivot in";
  EXPECT_EQ(outcome_and_row(absent, Precond::jacobi), row_1);
  EXPECT_EQ(outcome_and_row(absent, Precond::ilu0), row_1);
  EXPECT_EQ(outcome_and_row(absent, Precond::automatic), solved);
  EXPECT_EQ(outcome_and_row(zero_pivot, Precond::ilu0), row_1);
  EXPECT_EQ(outcome_and_row(zero_pivot, Precond::jacobi), solved);
}

TEST_P(BatchedSparseFailure, NoSystemHarmsItsNeighbours) {
  constexpr Index count = 11;
  const double infinity = std::numeric_limits<double>::infinity();
  for (const Method method : batched_methods) {
    const SparseSystems sound = dominant_systems(diagonals(7, {1, 3}), count, method);
    SparseSystems spoiled = sound;
    spoiled.values[0].values[5] = std::nan("");
    spoiled.values[2].values[0] = infinity;
    spoiled.b[3].values[6] = -infinity;
    spoiled.values[6] = Dense(sound.pattern.size(), 1);
    for (const Precond precond : {Precond::jacobi, Precond::ilu0}) {
      SparseRun run{.solver = {.method = method, .precond = precond}, .guess = random_matrices(count, 7, 1)};
      const SparseAnswers alone = solve(sound, run);
      run.guess[5].values[1] = std::nan("");
      run.tolerances.assign(count, 0);
      run.tolerances[8] = -1;
      run.active.assign(count, 1);
      run.active[9] = 0;
      const SparseAnswers answers = solve(spoiled, run);
      EXPECT_EQ(answers.outcomes,
                (std::vector<std::int32_t>{GABBRO_NOT_FINITE, GABBRO_CONVERGED, GABBRO_NOT_FINITE, GABBRO_NOT_FINITE,
                                           GABBRO_CONVERGED, GABBRO_NOT_FINITE, GABBRO_ZERO_DIAGONAL, GABBRO_CONVERGED,
                                           GABBRO_INFO_BAD_TOLERANCE, unset, GABBRO_CONVERGED}));
      for (const int k : {1, 4, 7, 10}) {
        EXPECT_TRUE(identical(answers.x[k], alone.x[k]) && answers.iterations[k] == alone.iterations[k]) << k;
      }
      for (const int k : {8, 9}) {
        EXPECT_TRUE(identical(answers.x[k], run.guess[k])) << k;
        EXPECT_TRUE(answers.iterations[k] == unset && answers.rows[k] == unset && answers.residuals[k] == unset) << k;
      }
    }
  }
}

TEST_P(BatchedSparseFailure, ASizeOfItsOwnThatDoesNotFitIsThatSystemsFault) {
  SparseSystems systems = dominant_systems(diagonals(6, {1}), 3, Method::bicgstab);
  systems.values[0] = random_matrix(15, 1);
  systems.b[2] = random_matrix(7, 1);
  const SparseAnswers answers = solve(systems, {.storage = BatchStorage::variable});
  EXPECT_EQ(answers.outcomes,
            (std::vector<std::int32_t>{GABBRO_INFO_MISMATCH, GABBRO_CONVERGED, GABBRO_INFO_MISMATCH}));
  EXPECT_TRUE(identical(answers.x[0], Dense(6, 1, std::nan(""))));
}

}  // namespace
}  // namespace gabbro::test
