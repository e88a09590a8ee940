// What each Krylov method must do as the mathematics says, with and without a preconditioner.
#include "support/systems.hpp"

namespace gabbro::test {
namespace {

// One step of Newton's iteration for the inverse, from the diagonal's: 2 / D - A / D^2, made Hermitian where A is.
template <class T>
System<T> rough_inverse(const System<T>& a) {
  std::vector<T> diagonal(a.n);
  for (std::size_t k = 0; k < a.values.size(); ++k) {
    if (a.rows[k] == a.cols[k]) diagonal[a.rows[k]] = a.values[k];
  }
  System<T> m = a;
  for (std::size_t k = 0; k < a.values.size(); ++k) {
    m.values[k] *= Real<T>(a.rows[k] == a.cols[k] ? 1 : -1) / (diagonal[a.rows[k]] * diagonal[a.cols[k]]);
  }
  return m;
}

// No preconditioner, Jacobi, and a matrix. Refinement diverges without one.
template <class T>
std::vector<SolverOptions> preconditioned_ways(const Queue& queue, Method method, const System<T>& system) {
  std::vector<SolverOptions> ways{
      {.method = method, .preconditioner = Preconditioner<T>::from_operator(rough_inverse(system).on(queue))},
      {.method = method, .precond = Precond::jacobi}};
  if (method != Method::refinement) ways.push_back({.method = method, .precond = Precond::none});
  return ways;
}

template <class T>
using Methods = OnDevice<T>;
TYPED_TEST_SUITE(Methods, Scalars, ScalarNames);

TYPED_TEST(Methods, SolveAndEstimateTheTrueResidual) {
  using T = TypeParam;
  for (const Method method : swept_methods<T>()) {
    for (const Index n : {1, 2, 300}) {
      const auto system = dominant_system<T>(this->rng, n, {1, 17}, needs_hermitian(method));
      const auto b = random_vector<T>(this->rng, n);
      for (const SolverOptions& options : preconditioned_ways(this->queue, method, system)) {
        SCOPED_TRACE(testing::Message() << name(method) << ", " << name(options.precond) << ", order " << n);
        if (n < 300 && emulated() && options.precond != Precond::automatic) continue;
        Solver solver(system.on(this->queue), options);
        std::vector<T> x(n);
        // Where launches are slow, a look at each iteration spares those past the end.
        const Report whole = solver.solve(b, x, {.check_interval = emulated() ? 2 : 0});
        ASSERT_TRUE(whole.converged() && truthful(whole, system, x, b)) << whole.message;
        if (n < 300) continue;
        ASSERT_GT(whole.iterations, 2);
        const Index cap = std::min<Index>(3, whole.iterations - 1);
        const Report capped = solver.solve(b, x, {.max_iterations = cap, .last_iterate = true});
        EXPECT_NEAR(whole.history[cap], system.residual(x, b), 1e-3 * capped.residual + 10 * eps<T>);
      }
    }
  }
}

// With equal blocks of order 4, a Krylov space has 4 dimensions. A wrong conjugate or adjoint still converges, but
// late.
TYPED_TEST(Methods, EndWithTheKrylovSpace) {
  using T = TypeParam;
  for (const Method method : swept_methods<T>()) {
    if (method == Method::refinement) continue;
    auto block = dominant_system<T>(this->rng, 4, {1, 2, 3}, needs_hermitian(method));
    System<T> system{.n = 40};
    for (Index first = 0; first < system.n; first += block.n) {
      for (std::size_t k = 0; k < block.values.size(); ++k) {
        system.add(first + block.rows[k], first + block.cols[k], block.values[k]);
      }
    }
    const auto b = random_vector<T>(this->rng, system.n);
    for (SolverOptions options : preconditioned_ways(this->queue, method, system)) {
      options.shadow_vectors = 2;
      options.max_iterations = method == Method::tfqmr || method == Method::idr ? 7 : 4;
      options.tolerance = 1e3 * eps<T>;
      EXPECT_TRUE(solves(solve(system.on(this->queue), b, options), system, b, options.tolerance))
          << name(method) << ", " << name(options.precond);
    }
  }
}

// A = [B B; B B; 0 0] has half of its rank. The shortest x of least residual for b = (2 B y + e, 2 B y - e, f) is (y,
// y).
TYPED_TEST(Methods, LeastSquaresFindTheShortestSolution) {
  using T = TypeParam;
  if (swept_methods<T>().size() < all_methods.size()) GTEST_SKIP() << "two types are enough on this device";
  const Index n = 20;
  const auto block = dominant_system<T>(this->rng, n, {1, 7}, false);
  const auto y = random_vector<T>(this->rng, n);
  auto b = random_vector<T>(this->rng, 2 * n + 3);
  for (Index i = 0; i < n; ++i) b[n + i] = -b[i];
  System<T> entries;
  for (std::size_t k = 0; k < block.values.size(); ++k) {
    for (const Index row : {block.rows[k], n + block.rows[k]}) {
      for (const Index col : {block.cols[k], n + block.cols[k]}) entries.add(row, col, block.values[k]);
      b[row] += Real<T>{2} * block.values[k] * y[block.cols[k]];
    }
  }
  // Empty columns make it wide.
  for (const Index cols : {2 * n, 3 * n}) {
    const auto a =
        SparseMatrix<T>::from_triplets(this->queue, std::ssize(b), cols, entries.rows, entries.cols, entries.values);
    const auto times = [&a](Op op) {
      return
          [&a, op](const Queue& on, VectorView<const T> in, VectorView<T> out) { multiply(on, op, 1, a, in, 0, out); };
    };
    const Operator<T> free(this->queue, a.rows(), cols, times(Op::none), {.adjoint = times(Op::adjoint)});
    for (const Method method : {Method::lsqr, Method::lsmr}) {
      const auto solution = solve(cols == 2 * n ? Operator<T>(a) : free, b, {.method = method});
      ASSERT_TRUE(solution.converged()) << solution.message;
      EXPECT_LE(solution.normal_residual, default_tolerance<T>);
      const auto x = solution.x().to_host();
      for (Index j = 0; j < cols; ++j) {
        EXPECT_LT(std::abs(x[j] - (j < 2 * n ? y[j % n] : T{})), 200 * default_tolerance<T>) << name(method);
      }
    }
  }
}

TYPED_TEST(Methods, MinresTakesJacobisMagnitudesForTheAdjointToo) {
  using T = TypeParam;
  if (swept_methods<T>().size() < all_methods.size()) GTEST_SKIP() << "two types are enough on this device";
  const auto system = dense_system<T>({{4, 1, 0}, {1, -3, 1}, {0, 1, 2}});
  const auto b = random_vector<T>(this->rng, system.n);
  const SolverOptions options{.method = Method::minres, .precond = Precond::jacobi};
  EXPECT_TRUE(solves(solve(system.on(this->queue), b, options, {.op = Op::adjoint}), system, b));
}

class OneMethod : public OnDevice<double> {
 protected:
  static constexpr Index n = 60;
  std::vector<double> b = random_vector<double>(rng, n);

