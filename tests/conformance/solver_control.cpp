// Reusing, watching and cancelling a solver, what it costs, and what it refuses.
#include <memory>
#include <stdexcept>

#include "support/environment.hpp"
#include "support/systems.hpp"

namespace gabbro::test {
namespace {

template <class T>
using Reuse = OnDevice<T>;
TYPED_TEST_SUITE(Reuse, Scalars, ScalarNames);

TYPED_TEST(Reuse, SetUpAndSolveTwiceGiveTheSameBits) {
  using T = TypeParam;
  const auto system = dominant_system<T>(this->rng, 1500, {1, 40}, true);
  const auto b = random_vector<T>(this->rng, system.n);
  const auto elsewhere = system.on(fresh_queue());
  for (const Method method : swept_methods<T>()) {
    const bool brief = emulated() && std::ranges::count(fused_methods, method) == 0;
    const SolverOptions options{.method = method, .max_iterations = brief ? 3 : 0};
    const auto first = solve(system.on(this->queue), b, options);
    Solver solver(elsewhere, options);
    for (int repeat = 0; repeat < 2; ++repeat) {
      std::vector<T> x(system.n);
      EXPECT_EQ(solver.solve(b, x).history, first.history);
      EXPECT_EQ(x, first.best_iterate().to_host()) << name(method);
    }
  }
}

TYPED_TEST(Reuse, PausingChangesNoBit) {
  using T = TypeParam;
  const auto system = dominant_system<T>(this->rng, 2500, {1, 40}, true);
  const auto a = system.on(this->queue);
  const auto b = random_vector<T>(this->rng, system.n);
  for (const Method method : {Method::cg, Method::bicgstab}) {
    const auto whole = solve(a, b, {.method = method});
    const auto paused = solve(a, b, {.method = method}, {.check_interval = 3});
    EXPECT_EQ(paused.history, whole.history);
    EXPECT_EQ(paused.x().to_host(), whole.x().to_host());
  }
}

TYPED_TEST(Reuse, ValuesThatChangeOnTheDeviceAreSolvedFor) {
  using T = TypeParam;
  const Index n = 600;
  const auto b = random_vector<T>(this->rng, n);
  for (const Method method : {Method::automatic, Method::bicgstab}) {
    auto a = dominant_system<T>(this->rng, n, {1, 20}, true).on(this->queue);
    Solver solver(a, {.method = method});
    for (const bool hermitian : {true, false, true}) {
      const auto next = dominant_system<T>(this->rng, n, {1, 20}, hermitian);
      const Vector<T> values(this->queue, next.values);
      hermitian ? solver.update(values) : a.update(values);
      std::vector<T> x(n);
      const Report report = solver.solve(b, x);
      EXPECT_TRUE(report.converged() && truthful(report, next, x, b)) << report.message;
      EXPECT_EQ(report.method == Method::cg, hermitian && method == Method::automatic);
      // A stale diagonal would still converge, but not in the same way.
      EXPECT_EQ(report.history, solve(next.on(this->queue), b, {.method = method}).history);
    }
  }
}

class Control : public OnDevice<double> {
 protected:
  System<double> system = laplacian<double>(300, 0.05);
  std::vector<double> b = random_vector<double>(rng, system.n);
};

TEST_F(Control, EachSolveHasItsOwnLimitsAndGuess) {
  Solver solver(system.on(queue), {.tolerance = 1e-3});
  Vector<double> x(queue, system.n);
  const Report loose = solver.solve(b, x);
  EXPECT_TRUE(loose.converged() && loose.residual > 1e-4);
  const Report resumed = solver.solve(b, x, {.tolerance = 1e-10, .guess = x});
  EXPECT_TRUE(resumed.converged() && truthful(resumed, system, x.to_host(), b, 1e-10));
  EXPECT_EQ(resumed.history.front(), loose.residual);
  EXPECT_EQ(solver.solve(b, x, {.max_iterations = 2}).iterations, 2);

  const double b_norm = norm2(Vector(queue, b)).value();
  const Report absolute = solver.solve(b, x, {.absolute_tolerance = 1e-5});
  EXPECT_TRUE(absolute.converged() && truthful(absolute, system, x.to_host(), b, 1e-5 / b_norm));
  EXPECT_GT(absolute.residual * b_norm, 1e-6);
}

// The emulated card runs a queue only when something waits for it, so a missing wait shows there every time.
TEST_F(Control, AnotherQueueSeesTheUpdateAndThenTheSolution) {
  const Queue other = fresh_queue();
  auto a = system.on(queue);
  Solver solver(other, a);
  const auto next = laplacian<double>(system.n, 1);
  const Vector<double> values(queue, next.values);
  Vector<double> x(other, system.n, 1.0);
  a.update(values);
  const Report report = solver.solve(b, x, {.guess = x});
  EXPECT_TRUE(report.converged() && truthful(report, next, to_host(queue, x), b)) << report.message;
}

TEST_F(Control, AnUpdateIsSeenAfterItsQueueWasReleased) {
  auto a = system.on(queue);
  Solver solver(queue, a);
  Vector<double> x(queue, system.n);
  ASSERT_TRUE(solver.solve(b, x).converged());
  const auto next = laplacian<double>(system.n, 1);
  const Vector<double> values(queue, next.values);
  a.update(fresh_queue(), values);
  const Report report = solver.solve(b, x);
  EXPECT_TRUE(report.converged() && truthful(report, next, x.to_host(), b)) << report.message;
}

TEST_F(Control, AnOperatorIsNeverGivenAVectorThatGrew) {
  auto scaled = laplacian<double>(3);
  for (double& value : scaled.values) value *= 1e30;
  const auto a = scaled.on(queue);
  const auto apply = [&](const Queue& on, VectorView<const double> x, VectorView<double> y) {
    for (const double value : to_host(on, x)) EXPECT_LE(std::abs(value), 2);
    multiply(a, x, y);
  };
  // A solve that ends in its first iteration, well before the host looks.
  EXPECT_TRUE(solve(Operator<double>(queue, 3, 3, apply), std::vector<double>{1, 0, -1}).converged());
}

TEST_F(Control, TakesStridedOperands) {
  Matrix<double> rows(queue, 3, system.n, 0.5);
  copy(queue, b, rows.view().row(0));
  Solver solver(system.on(queue));
  const Report report = solver.solve(rows.view().row(0), rows.view().row(1), {.guess = rows.view().row(2)});
  EXPECT_TRUE(report.converged() && truthful(report, system, to_host(queue, rows.view().row(1)), b));
  EXPECT_EQ(to_host(queue, rows.view().row(2)), std::vector<double>(system.n, 0.5));
}

TEST_F(Control, AMonitorSeesTheHistoryAndCanCancel) {
  for (const Method method : fused_methods) {
    std::vector<Progress> seen;
    const auto monitor = [&](const Progress& progress) {
      seen.push_back(progress);
      return progress.iteration >= 12 ? Verdict::cancel : Verdict::proceed;
    };
    const auto solution = solve(system.on(queue), b, {.method = method}, {.monitor = monitor, .check_interval = 1});
    EXPECT_EQ(solution.outcome, Outcome::cancelled);
    EXPECT_TRUE(truthful(solution, system, solution.best_iterate().to_host(), b));
    ASSERT_EQ(seen.size(), 12);
    for (Index k = 1; k < 12; ++k) {
      EXPECT_EQ(seen[k - 1].iteration, k);
      EXPECT_EQ(seen[k - 1].residual, solution.history[k]);
    }
    // The method's estimate is the true residual, this far from convergence.
    EXPECT_NEAR(seen.back().residual, solution.residual, 1e-9) << name(method);
  }
}

TEST_F(Control, ALongSolveKeepsItsWholeHistory) {
  const auto hard = laplacian<double>(1100);
  const auto rhs = random_vector<double>(rng, hard.n);
  const SolverOptions slow{.method = Method::cg, .precond = Precond::jacobi};
  const auto solution = solve(hard.on(queue), rhs, slow);
  EXPECT_TRUE(solves(solution, hard, rhs));
  ASSERT_GT(solution.iterations, 1050);
  for (const Index k : {1023, 1024, 1025}) {
    const auto capped = solve(hard.on(queue), rhs, slow, {.max_iterations = k});
    EXPECT_NEAR(solution.history[k], capped.history.back(), 1e-6 * solution.history[k]);
  }
}

TEST_F(Control, ACallbacksExceptionReachesTheCaller) {
  const auto a = system.on(queue);
  const auto token = std::make_shared<int>(3);
  {
    const auto apply = [&, token](const Queue& /*on*/, VectorView<const double> x, VectorView<double> y) {
      if (--*token == 0) throw std::domain_error("from the operator");
      multiply(a, x, y);
    };
    Solver solver(Operator<double>(queue, system.n, system.n, apply, {.hermitian = true}));
    std::vector<double> x(system.n);
    EXPECT_THROW(static_cast<void>(solver.solve(b, x)), std::domain_error);
    const auto throwing = [](const Progress&) -> Verdict { throw std::range_error("from the monitor"); };
    EXPECT_THROW(static_cast<void>(solver.solve(b, x, {.monitor = throwing})), std::range_error);
    const auto nested = [&](const Progress&) {
      return solver.solve(b, x).converged() ? Verdict::proceed : Verdict::cancel;
    };
    EXPECT_TRUE(refused(Status::invalid_argument, {"already solving"},
                        [&] { static_cast<void>(solver.solve(b, x, {.monitor = nested})); }));
    const Report report = solver.solve(b, x);
    EXPECT_TRUE(report.converged() && report.method == Method::cg && report.precond == Precond::none);
  }
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Control, AWarmSolveStaysOnTheDevice) {
  const Queue own = caching_queue();
  const Vector<double> rhs(own, b);
  Vector<double> x(own, system.n);
  const bool persistent = own.device().backend == Backend::cuda && variable("GABBRO_KERNELS") != "portable";
  for (const Method method : fused_methods) {
    Solver solver(system.on(own), {.method = method});
    ASSERT_TRUE(solver.solve(rhs, x).converged());
    const auto before = own.counters();
    const Index allocations = own.pool_usage().driver_allocations;
    const Index iterations = solver.solve(rhs, x).iterations;
    const auto after = own.counters();
    EXPECT_EQ(own.pool_usage().driver_allocations, allocations);
    EXPECT_EQ(after.uploads, before.uploads);
    if (own.device().backend != Backend::cpu) {
      EXPECT_LE(after.waits - before.waits, 4 + iterations / 12) << name(method);
    }
    // An old card runs a persistent kernel in one group, whose shared memory cannot hold a basis.
    const bool gives_way = method == Method::gmres && variable("GABBRO_EMULATOR_ARCHITECTURE").starts_with('5');
    EXPECT_EQ(after.launches - before.launches < iterations, persistent && !gives_way) << name(method);
  }
}

TEST_F(Control, CgPeaksBelowItsMemoryBound) {
  for (const char* problem : {"diffusion7:19", emulated() ? "mesh27:21" : "mesh27:70"}) {
    const Queue own = fresh_queue();
    const auto a = read_sparse<double>(own, problem);
    const Vector<double> rhs(own, random_vector<double>(rng, a.rows()));
    EXPECT_EQ(solve(a, rhs, {.max_iterations = 3}).method, Method::cg);
    const Index csr_and_vectors = 12 * a.nnz() + 4 * a.rows() + 5 * a.rows() * 8;  // b, x, r, p and A p.
    EXPECT_LT(own.pool_usage().peak_bytes, csr_and_vectors * 22 / 10) << problem;
  }
}

TEST_F(Control, RefusesMisuse) {
  const auto a = system.on(queue);
  Vector<double> x(queue, system.n);
  const auto misuse = [](std::initializer_list<std::string> words, auto call) {
    EXPECT_TRUE(refused(Status::invalid_argument, words, [&] { static_cast<void>(call()); }));
  };
  const std::vector<Index> none;
  const auto wide = SparseMatrix<double>::from_triplets(queue, 2, 3, none, none, {});
  const Operator<double> bare(queue, 2, 2, [](const Queue&, VectorView<const double>, VectorView<double>) {});
  misuse({"b has 7", "300"}, [&] { return solve(a, std::vector<double>(7)); });
  misuse({"guess has 2"}, [&] { return solve(a, b, {}, {.guess = x.view().slice(0, 2)}); });
  misuse({"2 x 3", "square"}, [&] { return Solver(wide, {.method = Method::gmres}); });
  misuse({"overlap"}, [&] { return Solver(a).solve(x, x); });
  misuse({"tolerance"}, [&] { return solve(a, b, {.tolerance = -1}); });
  misuse({"tolerance"}, [&] { return solve(a, b, {}, {.absolute_tolerance = std::nan("")}); });
  misuse({"restart"}, [&] { return solve(a, b, {.restart = -1}); });
  misuse({"method"}, [&] { return solve(a, b, {.method = static_cast<Method>(99)}); });
  misuse({"diagonal"}, [&] { return Solver(bare, {.precond = Precond::jacobi}); });
}

}  // namespace
}  // namespace gabbro::test
