// gabbro::solve with the direct methods.
#include "support/dense_solves.hpp"

namespace gabbro::test {
namespace {

using DenseSolve = OnDenseSolver;
GABBRO_FOR_EACH_KIND(DenseSolve);

// Partial pivoting doubles its last column at each step.
Dense with_growth(Index order) {
  Dense a = identity(order);
  for (Index i = 0; i < order; ++i) {
    for (Index j = 0; j < i; ++j) a(i, j) = -1;
    a(i, order - 1) = 1 - 0.37 * static_cast<double>(i % 3);
  }
  return a;
}

TEST_P(DenseSolve, ChoosesByShapeAndSymmetry) {
  const Index n = 37;
  Dense positive_diagonal = identity(n);
  positive_diagonal(0, 1) = positive_diagonal(1, 0) = 2;
  Dense nearly_hermitian = definite(70, 10);
  nearly_hermitian(69, 68) += 0.125;
  const std::vector<std::pair<Dense, Method>> cases{
      {with_condition(n, n, 10), Method::lu}, {definite(n, 10), Method::cholesky},
      {indefinite(n, 10), Method::lu},        {positive_diagonal, Method::lu},
      {nearly_hermitian, Method::lu},         {with_condition(n, 11, 10), Method::qr},
      {with_condition(11, n, 10), Method::qr}};
  for (const auto& [a, method] : cases) {
    const Solved solved = solve(a, random_matrix(a.rows, 1));
    EXPECT_TRUE(solved.converged()) << solved.message;
    EXPECT_EQ(solved.method, method);
    EXPECT_EQ(solved.rank, std::min(a.rows, a.cols));
    EXPECT_FALSE(solved.singular);
    EXPECT_EQ(solved.mixed, Mixed::unused);
    EXPECT_LT(solved.backward_error, 10 * kind.eps);
  }
}

TEST_P(DenseSolve, RunsTheMethodThatIsNamedOnManyColumns) {
  const Index n = 20;
  const std::vector<std::pair<Dense, Method>> cases{{definite(n, 10), Method::lu},
                                                    {definite(n, 10), Method::cholesky},
                                                    {indefinite(n, 10), Method::ldlt},
                                                    {indefinite(n, 10, Op::transpose), Method::ldlt},
                                                    {with_condition(n, n, 10), Method::qr}};
  // Each column has its own scale, and one is zero.
  Dense b = graded(random_matrix(n, 7), 1, 1e30);
  std::fill_n(&b(0, 2), n, 0);
  for (const auto& [a, method] : cases) {
    const Solved solved = solve(a, b, {.method = method});
    EXPECT_TRUE(solved.converged()) << solved.message;
    EXPECT_EQ(solved.method, method);
    EXPECT_EQ(solved.iterations, 0);
  }
  EXPECT_TRUE(solve(definite(n, 4), b.block(0, 0, n, 3), {.method = Method::cg}).converged());
}

TEST_P(DenseSolve, EstimatesTheCondition) {
  const Index n = 24;
  for (const Dense& a : {with_condition(n, n, 1e3), definite(n, 1e3)}) {
    const Solved solved = solve(a, identity(n), {.tolerance = 1e-2});
    const double condition = norm1(a) * norm1(solved.x);
    EXPECT_LT(solved.condition, 1.01 * condition);
    EXPECT_GT(solved.condition, condition / 3);
  }
}

TEST_P(DenseSolve, SolvesAtBothEndsOfTheRange) {
  // OpenCL lets a device read denormal floats as zero.
  const bool may_flush = single() && queue.device().backend == Backend::opencl;
  const double tiny = kind.least_normal * (may_flush ? 1 / kind.eps : 256);
  for (const Index cols : {12, 7}) {
    const Dense a = with_condition(12, cols, 10);
    const Dense b = random_matrix(12, 1);
    const Solved plain = solve(a, b);
    for (const double scale : {std::ldexp(1.0, std::ilogb(kind.largest) - 2), tiny}) {
      const Solved solved = solve(scale * a, scale * b);
      EXPECT_TRUE(solved.converged() && !solved.singular) << solved.message;
      EXPECT_NEAR(solved.condition, plain.condition, 0.01 * plain.condition);
    }
  }
  if (single()) {
    EXPECT_TRUE(solve(4 * identity(9), Dense(9, 1, kind.largest)).converged()) << "b's norm overflows";
  }
  const Dense one = identity(1);
  EXPECT_EQ(solve(kind.least_normal * one, 1024 * one).outcome, Outcome::not_finite);
  EXPECT_FALSE(solve((kind.largest / 4) * one, kind.least_normal * one).converged());
}

TEST_P(DenseSolve, SaysThatAMatrixIsSingular) {
  const Index n = 18;
  for (const Dense& a : {with_rank(n, n, n - 3), Dense(n, n, 1)}) {
    const Index rank = a(0, 0) == Wide(1) ? 1 : n - 3;
    const Solved hopeless = solve(a, random_matrix(n, 1));
    EXPECT_EQ(hopeless.outcome, Outcome::singular) << hopeless.message;
    EXPECT_TRUE(hopeless.singular && hopeless.residual < 1 && hopeless.condition * kind.eps > 1);
    EXPECT_EQ(hopeless.rank, rank);
    for (const Method method : {Method::automatic, Method::qr}) {
      const Solved consistent = solve(a, a * random_matrix(n, 1), {.method = method});
      EXPECT_TRUE(consistent.converged() && consistent.singular) << consistent.message;
      EXPECT_NE(consistent.message.find("singular"), std::string::npos);
    }
  }
  const Solved exactly = solve(Dense(2, 2, 1), identity(2), {.method = Method::lu});
  EXPECT_EQ(exactly.outcome, Outcome::singular);
  EXPECT_TRUE(exactly.row == 1 && exactly.column == 0 && std::isinf(exactly.condition));
}

TEST_P(DenseSolve, SolvesABadlyScaledMatrixWithAWarning) {
  const Dense a = graded(with_condition(10, 10, 3), 1, 1 / (kind.eps * kind.eps));
  for (const Method method : {Method::automatic, Method::qr}) {
    const Solved solved = solve(a, random_matrix(10, 1), {.method = method});
    EXPECT_TRUE(solved.converged() && solved.singular) << solved.message;
  }
}

// With many columns the residual is first a plain product, whose rounding would pass some of these.
TEST_P(DenseSolve, AStableAnswerThatMissesTheToleranceIsNoSuccess) {
  const Solved ill = solve(with_condition(16, 16, 1e-3 / kind.eps), random_matrix(16, 1), {.tolerance = 1e-7});
  EXPECT_EQ(ill.outcome, Outcome::precision_limit) << ill.message;
  EXPECT_TRUE(ill.backward_error < 4 * kind.eps && !ill.singular);
  for (const Index count : {1, 6}) {
    const Solved thirds = solve(3 * identity(1), Dense(1, count, 1), {.tolerance = kind.eps / 100});
    EXPECT_EQ(thirds.outcome, Outcome::precision_limit);
    EXPECT_NEAR(thirds.residual, kind.eps / 4, kind.eps / 100);
  }
}

TEST_P(DenseSolve, MendsPivotGrowth) {
  const Dense mild = with_growth(single() ? 18 : 40);
  const Solved refined = solve(mild, random_matrix(mild.rows, 1));
  EXPECT_TRUE(refined.converged() && refined.method == Method::lu && refined.iterations > 0) << refined.message;

  const Dense severe = with_growth(single() ? 70 : 140);
  const Dense b = random_matrix(severe.rows, 1);
  const Solved escalated = solve(severe, b);
  EXPECT_TRUE(escalated.converged() && escalated.method == Method::qr && !escalated.singular) << escalated.message;
  EXPECT_EQ(solve(severe, b, {.method = Method::lu}).outcome, Outcome::stagnated);
}

TEST_P(DenseSolve, FindsTheShortestLeastSquaresSolution) {
  for (const auto& [rows, cols, rank] : {std::array<Index, 3>{30, 12, 7}, {12, 30, 7}, {12, 30, 12}, {5, 3, 0}}) {
    const Dense a = with_rank(rows, cols, rank, 3);
    // The shortest solution lies in A's row space, and the rest of b is what A's columns cannot reach.
    const Dense shortest = apply(Op::adjoint, a) * random_matrix(rows, 6);
    const Dense noise = random_matrix(rows, 6);
    const Dense beyond = rank < rows ? residual_of(a, solve(a, noise).x, noise) : Dense(rows, 6);
    const Solved solved = solve(a, a * shortest + beyond);
    EXPECT_TRUE(solved.converged()) << solved.message;
    EXPECT_EQ(solved.rank, rank);
    EXPECT_EQ(solved.singular, rank < std::min(rows, cols));
    EXPECT_LE(frobenius(solved.x - shortest), 1000 * kind.eps * frobenius(shortest));
  }
  EXPECT_EQ(solve(with_singular_values(9, 3, {1, 0.5, 1e-3}), random_matrix(9, 1), {.rank_threshold = 0.02}).rank, 2);
}

TEST_P(DenseSolve, TheBackwardErrorOfACloseFitIsSmall) {
  const Dense a = with_condition(30, 8, 3);
  const Solved solved = solve(a, a * random_matrix(8, 1) + std::sqrt(kind.eps) * random_matrix(30, 1));
  EXPECT_LT(solved.backward_error, 10 * kind.eps) << solved.message;
}

TEST_P(DenseSolve, NamesWhatAMethodCannotTake) {
  const Dense b = random_matrix(9, 1);
  Dense a = definite(9, 10);
  a(4, 4) = -1;
  const Solved solved = solve(a, b, {.method = Method::cholesky});
  EXPECT_TRUE(solved.outcome == Outcome::not_positive_definite && solved.row == 4) << solved.message;
  for (const Method method : {Method::cholesky, Method::ldlt}) {
    EXPECT_EQ(solve(random_matrix(9, 9), b, {.method = method}).outcome, Outcome::not_symmetric);
  }
  EXPECT_TRUE(refused(Status::invalid_argument, {"9 x 4", "square", "qr"},
                      [&] { solve(random_matrix(9, 4), b, {.method = Method::lu}); }));
  EXPECT_TRUE(refused(Status::invalid_argument, {"lu", "jacobi"},
                      [&] { solve(a, b, {.method = Method::lu, .precond = Precond::jacobi}); }));
  EXPECT_TRUE(refused(Status::invalid_argument, {"b has 8", "9"}, [&] { solve(a, random_matrix(8, 2)); }));
}

TEST_P(DenseSolve, ANaNReachesTheStatus) {
  for (const Index cols : {6, 4}) {
    for (const double flaw : {std::nan(""), std::numeric_limits<double>::infinity()}) {
      Dense a = with_condition(6, cols, 3);
      Dense b = random_matrix(6, 7);
      b(3, 5) = flaw;
      const Solved of_b = solve(a, b);
      EXPECT_TRUE(of_b.outcome == Outcome::not_finite && of_b.column == 5 && of_b.columns[6].converged());
      a(1, 3) = flaw;
      EXPECT_EQ(solve(a, Dense(6, 1), {.mixed_precision = true}).outcome, Outcome::not_finite);
    }
  }
}

TEST_P(DenseSolve, TakesEmptySystems) {
  for (const auto& [rows, cols, count] : {std::array<Index, 3>{0, 0, 1}, {0, 3, 2}, {3, 0, 6}, {3, 3, 0}}) {
    EXPECT_TRUE(solve(random_matrix(rows, cols), random_matrix(rows, count), {.mixed_precision = true}).converged());
  }
}

TEST_P(DenseSolve, GivesTheSameBitsTwice) {
  const Dense a = with_condition(33, 33, 100);
  const Dense b = random_matrix(33, 2);
  EXPECT_TRUE(identical(solve(a, b).x, solve(a, b).x));
}

TEST_P(DenseSolve, SolvesLargeSystems) {
  if (!on_real_gpu() && queue.device().backend != Backend::cpu) GTEST_SKIP() << "too slow on this device";
  const Index n = on_real_gpu() ? 1300 : 270;
  EXPECT_TRUE(solve(with_condition(n, n, 30), random_matrix(n, 5)).converged());
  EXPECT_TRUE(solve(definite(n, 30), random_matrix(n, 2), {.mixed_precision = true}).converged());
  EXPECT_TRUE(solve(random_matrix(30 * n, 9), random_matrix(30 * n, 2)).converged());
  EXPECT_TRUE(solve(random_matrix(9, 30 * n), random_matrix(9, 2)).converged());
  EXPECT_TRUE(solve(with_condition(3, 3, 10), random_matrix(3, 4096)).converged());
}

class MixedSolve : public OnDenseSolver {
 protected:
  Solved solve_mixed(const Dense& a, const Dense& b) { return solve(a, b, {.mixed_precision = true}); }

