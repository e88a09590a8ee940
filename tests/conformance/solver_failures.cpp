// Systems that cannot be solved, or only just: the report tells the truth, and x stays finite.
#include "support/systems.hpp"

namespace gabbro::test {
namespace {

template <class T>
class Failure : public OnDevice<T> {
 protected:
  Report checked(const System<T>& system, const std::vector<T>& b, const SolverOptions& options) {
    const auto solution = solve(system.on(this->queue), b, options);
    EXPECT_TRUE(truthful(solution, system, solution.best_iterate().to_host(), b,
                         options.tolerance > 0 ? options.tolerance : default_tolerance<T>));
    EXPECT_EQ(std::ssize(solution.history), solution.iterations + 1);
    return static_cast<const Report&>(solution);
  }
};
TYPED_TEST_SUITE(Failure, Scalars, ScalarNames);

TYPED_TEST(Failure, NothingToDoTakesNoIterations) {
  using T = TypeParam;
  const auto a = laplacian<T>(3).on(this->queue);
  const std::vector<T> ones(3, T{1});
  const std::vector<T> zeros(3);
  const std::vector<T> row_sums{T{1}, T{0}, T{1}};
  for (const Method method : swept_methods<T>()) {
    for (const auto& [b, expected] : {std::pair{zeros, zeros}, {row_sums, ones}}) {
      const auto solution = solve(a, b, {.method = method}, {.guess = ones});
      EXPECT_EQ(solution.x().to_host(), expected);
      EXPECT_EQ(solution.iterations, 0);
      EXPECT_EQ(solution.residual, 0);
    }
    EXPECT_EQ(solve(a, zeros, {.method = method}).x().to_host(), zeros);
    EXPECT_TRUE(solve(System<T>{}.on(this->queue), std::vector<T>{}, {.method = method}).converged());
  }
}

TYPED_TEST(Failure, TheCapIsNamedWithTheTrueResidual) {
  using T = TypeParam;
  System<T> hilbert{.n = 48};
  for (Index i = 0; i < 48; ++i) {
    for (Index j = 0; j < 48; ++j) hilbert.add(i, j, number<T>(1 / static_cast<double>(i + j + 1)));
  }
  const auto b = random_vector<T>(this->rng, 48);
  for (const Method method : swept_methods<T>()) {
    const Report report = this->checked(hilbert, b, {.method = method, .max_iterations = 3, .restart = 2});
    EXPECT_EQ(report.outcome, Outcome::not_converged) << report.message;
    EXPECT_EQ(report.iterations, 3);
  }
  const auto failed = solve(hilbert.on(this->queue), b, {.max_iterations = 1});
  EXPECT_THROW(static_cast<void>(failed.x()), SolveFailed);
  EXPECT_TRUE(refused(Status::not_solved, {"cap"}, [&] { static_cast<void>(failed.x()); }));
}

TYPED_TEST(Failure, ATolerancePastThePrecisionIsStagnation) {
  using T = TypeParam;
  const auto b = random_vector<T>(this->rng, 40);
  for (const Method method : swept_methods<T>()) {
    // Some methods would take thousands of iterations on the harder system.
    const auto system = laplacian<T>(40, std::ranges::count(fused_methods, method) > 0 ? 0.01 : 30);
    const Report report = this->checked(
        system, b, {.method = method, .precond = Precond::jacobi, .tolerance = eps<T> / 50, .restart = 40});
    EXPECT_EQ(report.outcome, Outcome::stagnated) << report.message;
    EXPECT_LT(report.residual, 200 * eps<T>);
  }
}

using SingleFailure = Failure<float>;

TEST_F(SingleFailure, CgsRecurrenceDoesNotPassForTheResidual) {
  const auto system = laplacian<float>(emulated() ? 300 : 1570);
  const auto b = random_vector<float>(rng, system.n);
  const Report report = checked(system, b, {.method = Method::cg, .precond = Precond::jacobi, .tolerance = 1e-7});
  EXPECT_EQ(report.outcome, Outcome::stagnated) << report.message;
}

TYPED_TEST(Failure, AMethodSolvesTheSwapOrNamesItsBreakdown) {
  using T = TypeParam;
  const auto swap = dense_system<T>({{0, 1}, {1, 0}});
  const std::vector<T> b{T{1}, T{0}};
  const std::array zero_pivot{Method::bicgstab, Method::bicg, Method::cgs, Method::qmr, Method::tfqmr};
  for (const Method method : swept_methods<T>()) {
    if (method == Method::cg || method == Method::refinement) continue;
    EXPECT_EQ(this->checked(swap, b, {.method = method}).outcome,
              std::ranges::count(zero_pivot, method) > 0 ? Outcome::breakdown : Outcome::converged)
        << name(method);
  }
}

// Here the shadow residual is orthogonal to the second residual.
TYPED_TEST(Failure, BicgstabRestartsAfterABreakdown) {
  using T = TypeParam;
  const auto system = dense_system<T>({{1, 0, 0}, {3, 2, 1}, {1, -1, 4}});
  EXPECT_TRUE(
      this->checked(system, {T{1}, T{0}, T{0}}, {.method = Method::bicgstab, .precond = Precond::none}).converged());
}

TYPED_TEST(Failure, AnInconsistentSystemFails) {
  using T = TypeParam;
  std::vector methods{Method::automatic};
  std::ranges::copy(swept_methods<T>(), std::back_inserter(methods));
  for (const Method method : methods) {
    const SolverOptions options{.method = method, .max_iterations = emulated() ? 8 : 40};
    const Report report = this->checked(dense_system<T>({{1, 0}, {0, 0}}), {T{1}, T{1}}, options);
    EXPECT_FALSE(report.converged());
    if (report.method == Method::gmres || method == Method::minres || method == Method::lsqr) {
      EXPECT_NEAR(report.residual, std::sqrt(0.5), 1e-5);
    }
    EXPECT_EQ(this->checked(System<T>{.n = 2}, {T{1}, T{1}}, options).residual, 1);
  }
}

// The products are so large that b vanishes beside their rounding errors, which then cancel.
TYPED_TEST(Failure, AHugeNullVectorDoesNotPassForASolution) {
  using T = TypeParam;
  const auto system = dense_system<T>({{0.1, 0.1}, {0.1, 0.1}});
  const T huge = number<T>(1e3 / 7 / eps<T> / eps<T>);
  const std::vector<T> guess{huge, -huge};
  const std::vector<T> b{T{1}, T{2}};
  const auto solution = solve(system.on(this->queue), b, {.max_iterations = 10}, {.guess = guess});
  EXPECT_FALSE(solution.converged());
  EXPECT_GT(solution.residual, 0.3);
}

// Far out in the null space, the operator's own rounding can land exactly on b.
TYPED_TEST(Failure, AMatrixFreeProductsRoundingDoesNotPassForASolution) {
  using T = TypeParam;
  const auto apply = [](const Queue& on, VectorView<const T> x, VectorView<T> y) {
    const auto in = to_host(on, x);
    const volatile Real<T> rounded = 3 * std::real(in[0]);
    copy(on, std::vector<T>{T{rounded} - in[1], T{0}}, y);
  };
  // 3 x0 rounds to x1 + 4, but is x1 + 3.
  const auto x0 = static_cast<Real<T>>(1.5 / eps<T> + 1);
  const std::vector<T> guess{T{x0}, T{static_cast<Real<T>>(4.5 / eps<T>)}};
  const Operator<T> a(this->queue, 2, 2, apply);
  const auto solution = solve(a, std::vector<T>{T{4}, T{0}}, {.max_iterations = 1}, {.guess = guess});
  EXPECT_FALSE(solution.converged() && solution.iterations == 0) << solution.message;
}

TEST_F(SingleFailure, ADenormalResidualDoesNotVanish) {
  const auto solution = solve(dense_system<float>({{0.3}}).on(queue), std::vector<float>{1.001e-43F});
  // A device that flushes denormals sees b = 0.
  EXPECT_TRUE(!solution.converged() || solution.x().to_host().front() == 0) << solution.message;
}

TEST_F(SingleFailure, AnExactGuessIsAcceptedHoweverLongARow) {
  System<float> arrow{.n = emulated() ? 30'000 : 300'000};
  for (Index i = 0; i < arrow.n; ++i) arrow.add(0, i, 0.1F);
  for (Index i = 1; i < arrow.n; ++i) arrow.add(i, i, 1);
  const std::vector<float> ones(arrow.n, 1);
  std::vector<float> b = ones;
  b[0] = static_cast<float>(double{0.1F} * static_cast<double>(arrow.n));
  const auto solution = solve(arrow.on(queue), b, {.tolerance = 1e-6, .max_iterations = 1}, {.guess = ones});
  EXPECT_TRUE(solution.converged() && solution.iterations == 0) << solution.message;
}

// On a singular system whose b is just outside the range, these methods come close and then diverge.
TEST_F(SingleFailure, TheBestIterateSurvivesADivergence) {
  auto neumann = laplacian<float>(40);
  neumann.add(0, 0, -1);
  neumann.add(39, 39, -1);
  std::vector<float> b(40, 1e-3F);
  for (Index i = 0; i < 40; ++i) b[i] += i < 20 ? 1 : -1;
  for (const Method method : {Method::cg, Method::bicgstab}) {
    const Report report = checked(neumann, b, {.method = method, .precond = Precond::none, .max_iterations = 200});
    EXPECT_FALSE(report.converged());
    EXPECT_LT(report.residual, 0.05) << report.message;
  }
}

TEST_F(SingleFailure, TheLastIterateIsKeptOnRequest) {
  const auto system = laplacian<float>(200);
  const std::vector<float> b(system.n, 1);
  const SolverOptions capped{.method = Method::cg, .max_iterations = 5};
  EXPECT_EQ(solve(system.on(queue), b, capped).residual, 1);
  const auto last = solve(system.on(queue), b, capped, {.last_iterate = true});
  EXPECT_GT(last.residual, 1);
  EXPECT_TRUE(truthful(last, system, last.best_iterate().to_host(), b));
}

TYPED_TEST(Failure, CgSaysThatAMatrixIsIndefinite) {
  using T = TypeParam;
  const auto b = random_vector<T>(this->rng, 200);
  for (const Precond precond : {Precond::none, Precond::jacobi}) {
    const Report report = this->checked(laplacian<T>(200, -0.5), b, {.method = Method::cg, .precond = precond});
    EXPECT_EQ(report.outcome, Outcome::not_positive_definite) << report.message;
  }
}

TYPED_TEST(Failure, JacobiNamesTheRowThatItCannotInvert) {
  using T = TypeParam;
  auto system = dense_system<T>({{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}, {0, 0, 1, 0}});
  for (const bool stored : {false, true}) {
    if (stored) system.add(2, 2, T{0});
    const Report report = this->checked(system, std::vector<T>(4, T{1}), {.precond = Precond::jacobi});
    EXPECT_EQ(report.outcome, Outcome::zero_diagonal);
    EXPECT_EQ(report.row, 2);
    EXPECT_NE(report.message.find("row 2"), std::string::npos);
  }
}

TYPED_TEST(Failure, ANanOrAnInfinityIsNeverASuccess) {
  using T = TypeParam;
  const auto system = laplacian<T>(50, 1);
  const std::vector<T> ones(50, T{1});
  for (const double poison : {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
    auto bad_system = system;
    bad_system.values[17] = number<T>(poison);
    auto bad_vector = ones;
    bad_vector[17] = number<T>(poison);
    const auto a = system.on(this->queue);
    const auto poisoning = [&](const Queue& on, VectorView<const T>, VectorView<T> y) { copy(on, bad_vector, y); };
    for (const Method method : swept_methods<T>()) {
      for (const auto& solution :
           {solve(bad_system.on(this->queue), ones, {.method = method}),
            solve(bad_system.on(this->queue), std::vector<T>(50), {.method = method}),
            solve(a, bad_vector, {.method = method}), solve(a, ones, {.method = method}, {.guess = bad_vector}),
            solve(Operator<T>(this->queue, 50, 50, poisoning, {.adjoint = poisoning}), ones, {.method = method})}) {
        EXPECT_EQ(solution.outcome, Outcome::not_finite) << solution.message;
        EXPECT_TRUE(all_finite(solution.best_iterate().to_host()));
      }
    }
  }
}

// Small integers make singular, indefinite and degenerate systems common.
TYPED_TEST(Failure, EveryReportOnRandomSystemsIsTruthful) {
  using T = TypeParam;
  int converged = 0;
  int failed = 0;
  const int trials = emulated() ? 20 : 60;
  for (int trial = 0; trial < trials; ++trial) {
    System<T> system{.n = 1 + static_cast<Index>(this->rng() % 6)};
    const auto small = [&] { return static_cast<double>(this->rng() % 5) - 2; };
    for (Index k = 0; k < 3 * system.n; ++k) {
      const double re = small();
      system.add(k % system.n, static_cast<Index>(this->rng() % system.n), number<T>(re, small()));
    }
    const auto b = random_vector<T>(this->rng, system.n);
    for (const Method method : swept_methods<T>()) {
      if (emulated() && std::ranges::count(fused_methods, method) == 0 && this->rng() % 5 != 0) continue;
      ++(this->checked(system, b, {.method = method, .max_iterations = emulated() ? 12 : 40}).converged() ? converged
                                                                                                          : failed);
    }
  }
  // Both verdicts were put to the test.
  EXPECT_GT(converged, 0);
  EXPECT_GT(failed, 0);
}

}  // namespace
}  // namespace gabbro::test