  // M from a function on host vectors.
  template <class Function>
  Preconditioner<double> on_host(Function function) {
    const auto apply = [function](const Queue& on, VectorView<const double> r, VectorView<double> z) {
      auto values = to_host(on, r);
      function(values);
      copy(on, values, z);
    };
    return Preconditioner<double>::from_operator(Operator<double>(queue, n, n, apply, {.hermitian = true}));
  }
};

// The eigenvalues of M A are spread evenly, as multigrid's are. Outliers would come back sooner in lower precision.
TEST_F(OneMethod, CgBearsASinglePrecisionPreconditionerAndSparesItsLastCall) {
  auto system = laplacian<double>(n);
  for (Index i = 0; i + 1 < n; ++i) {
    const double stiffer_by = static_cast<double>(i % 13) / 8;
    for (const Index row : {i, i + 1}) {
      for (const Index col : {i, i + 1}) system.add(row, col, row == col ? stiffer_by : -stiffer_by);
    }
  }
  Index calls = 0;
  // Solves with the Laplacian, whose pivots are (i + 2) / (i + 1).
  const auto iterations_in = [&]<class R>(R /*precision*/) {
    const auto m = on_host([&calls](std::vector<double>& v) {
      ++calls;
      for (Index i = 1; i < n; ++i) v[i] = R(v[i]) + R(v[i - 1]) * R(i) / R(i + 1);
      for (Index i = n - 1; i >= 0; --i) v[i] = R(v[i] + (i + 1 < n ? v[i + 1] : 0)) * R(i + 1) / R(i + 2);
    });
    calls = 0;
    const auto solution = solve(system.on(queue), b, {.method = Method::cg, .tolerance = 1e-12, .preconditioner = m},
                                {.check_interval = 1});
    EXPECT_TRUE(solves(solution, system, b, 1e-12));
    EXPECT_EQ(calls, solution.iterations);
    return static_cast<double>(solution.iterations);
  };
  EXPECT_LE(iterations_in(float{}), 1.2 * iterations_in(double{}));
}

TEST_F(OneMethod, FlexibleGmresBearsAPreconditionerThatChanges) {
  const auto system = dominant_system<double>(rng, n, {1, 7}, false);
  const auto m = on_host([this](std::vector<double>& v) {
    for (double& value : v) value *= 1 + random_number<double>(rng) / 8;
  });
  const SolverOptions flexible{.method = Method::fgmres, .max_iterations = n, .restart = n, .preconditioner = m};
  const auto solution = solve(system.on(queue), b, flexible, {.check_interval = 2});
  EXPECT_TRUE(solves(solution, system, b));
  EXPECT_TRUE(std::ranges::is_sorted(solution.history, std::greater{}));
}

TEST_F(OneMethod, MinresSolvesAnIndefiniteSystemWithADefinitePreconditioner) {
  auto system = dominant_system<double>(rng, n, {1, 7}, true);
  for (Index i = 0; i < n; i += 3) system.values[system.values.size() - 1 - i] *= -1;
  const auto a = system.on(queue);
  EXPECT_TRUE(solves(solve(a, b, {.method = Method::minres, .precond = Precond::jacobi}), system, b));
  const auto negating = [&](Index stride) {
    const auto m = on_host([stride](std::vector<double>& v) {
      for (Index i = 0; i < n; i += stride) v[i] = -v[i];
    });
    return solve(a, b, {.method = Method::minres, .preconditioner = m});
  };
  EXPECT_TRUE(solves(negating(1), system, b));
  EXPECT_EQ(negating(2).outcome, Outcome::not_positive_definite);
}

TEST_F(OneMethod, IdrTakesAnyShadowSpace) {
  const auto system = dominant_system<double>(rng, n, {1, 7}, false);
  for (const Index s : {1, 9, 1000}) {
    EXPECT_TRUE(solves(solve(system.on(queue), b, {.method = Method::idr, .shadow_vectors = s}), system, b)) << s;
  }
  EXPECT_TRUE(refused(Status::invalid_argument, {"shadow_vectors", "128"}, [&] {
    static_cast<void>(solve(laplacian<double>(200).on(queue), std::vector<double>(200, 1),
                            {.method = Method::idr, .shadow_vectors = 129}));
  }));
}

TEST_F(OneMethod, RefinementThatDivergesEndsEarly) {
  const auto system = laplacian<double>(n, 3);
  const auto solution = solve(system.on(queue), b, {.method = Method::refinement, .precond = Precond::none});
  EXPECT_EQ(solution.outcome, Outcome::stagnated);
  EXPECT_LT(solution.iterations, 20);
  EXPECT_TRUE(truthful(solution, system, solution.best_iterate().to_host(), b));
}

// |A^H r| would underflow or overflow, if it were found as it stands.
TEST_F(OneMethod, LeastSquaresAreJudgedAtAnyScale) {
  const std::vector<Index> rows{0, 1};
  const std::vector<Index> cols{0, 0};
  for (const double scale : {1e-120, 1e120}) {
    const auto a = SparseMatrix<double>::from_triplets(queue, 2, 1, rows, cols, std::vector{scale, scale});
    const double size = scale * scale;
    const auto solution = solve(a, std::vector{size, 3 * size}, {.method = Method::lsqr});
    EXPECT_NEAR(solution.x().to_host().front() / scale, 2, 1e-7);
    const auto orthogonal = solve(a, std::vector{size, -size}, {.method = Method::lsmr});
    EXPECT_TRUE(orthogonal.converged() && orthogonal.iterations == 0) << orthogonal.message;
  }
}

TEST_F(OneMethod, AMissingAdjointIsRefused) {
  const Operator<double> bare(queue, n, n, [](const Queue& on, auto x, auto y) { copy(on, x, y); });
  for (const Method method : {Method::bicg, Method::qmr, Method::lsqr, Method::lsmr}) {
    EXPECT_TRUE(
        refused(Status::invalid_argument, {"adjoint"}, [&] { static_cast<void>(solve(bare, b, {.method = method})); }));
  }
}

}  // namespace
}  // namespace gabbro::test
