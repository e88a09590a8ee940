// Systems that must be solved.
#include <numeric>

#include "support/systems.hpp"

namespace gabbro::test {
namespace {

template <class T>
using Convergence = OnDevice<T>;
TYPED_TEST_SUITE(Convergence, Scalars, ScalarNames);

std::vector<Index> up_to(Index last) {
  std::vector<Index> distances(last);
  std::iota(distances.begin(), distances.end(), 1);
  return distances;
}

// The shapes reach one group and several, one row a thread and two, rows shared by lanes, and too many for the chip.
TYPED_TEST(Convergence, EveryMethodSolvesEveryShape) {
  using T = TypeParam;
  const std::vector<std::pair<Index, std::vector<Index>>> shapes{
      {1, {}},           {2, {1}},
      {33, {1, 7}},      {700, {1, 26}},
      {150, up_to(40)},  {2100, {1, 13, 170}},
      {7001, {1, 3001}}, {emulated() ? 8300 : 300'001, {1, 600}}};
  for (const auto& [n, distances] : shapes) {
    for (const Method method : fused_methods) {
      const auto system = dominant_system<T>(this->rng, n, distances, method == Method::cg);
      const auto a = system.on(this->queue);
      const auto b = random_vector<T>(this->rng, n);
      for (const Precond precond : {Precond::none, Precond::jacobi}) {
        if (n > 5000 && precond == Precond::none) continue;
        EXPECT_TRUE(solves(solve(a, b, {.method = method, .precond = precond}), system, b))
            << name(method) << ", " << name(precond) << ", order " << n;
      }
    }
  }
}

// In exact arithmetic each of these methods ends after as many iterations as there are distinct eigenvalues.
TYPED_TEST(Convergence, TakesOneIterationForEachDistinctEigenvalue) {
  using T = TypeParam;
  System<T> system{.n = 900};
  for (Index i = 0; i < system.n; ++i) system.add(i, i, number<T>(1 + static_cast<double>(i % 4)));
  const auto b = random_vector<T>(this->rng, system.n);
  for (const Method method : fused_methods) {
    const auto plain = solve(system.on(this->queue), b, {.method = method, .precond = Precond::none});
    EXPECT_TRUE(solves(plain, system, b));
    EXPECT_EQ(plain.iterations, 4) << name(method);
    EXPECT_EQ(solve(system.on(this->queue), b, {.method = method, .precond = Precond::jacobi}).iterations, 1);
  }
}

// A wrapped matrix takes the loop of launches, so on CUDA this compares each persistent kernel with its twin.
TYPED_TEST(Convergence, MatrixFreeFollowsTheMatrix) {
  using T = TypeParam;
  for (const Method method : fused_methods) {
    const auto system = dominant_system<T>(this->rng, 1100, {1, 31}, method == Method::cg);
    const auto a = system.on(this->queue);
    const auto b = random_vector<T>(this->rng, system.n);
    const std::vector<T> diagonal(system.values.end() - system.n, system.values.end());
    const auto apply = [&](const Queue& on, VectorView<const T> x, VectorView<T> y) {
      multiply(on, Op::none, 1, a, x, 0, y);
    };
    const Operator<T> wrapped(this->queue, system.n, system.n, apply, {.diagonal = diagonal});
    const auto direct = solve(a, b, {.method = method, .restart = 5});
    const auto free = solve(wrapped, b, {.method = method, .restart = 5});
    ASSERT_TRUE(direct.converged() && free.converged()) << direct.message << free.message;
    EXPECT_EQ(free.precond, Precond::jacobi);
    EXPECT_LE(system.residual(free.x().to_host(), b), default_tolerance<T> * 1.05);
    EXPECT_NEAR(free.iterations, direct.iterations, 1) << name(method);
    for (Index k = 0; k < 4; ++k) EXPECT_NEAR(free.history[k], direct.history[k], 1e-3 * direct.history[k]);
  }
}

TYPED_TEST(Convergence, EveryStorageServesTheLoop) {
  using T = TypeParam;
  const auto system = dominant_system<T>(this->rng, emulated() ? 8300 : 280'000, {1, 50}, false);
  const auto b = random_vector<T>(this->rng, system.n);
  for (const SparseOptions& options : {SparseOptions{.wide_indices = true},
                                       {.storage = Storage::csr},
                                       {.storage = Storage::sliced},
                                       {.storage = Storage::sliced_deltas}}) {
    const auto a = system.on(this->queue, options);
    EXPECT_TRUE(solves(solve(a, b, {.method = Method::bicgstab, .precond = Precond::jacobi}), system, b));
  }
}

TYPED_TEST(Convergence, TheScaleOfBDoesNotMatter) {
  using T = TypeParam;
  const auto system = dominant_system<T>(this->rng, 60, {1, 9}, true);
  const auto unscaled = random_vector<T>(this->rng, system.n);
  const int reach = std::numeric_limits<Real<T>>::max_exponent * 3 / 4;
  for (const Method method : fused_methods) {
    Solver solver(system.on(this->queue), {.method = method});
    std::vector<T> x(system.n);
    const Index iterations = solver.solve(unscaled, x).iterations;
    for (const int exponent : {-reach, reach}) {
      auto b = unscaled;
      for (T& value : b) value *= std::ldexp(Real<T>{1}, exponent);
      const Report report = solver.solve(b, x);
      EXPECT_TRUE(report.converged() && truthful(report, system, x, b)) << report.message;
      EXPECT_EQ(report.iterations, iterations);
    }
  }
}

TYPED_TEST(Convergence, GmresRestartsAtAnyLength) {
  using T = TypeParam;
  const auto system = laplacian<T>(140, 0.02);
  const auto b = random_vector<T>(this->rng, system.n);
  const auto full = solve(system.on(this->queue), b, {.method = Method::gmres, .restart = 1'000'000});
  EXPECT_TRUE(solves(full, system, b));
  EXPECT_LE(full.iterations, system.n + 5);
  EXPECT_TRUE(std::ranges::is_sorted(full.history.begin(), full.history.begin() + 50, std::greater{}));

  const auto easy = laplacian<T>(140, 2);
  for (const Index restart : {1, 2, 7}) {
    EXPECT_TRUE(solves(solve(easy.on(this->queue), b, {.method = Method::gmres, .restart = restart}), easy, b));
  }
}

TYPED_TEST(Convergence, AutosFirstPickFollowsTheMatrix) {
  using T = TypeParam;
  const auto b = random_vector<T>(this->rng, 24);
  const auto expect = [&](const System<T>& system, Method method, Precond precond) {
    const auto solution = solve(system.on(this->queue), b);
    EXPECT_TRUE(solves(solution, system, b));
    EXPECT_EQ(solution.attempts.front().method, method);
    EXPECT_EQ(solution.attempts.front().precond, precond);
  };
  auto definite = dominant_system<T>(this->rng, 24, {1, 5}, true);
  expect(definite, Method::cg, Precond::jacobi);
  for (T& value : definite.values) value = -value;
  expect(definite, Method::cg, Precond::jacobi);
  definite.values.front() *= Real<T>{1.01F};
  expect(definite, Method::bicgstab, Precond::jacobi);
  expect(laplacian<T>(24, -1.5), Method::cg, Precond::jacobi);  // Indefinite, which only CG finds out.
  expect(laplacian<T>(24, -2), Method::minres, Precond::none);
}

}  // namespace
}  // namespace gabbro::test