  void expect_accurate(const Solved& solved) const {
    EXPECT_TRUE(solved.converged()) << solved.message;
    EXPECT_LE(solved.backward_error, 4 * kind.eps) << solved.message;
    EXPECT_EQ(std::ssize(solved.history), solved.iterations + 1);
  }
};
INSTANTIATE_TEST_SUITE_P(, MixedSolve, testing::Values(kind_of(GABBRO_DOUBLE), kind_of(GABBRO_COMPLEX_DOUBLE)),
                         testing::PrintToStringParamName());

TEST_P(MixedSolve, RefinesToDoublePrecision) {
  const Index n = on_real_gpu() ? 1100 : 40;
  for (const Dense& a : {with_condition(n, n, 3), definite(n, 3)}) {
    for (const auto& [scale, count] : {std::pair{1.0, 1}, {0x1p-900, 2}, {0x1p900, 10}}) {
      const Solved solved = solve_mixed(scale * a, random_matrix(n, count));
      expect_accurate(solved);
      EXPECT_EQ(solved.mixed, Mixed::refined);
      EXPECT_EQ(solved.method, a(0, 1) == std::conj(a(1, 0)) ? Method::cholesky : Method::lu);
      EXPECT_TRUE(solved.iterations >= 1 && solved.iterations <= 12) << solved.iterations;
    }
  }
}

// Even the emulated card gives this order's largest product to the TF32 kernel, which only real types have.
TEST_P(MixedSolve, RefinesFactorsOfTf32) {
  if (kind.complex || queue.device().backend != Backend::cuda) GTEST_SKIP() << "it needs CUDA and a real type";
  const Solved solved = solve_mixed(with_condition(260, 260, 3), random_matrix(260, 1));
  expect_accurate(solved);
  EXPECT_EQ(solved.mixed, Mixed::refined);
}

TEST_P(MixedSolve, TurnsToGmresForAFewSmallSingularValues) {
  const Index n = on_real_gpu() ? 600 : 40;
  // Below the rounding errors of the factors' own solves nothing converges. They grow with the order.
  const double for_large_order = kind.complex ? 6e-7 : 3e-7;
  const double small = on_real_gpu() ? for_large_order : 1.5e-7;
  std::vector<double> values(static_cast<std::size_t>(n), 1);
  std::fill_n(values.begin(), 6, small);
  const Dense a = with_singular_values(n, n, values);
  const Solved solved = solve(a, random_matrix(n, 2), {.tolerance = 1e-7, .mixed_precision = true});
  expect_accurate(solved);
  EXPECT_EQ(solved.mixed, Mixed::gmres);
  EXPECT_GT(solved.condition, 2e6);
}

// Cholesky does not see the change of rank 2 above the diagonal, so its factors alone do not converge fast.
TEST_P(MixedSolve, GmresRemovesAnErrorOfLowRank) {
  Dense a = definite(30, 3);
  a(0, 1) += kind.round({2, 1});
  a(0, 29) += 5;
  a(1, 29) -= 3;
  for (const double scale : {1.0, 0x1p-900, 0x1p900}) {
    const Solved solved = solve(scale * a, random_matrix(30, 1), {.method = Method::cholesky, .mixed_precision = true});
    expect_accurate(solved);
    EXPECT_EQ(solved.mixed, Mixed::gmres);
    EXPECT_LE(solved.iterations, on_real_gpu() ? 14 : 9);
  }
}

// Cholesky sees the identity. On this Jordan block the residual stands still until the last step.
TEST_P(MixedSolve, GmresOutlastsAPlateau) {
  constexpr Index length = 15;
  Dense a = identity(30);
  for (Index k = 1; k < length; ++k) a(k - 1, k) = 2;
  const Dense b = identity(30).block(0, length - 1, 30, 1);
  const Solved solved = solve(a, b, {.method = Method::cholesky, .mixed_precision = true});
  expect_accurate(solved);
  EXPECT_EQ(solved.mixed, Mixed::gmres);
}

TEST_P(MixedSolve, FallsBack) {
  const Index n = 40;
  Dense beyond_float = identity(n);
  beyond_float(3, 3) = 1e-60;
  for (const Dense& a : {with_condition(n, n, 1e13), definite(n, 1e13), beyond_float}) {
    const Solved solved = solve_mixed(a, a * random_matrix(n, 1));
    expect_accurate(solved);
    EXPECT_EQ(solved.mixed, Mixed::fell_back);
    EXPECT_EQ(solved.iterations, 0);
  }
  // Too many columns for GMRES.
  std::vector<double> values(n, 1);
  values[0] = 1e-9;
  const Solved many =
      solve(with_singular_values(n, n, values), random_matrix(n, 12), {.tolerance = 1e-4, .mixed_precision = true});
  expect_accurate(many);
  EXPECT_EQ(many.mixed, Mixed::fell_back);
}

// The factors' own solution is stable, but at this order its backward error is above eps.
TEST_P(MixedSolve, RefinesAsFarAfterFallingBack) {
  const Index n = emulated() ? 40 : 300;
  Dense a = random_matrix(n, n);
  for (Index i = 0; i < n; ++i) a(i, n - 1) = a(i, 0) + 1e-12 * a(i, n - 1);
  const Solved solved = solve_mixed(a, a * random_matrix(n, 2));
  expect_accurate(solved);
  EXPECT_EQ(solved.mixed, Mixed::fell_back);
  EXPECT_LE(solved.backward_error, kind.eps);
}

// Rounded to single precision it is regular, and refinement converges on this b.
TEST_P(MixedSolve, SeesThatAMatrixIsSingular) {
  const Dense a = with_rank(30, 30, 29);
  const Solved solved = solve_mixed(a, a * random_matrix(30, 1));
  EXPECT_TRUE(solved.singular && solved.mixed == Mixed::fell_back) << solved.message;
}

}  // namespace
}  // namespace gabbro::test
