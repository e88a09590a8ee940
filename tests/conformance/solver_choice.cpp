// The automatic choice. Its prices differ between devices, so each case is one that no price makes doubtful.
#include <gabbro/io.hpp>

#include "support/grids.hpp"

namespace gabbro::test {
namespace {

bool is_direct(Method method) { return method == Method::sparse_lu || (method >= Method::lu && method <= Method::qr); }

// Krylov methods gain nothing on a cyclic shift until their space is the whole.
template <class T>
System<T> cyclic_shift(Index n) {
  System<T> system{.n = n};
  for (Index i = 0; i < n; ++i) system.add(i, (i + 1) % n, number<T>(1, 0.5));
  return system;
}

template <class T>
std::vector<T> first_unit_vector(Index n) {
  std::vector<T> b(n);
  b.front() = 1;
  return b;
}

void expect_whole_account(const Report& report) {
  Index iterations = 0;
  double seconds = 0;
  for (const Attempt& made : report.attempts) {
    iterations += made.iterations;
    seconds += made.setup_seconds + made.solve_seconds;
    EXPECT_NE(made.method, Method::automatic);
    EXPECT_NE(made.precond, Precond::automatic);
    EXPECT_GT(made.solve_seconds, 0);
    EXPECT_TRUE(made.reason.ends_with('.')) << made.reason;
    EXPECT_FALSE(made.reason.starts_with("a ")) << made.reason;
    EXPECT_EQ(made.outcome == Outcome::converged, report.converged() && &made == &report.attempts.back());
  }
  EXPECT_EQ(iterations, report.iterations);
  EXPECT_EQ(std::ssize(report.history), iterations + 1);
  EXPECT_NEAR(seconds, report.setup_seconds + report.solve_seconds, 1e-9);
  EXPECT_NE(report.outcome, Outcome::abandoned);
}

template <class T>
using Choice = OnDevice<T>;
TYPED_TEST_SUITE(Choice, Scalars, ScalarNames);

TYPED_TEST(Choice, EscalatesEarlyTellsWhyAndRemembers) {
  using T = TypeParam;
  const auto system = cyclic_shift<T>(emulated() ? 200 : 5000);
  const auto b = first_unit_vector<T>(system.n);
  std::vector<T> x(b.size());
  Solver solver(system.on(this->queue));
  const Report first = solver.solve(b, x);
  SCOPED_TRACE(story_of(first));
  EXPECT_TRUE(first.converged() && truthful(first, system, x, b));
  ASSERT_GT(first.attempts.size(), 1U);
  EXPECT_LE(first.attempts.front().iterations, 60);
  EXPECT_NE(first.attempts[1].reason.find("gmres"), std::string::npos);
  expect_whole_account(first);

  const auto other = random_vector<T>(this->rng, system.n);
  const Report second = solver.solve(other, x);
  EXPECT_TRUE(second.converged() && truthful(second, system, x, other));
  ASSERT_EQ(second.attempts.size(), 1U);
  EXPECT_EQ(second.method, first.method);
  EXPECT_EQ(second.precond, first.precond);
  EXPECT_TRUE(second.attempts.front().reason.starts_with("An earlier solve"));
}

using Ladder = OnDevice<double>;

// It learns the names from the library, and so covers a new row of either table.
TEST_F(Ladder, EveryMethodAndPreconditionerWithANameCanBeAskedFor) {
  const auto system = laplacian<double>(20, 1);
  const auto b = random_vector<double>(rng, system.n);
  const auto expect_used = [&](Method method, Precond precond) {
    const auto solution = solve(system.on(queue), b, {.method = method, .precond = precond});
    EXPECT_TRUE(solves(solution, system, b)) << story_of(solution);
    EXPECT_EQ(solution.method, method);
    EXPECT_TRUE(precond == Precond::automatic || solution.precond == precond) << name(precond);
  };
  gabbro_method method = GABBRO_METHOD_CG;
  for (; gabbro_method_name(method) != nullptr; ++method) expect_used(static_cast<Method>(method), Precond::automatic);
  EXPECT_GT(method, GABBRO_METHOD_SPARSE_LU);
  gabbro_precond precond = GABBRO_PRECOND_NONE;
  for (; gabbro_precond_name(precond) != nullptr; ++precond) {
    if (precond != GABBRO_PRECOND_CUSTOM) expect_used(Method::gmres, static_cast<Precond>(precond));
  }
  EXPECT_GT(precond, GABBRO_PRECOND_CUSTOM);
}

TEST_F(Ladder, AnEasySystemOfAnySizeGetsNoSetUp) {
  const auto system = laplacian<double>(emulated() ? 3000 : 100'000, 1);
  const auto b = random_vector<double>(rng, system.n);
  const auto solution = solve(system.on(queue), b);
  EXPECT_TRUE(solves(solution, system, b));
  EXPECT_EQ(solution.attempts.size(), 1U);
  EXPECT_EQ(solution.precond, Precond::jacobi);
}

TEST_F(Ladder, AHardDiffusionProblemGoesStraightToMultigrid) {
  const bool on_cpu = queue.device().backend == Backend::cpu;
  const auto system = on_cpu ? system_on<double>({.side = 400}) : laplacian<double>(emulated() ? 8000 : 50'000);
  const auto b = in_range_of(system, rng);
  for (const Method method : {Method::automatic, Method::cg}) {
    const auto solution = solve(system.on(queue), b, {.method = method});
    EXPECT_TRUE(solves(solution, system, b));
    EXPECT_EQ(solution.attempts.size(), 1U) << story_of(solution);
    EXPECT_EQ(solution.precond, Precond::amg);
  }
}

TEST_F(Ladder, ChainsOfStrongLinksGetAnIncompleteFactorizationOnTheCpu) {
  if (queue.device().backend != Backend::cpu) GTEST_SKIP() << "Other devices pay for each level of a triangular solve.";
  const auto a = read_sparse<double>(queue, "anisotropic7:48");
  const auto solution = solve(a, random_vector<double>(rng, a.rows()));
  EXPECT_TRUE(solution.converged());
  EXPECT_EQ(solution.attempts.size(), 1U) << story_of(solution);
  EXPECT_EQ(solution.precond, Precond::ic0);
  EXPECT_LT(solution.iterations, 25);
}

TEST_F(Ladder, AForbiddenFactorizationIsNeverBegun) {
  const auto singular = system_on<double>({.side = 6, .wind = 1, .walls = false});
  const auto b = random_vector<double>(rng, singular.n);
  const auto solution = solve(singular.on(queue), b, {.forbid_direct = true});
  EXPECT_FALSE(solution.converged());
  EXPECT_TRUE(truthful(solution, singular, solution.best_iterate().to_host(), b));
  EXPECT_GT(solution.attempts.size(), 1U);
  for (const Attempt& made : solution.attempts) EXPECT_FALSE(is_direct(made.method)) << story_of(solution);
  expect_whole_account(solution);
}

TEST_F(Ladder, SolvesConvectionAndIndefiniteSystemsWithoutFactoring) {
  const Index side = emulated() ? 10 : 40;
  for (const Grid& grid : {Grid{side, 0.1}, Grid{side, 100}, Grid{side, 0, -0.7}, Grid{side, 1, -0.3}}) {
    const auto system = system_on<double>(grid);
    const auto b = in_range_of(system, rng);
    const auto solution = solve(system.on(queue), b, {.forbid_direct = true});
    EXPECT_TRUE(solves(solution, system, b)) << story_of(solution);
    expect_whole_account(solution);
  }
}

TEST_F(Ladder, ARightHandSideOutsideTheRangeIsNamedAndFitted) {
  for (const Index side : {Index{5}, Index{emulated() ? 8 : 70}}) {
    const auto system = system_on<double>({.side = side, .walls = false});
    auto b = in_range_of(system, rng);
    const auto consistent = solve(system.on(queue), b);
    EXPECT_TRUE(solves(consistent, system, b));
    EXPECT_TRUE(consistent.singular);

    for (double& value : b) value += 0.01;
    const auto solution = solve(system.on(queue), b);
    const double least = 0.01 * std::sqrt(system.n / std::inner_product(b.begin(), b.end(), b.begin(), 0.0));
    EXPECT_EQ(solution.outcome, Outcome::singular) << story_of(solution);
    EXPECT_TRUE(truthful(solution, system, solution.best_iterate().to_host(), b));
    EXPECT_NEAR(solution.residual, least, 0.01 * least) << story_of(solution);
    expect_whole_account(solution);
  }
}

TEST_F(Ladder, ACapCountsAllAttemptsTogether) {
  const auto system = system_on<double>({.side = 10, .wind = 1, .walls = false});
  const auto b = random_vector<double>(rng, system.n);
  for (const Index cap : {1, 70}) {
    const auto solution = solve(system.on(queue), b, {.max_iterations = cap, .forbid_direct = true});
    EXPECT_FALSE(solution.converged());
    EXPECT_EQ(solution.iterations, cap) << story_of(solution);
    expect_whole_account(solution);
  }
}

TEST_F(Ladder, AMonitorCountsThroughTheAttemptsAndEndsThem) {
  const auto system = cyclic_shift<double>(200);
  const auto b = first_unit_vector<double>(system.n);
  Index latest = 0;
  const auto counts = [&](const Progress& now) {
    EXPECT_GE(now.iteration, std::exchange(latest, now.iteration));
    return Verdict::proceed;
  };
  EXPECT_TRUE(solve(system.on(queue), b, {}, {.monitor = counts}).converged());
  EXPECT_GT(latest, 0);
  const auto cancelled = solve(system.on(queue), b, {}, {.monitor = [](const Progress&) { return Verdict::cancel; }});
  EXPECT_EQ(cancelled.outcome, Outcome::cancelled);
  EXPECT_EQ(cancelled.attempts.size(), 1U);
}

TEST_F(Ladder, ATolerancePastThePrecisionDoesNotTryEverything) {
  const auto system = system_on<double>({.side = 10});
  const auto b = random_vector<double>(rng, system.n);
  const auto solution = solve(system.on(queue), b, {.tolerance = 1e-19, .forbid_direct = true});
  EXPECT_EQ(solution.outcome, Outcome::stagnated);
  EXPECT_LT(solution.residual, 1e-14);
  EXPECT_EQ(solution.attempts.size(), 1U) << story_of(solution);
}

TEST_F(Ladder, NewValuesOfAnotherKindGetAnotherMethod) {
  Solver solver(system_on<double>({.shift = 1}).on(queue));
  const auto b = random_vector<double>(rng, solver.rows());
  std::vector<double> x(b.size());
  for (const double wind : {0, 3, 0}) {
    const auto system = system_on<double>({.wind = wind, .shift = 1});
    solver.update(system.values);
    const Report report = solver.solve(b, x);
    EXPECT_TRUE(report.converged() && truthful(report, system, x, b));
    EXPECT_EQ(report.attempts.size(), 1U);
    EXPECT_EQ(report.method == Method::cg, wind == 0);
  }
}

TEST_F(Ladder, AFunctionIsSolvedByWhatItPromises) {
  const auto system = system_on<double>({.side = 6, .shift = -1});
  const SparseMatrix<double> a = system.on(queue);
  const auto b = random_vector<double>(rng, system.n);
  const auto apply = [&](const Queue& on, VectorView<const double> x, VectorView<double> y) {
    multiply(on, Op::none, 1, a, x, 0, y);
  };
  const auto indefinite = solve(Operator<double>(queue, a.rows(), a.cols(), apply, {.hermitian = true}), b);
  // A function's residual has the rounding of its product, so the report's last digits are not the true ones.
  EXPECT_LE(system.residual(indefinite.x().to_host(), b), 1e-8);
  EXPECT_EQ(indefinite.attempts.front().method, Method::cg);
  EXPECT_EQ(indefinite.method, Method::minres) << story_of(indefinite);

  const Operator<double> unknown(queue, a.rows(), a.cols(), apply);
  EXPECT_EQ(solve(unknown, b).attempts.front().method, Method::gmres);
  EXPECT_TRUE(refused(Status::invalid_argument, {"adjoint"},
                      [&] { static_cast<void>(solve(unknown, b, {}, {.op = Op::adjoint})); }));
  EXPECT_TRUE(refused(Status::invalid_argument, {"amg", "sparse matrix"},
                      [&] { static_cast<void>(solve(unknown, b, {.precond = Precond::amg})); }));
}

// Second differences above a multiple of the identity, and the transpose of that.
TEST_F(Ladder, RectangularSystemsAreFittedWithOrWithoutFactors) {
  const Index n = emulated() ? 30 : 3000;
  auto tall = laplacian<double>(n);
  for (Index j = 0; j < n; ++j) tall.add(n + j, j, 2);
  const auto a = SparseMatrix<double>::from_triplets(queue, 2 * n, n, tall.rows, tall.cols, tall.values);
  for (const SolverOptions& options :
       {SolverOptions{}, SolverOptions{.forbid_direct = true}, SolverOptions{.method = Method::sparse_lu}}) {
    Solver solver(a, options);
    const auto b = random_vector<double>(rng, 2 * n);
    std::vector<double> x(n);
    const Report fitted = solver.solve(b, x);
    EXPECT_TRUE(fitted.converged()) << story_of(fitted);
    if (options.forbid_direct) {
      EXPECT_EQ(fitted.method, Method::lsmr);
    }
    std::vector<double> r = b;
    std::vector<double> normal(n);
    for (std::size_t k = 0; k < tall.values.size(); ++k) r[tall.rows[k]] -= tall.values[k] * x[tall.cols[k]];
    for (std::size_t k = 0; k < tall.values.size(); ++k) normal[tall.cols[k]] += tall.values[k] * r[tall.rows[k]];
    const auto norm = [](const auto& v) { return std::sqrt(std::inner_product(v.begin(), v.end(), v.begin(), 0.0)); };
    EXPECT_LE(norm(normal), 1e-8 * norm(tall.values) * norm(r));

    const Report wide = solver.solve(x, r, {.op = Op::transpose});
    EXPECT_TRUE(wide.converged()) << story_of(wide);
    EXPECT_LE(flipped(tall, Op::transpose).residual(r, x), 1e-8);
  }
}

TEST_F(Ladder, ABlockSizeThatDoesNotFitIsRefusedAtOnce) {
  const auto a = read_sparse<float>(queue, "poisson7:2");
  EXPECT_TRUE(refused(Status::invalid_argument, {"block_size is 3", "order 8"},
                      [&] { const Solver solver(a, {.precond_options = {.block_size = 3}}); }));
}

TEST_F(Ladder, TheLargestCapIsNoCap) {
  const auto system = laplacian<double>(10, 1);
  const auto b = random_vector<double>(rng, system.n);
  for (const Method method : {Method::automatic, Method::gmres, Method::lu, Method::sparse_lu}) {
    const auto solution = solve(system.on(queue), b, {.method = method, .max_iterations = INT64_MAX});
    EXPECT_TRUE(solution.converged()) << story_of(solution);
  }
}

TEST_F(Ladder, AFunctionsResidualThatUnderflowsIsNoSuccess) {
  System<double> system{.n = 1};
  system.add(0, 0, 0.3);
  const auto a = system.on(queue);
  const auto apply = [&](const Queue&, VectorView<const double> x, VectorView<double> y) { multiply(a, x, y); };
  for (const double b : {0x1p-1060, 0x3p-1060, 0x5p-1060}) {
    const auto solution = solve(Operator<double>(queue, 1, 1, apply), std::array{b + 0x1p-1074});
    EXPECT_FALSE(solution.converged()) << story_of(solution);
  }
}

TEST_F(Ladder, AnOverflowIsNotTakenForASmallBackwardError) {
  System<double> system{.n = 3};
  for (Index i = 0; i < system.n; ++i) system.add(i, i, 0.5);
  const auto solution = solve(system.on(queue), std::array{8e307, 8e307, 1e308});
  EXPECT_EQ(solution.outcome, Outcome::not_finite) << story_of(solution);
  EXPECT_FALSE(solution.backward_error < 0.1);
}

using Rectangular = OnDevice<float>;

TEST_F(Rectangular, OnlyANamedIterationStartsFromAGuess) {
  const auto a =
      SparseMatrix<float>::from_triplets(queue, 1, 2, std::array{0, 0}, std::array{0, 1}, std::array{1.F, 1.F});
  for (const Method method : {Method::automatic, Method::sparse_lu, Method::lsmr, Method::lsqr}) {
    std::vector<float> x{3, -3};
    const Report report = Solver(a, {.method = method, .forbid_direct = true}).solve(std::array{2.F}, x, {.guess = x});
    EXPECT_TRUE(report.converged()) << story_of(report);
    EXPECT_EQ(report.method, method == Method::automatic ? Method::lsmr : method);
    EXPECT_NEAR(x[0], method == Method::lsmr || method == Method::lsqr ? 4 : 1, 1e-4) << name(method);
  }
}

// Frobenius's norm is 160 times the Euclidean one, so x = 0 has a normal residual of 6e-6 at a condition of 1000.
TEST_F(Rectangular, ItsSizeDoesNotExcuseAResidual) {
  System<float> diagonal{.n = Index{160} * 160};
  for (Index i = 0; i < diagonal.n; ++i) diagonal.add(i, i, i == 0 ? 0x1p-10F : 1);
  const Index n = diagonal.n;
  const auto a = SparseMatrix<float>::from_triplets(queue, n, n + 1, diagonal.rows, diagonal.cols, diagonal.values);
  for (const Method method : {Method::automatic, Method::sparse_lu}) {
    const auto solution = solve(a, first_unit_vector<float>(n), {.method = method}, {.check_interval = 1});
    EXPECT_NEAR(solution.x().to_host().front(), 0x1p10, 0.1) << story_of(solution);
  }
}

// Each x is 1 + 2^-24, which no float holds. That leaves a normal residual of 2^-24 / (gap sqrt(n)) = 7.6e-6.
TEST_F(Rectangular, TheToleranceIsEnoughWhereRoundingAllowsNoMore) {
  constexpr Index n = Index{64} * 64;
  constexpr float gap = 0x1p-13F;
  System<float> twice{.n = 2 * n};
  std::vector<float> b;
  for (Index i = 0; i < 2 * n; ++i) {
    twice.add(i, i / 2, 1);
    b.push_back(i % 2 == 0 ? 1 - gap : 1 + gap + 0x1p-23F);
  }
  const auto a = SparseMatrix<float>::from_triplets(queue, 2 * n, n, twice.rows, twice.cols, twice.values);
  for (const Method method : {Method::lsmr, Method::sparse_lu}) {
    const auto solution = solve(a, b, {.method = method}, {.check_interval = 1});
    EXPECT_TRUE(solution.converged()) << story_of(solution);
    EXPECT_NEAR(solution.normal_residual, 0x1p-17, 1e-7);
  }
}

}  // namespace
}  // namespace gabbro::test
