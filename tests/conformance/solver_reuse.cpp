// One set-up for many solves: new values, adjoints, null spaces and several right-hand sides.
#include "support/grids.hpp"

namespace gabbro::test {
namespace {

constexpr std::array all_preconds{Precond::none,         Precond::jacobi, Precond::block_jacobi, Precond::chebyshev,
                                  Precond::gauss_seidel, Precond::ilu0,   Precond::ilu,          Precond::ic0,
                                  Precond::ic,           Precond::ilut,   Precond::spai,         Precond::amg};

bool only_for_hermitian(Precond precond) { return precond == Precond::ic0 || precond == Precond::ic; }

// Each preconditioner under the method that is chosen for it, and each factorization.
std::vector<SolverOptions> every_set_up() {
  std::vector<SolverOptions> all{{}, {.method = Method::sparse_lu}};
  for (const Precond precond : all_preconds) all.push_back({.precond = precond, .precond_options = {.coarse_size = 8}});
  return all;
}

std::string name_of(const SolverOptions& options) {
  return std::string(name(options.method)) + " with " + name(options.precond);
}

template <class T>
class OneSetUp : public OnDevice<T> {
 protected:
  void SetUp() override {
    OnDevice<T>::SetUp();
    const bool slow = emulated() || this->queue.device().backend == Backend::opencl;
    if (slow && sizeof(T) == 8) GTEST_SKIP() << "two types are enough on this device";
  }
};
TYPED_TEST_SUITE(OneSetUp, Scalars, ScalarNames);

TYPED_TEST(OneSetUp, ServesAdjointsAndNewValues) {
  using T = TypeParam;
  for (const SolverOptions& options : every_set_up()) {
    SCOPED_TRACE(name_of(options));
    const double skew = only_for_hermitian(options.precond) ? 0 : 1;
    auto system = system_on<T>({.side = 6, .wind = skew / 2, .shift = {2, skew / 2}});
    const auto b = random_vector<T>(this->rng, system.n);
    std::vector<T> x(b.size());
    Solver solver(system.on(this->queue), options);
    const auto expect_solved = [&](Op op) {
      const Report report = solver.solve(b, x, {.op = op});
      EXPECT_TRUE(report.converged() && report.attempts.size() == 1) << story_of(report);
      EXPECT_TRUE(truthful(report, flipped(system, op), x, b));
      return x;
    };
    const auto first = expect_solved(Op::none);
    expect_solved(Op::adjoint);
    if (is_complex<T>) expect_solved(Op::transpose);
    EXPECT_EQ(solver.solve(std::vector<T>(b.size()), x).iterations, 0);
    EXPECT_EQ(solver.solve(b, x, {.guess = first}).iterations, 0);
    EXPECT_EQ(expect_solved(Op::none), first);

    system = system_on<T>({.side = 6, .wind = skew, .shift = {5, -skew}});
    solver.update(Vector<T>(this->queue, system.values));
    expect_solved(Op::adjoint);
    expect_solved(Op::none);
  }
}

TYPED_TEST(OneSetUp, ANeumannProblemConvergesOnWhatIsLeftOfB) {
  using T = TypeParam;
  const auto system = system_on<T>({.side = 6, .walls = false});
  const auto compatible = in_range_of(system, this->rng);
  const T stray = number<T>(0.01, 0.02);
  std::vector<T> b = compatible;
  double squares = 0;
  for (T& value : b) squares += std::norm(value += stray);
  const auto a = Operator<T>(system.on(this->queue)).with_constant_null_space();
  for (const SolverOptions& options : every_set_up()) {
    const auto solution = solve(a, b, options);
    SCOPED_TRACE(name_of(options) + ": " + story_of(solution));
    const auto x = solution.best_iterate().to_host();
    EXPECT_TRUE(solution.converged());
    EXPECT_LE(system.residual(x, compatible), default_tolerance<T> + 4 * eps<T>);
    EXPECT_LE(std::abs(std::accumulate(x.begin(), x.end(), T{})), 100 * eps<T>);
    EXPECT_NEAR(solution.removed, std::abs(stray) * std::sqrt(system.n / squares), 4 * eps<T> + 1e-12);
    EXPECT_NE(solution.message.find("was removed"), std::string::npos);
  }
}

// Off the CPU, these sizes go in lock step unless a persistent kernel is faster.
TYPED_TEST(OneSetUp, EachOfSeveralColumnsIsJudgedByItself) {
  using T = TypeParam;
  constexpr Index count = 6;
  for (const double wind : {0, 1}) {
    const auto system = system_on<T>({.side = 8, .wind = wind, .shift = 1});
    const Index n = system.n;
    auto b = random_vector<T>(this->rng, n * count);
    std::fill_n(b.begin() + 2 * n, n, T{});
    std::for_each_n(b.begin() + 3 * n, n, [](T& value) { value *= Real<T>{0x1p-60F}; });
    b[4 * n] = std::numeric_limits<Real<T>>::infinity();
    for (const Precond precond : {Precond::automatic, Precond::ilu0}) {
      std::vector<T> x(b.size());
      const Method method = precond == Precond::ilu0 ? Method::bicgstab : Method::automatic;
      Solver solver(system.on(this->queue), {.method = method, .precond = precond});
      const Report all = solver.solve(MatrixView(Pointer(b.data()), n, count), MatrixView(Pointer(x.data()), n, count));
      EXPECT_EQ(all.outcome, Outcome::not_finite);
      EXPECT_EQ(all.column, 4);
      EXPECT_EQ(solver.column(2).iterations, 0);
      EXPECT_TRUE(all_finite(x));
      Index iterations = 0;
      for (const Index j : {0, 1, 3, 5}) {
        const auto column = [&](const auto& v) { return std::vector<T>(v.begin() + j * n, v.begin() + (j + 1) * n); };
        const Report report = solver.column(j);
        EXPECT_TRUE(report.converged() && truthful(report, system, column(x), column(b))) << j << report.message;
        EXPECT_NEAR(report.iterations, solver.column(0).iterations, 5);
        iterations += report.iterations;
      }
      EXPECT_EQ(all.iterations, iterations);
    }
  }
}

using Again = OnDevice<double>;

// A processor goes in lock step only for a matrix that overflows its cache.
TEST_F(Again, SeveralColumnsKeepTheirCapAndCanBeCancelled) {
  const bool on_cpu = queue.device().backend == Backend::cpu;
  std::vector<Index> distances(on_cpu ? 40 : 2);
  std::iota(distances.begin(), distances.end(), 1);
  const auto system = dominant_system<double>(rng, on_cpu ? 24'000 : 300, distances, true);
  constexpr Index count = 4;
  const auto b = random_vector<double>(rng, system.n * count);
  Matrix<double> x(queue, system.n, count);
  Solver solver(system.on(queue), {.method = Method::cg, .precond = Precond::jacobi});
  const auto run = [&](const SolveOptions<double>& options) {
    const Report report = solver.solve(MatrixView(Pointer(b.data()), system.n, count), x, options);
    const std::vector<double> second(b.begin() + system.n, b.begin() + 2 * system.n);
    const Report of_second = solver.column(1);
    const auto found = Vector<double>(queue, x.col(1)).to_host();
    // A column that was cancelled before its turn has no residual.
    if (on_cpu || !std::isnan(of_second.residual)) {
      EXPECT_TRUE(truthful(of_second, system, found, second));
    }
    EXPECT_EQ(solver.column(count - 1).outcome, report.outcome);
    return report;
  };
  EXPECT_TRUE(run({}).converged());
  const Report capped = run({.max_iterations = 3});
  EXPECT_EQ(capped.outcome, Outcome::not_converged);
  EXPECT_EQ(capped.iterations, 3 * count);
  int calls = 0;
  const auto cancels = [&](const Progress&) { return ++calls > 0 ? Verdict::cancel : Verdict::proceed; };
  EXPECT_EQ(run({.monitor = cancels, .check_interval = 1}).outcome, Outcome::cancelled);
  EXPECT_EQ(calls, 1);
}

// The columns of a Markov chain's generator sum to zero, and its stationary distribution is far from constant.
TEST_F(Again, TheTwoNullSpacesChangePlacesForTheAdjoint) {
  constexpr Index side = 5;
  const auto system = system_on<double>({.side = side, .wind = 1, .walls = false});
  const std::vector<double> ones(system.n, 3);
  std::vector<double> stationary(system.n);
  for (Index i = 0; i < system.n; ++i) stationary[i] = std::ldexp(1, -static_cast<int>(i % side + i / side));
  const auto column = [&](const std::vector<double>& v) { return MatrixView(Pointer(v.data()), system.n, 1); };
  Solver solver(Operator<double>(system.on(queue)).with_null_space(column(ones), column(stationary)));
  for (const Op op : {Op::none, Op::adjoint}) {
    const auto& [right, left] =
        op == Op::none ? std::tie(ones, std::as_const(stationary)) : std::tie(std::as_const(stationary), ones);
    const auto compatible = in_range_of(flipped(system, op), rng);
    std::vector<double> b = compatible;
    for (Index i = 0; i < system.n; ++i) b[i] += left[i];
    std::vector<double> x = right;
    const Report report = solver.solve(b, x, {.guess = x, .op = op});
    EXPECT_TRUE(report.converged()) << story_of(report);
    EXPECT_LE(flipped(system, op).residual(x, compatible), 1e-8);
    EXPECT_NEAR(std::inner_product(x.begin(), x.end(), right.begin(), 0.0), 0, 1e-12);
  }
}

TEST_F(Again, AWrongNullSpaceIsNoSuccess) {
  const auto system = system_on<double>({.side = 4});
  const Operator<double> a = system.on(queue);
  const auto solution = solve(a.with_constant_null_space(), random_vector<double>(rng, system.n));
  EXPECT_FALSE(solution.converged());
  EXPECT_NE(solution.message.find("Check that the null space"), std::string::npos) << solution.message;

  const auto with = [&](Index rows, Index cols, double value) {
    return [=, this, &a] { static_cast<void>(a.with_null_space(Matrix<double>(queue, rows, cols, value))); };
  };
  EXPECT_TRUE(refused(Status::invalid_argument, {"15 rows"}, with(15, 1, 1)));
  EXPECT_TRUE(refused(Status::invalid_argument, {"column 0", "zero"}, with(16, 1, 0)));
  EXPECT_TRUE(refused(Status::invalid_argument, {"column 1", "depends"}, with(16, 2, 1)));
}

TEST_F(Again, AKeptPreconditionerThatNoLongerServesIsMadeAnew) {
  auto system = laplacian<double>(emulated() ? 8000 : 50'000);
  Solver solver(system.on(queue), {.forbid_direct = true, .precond_options = {.on_update = OnUpdate::keep}});
  std::vector<double> x(system.n);
  const Report fresh = solver.solve(in_range_of(system, rng), x);
  ASSERT_EQ(fresh.precond, queue.device().backend == Backend::cpu ? Precond::ic0 : Precond::amg);

  // Each link gets a weight of its own, between 1 and 4096.
  std::vector<double> weights(system.n + 1);
  for (double& weight : weights) weight = std::ldexp(1, static_cast<int>(rng() % 13));
  for (std::size_t k = 0; k < system.values.size(); ++k) {
    const auto [low, high] = std::minmax(system.rows[k], system.cols[k]);
    system.values[k] = low == high ? weights[low] + weights[low + 1] : -weights[high];
  }
  solver.update(system.values);
  const auto b = in_range_of(system, rng);
  const Report report = solver.solve(b, x);
  EXPECT_TRUE(report.converged() && truthful(report, system, x, b));
  ASSERT_GT(report.attempts.size(), 1U) << story_of(report);
  EXPECT_NE(report.attempts[1].reason.find("made anew"), std::string::npos) << story_of(report);
}

TEST_F(Again, FactorsFollowValuesThatNeedOtherPivots) {
  auto system = laplacian<double>(40, 5);
  const auto b = random_vector<double>(rng, system.n);
  std::vector<double> x(b.size());
  Solver solver(system.on(queue), {.method = Method::sparse_lu});
  for (const double shift : {5.0, -2.0, std::nan(""), 1.0}) {
    system = laplacian<double>(40, shift);
    solver.update(system.values);
    const Report report = solver.solve(b, x);
    EXPECT_EQ(report.outcome, std::isnan(shift) ? Outcome::not_finite : Outcome::converged) << story_of(report);
    EXPECT_TRUE(std::isnan(shift) || truthful(report, system, x, b));
  }
}

}  // namespace
}  // namespace gabbro::test
