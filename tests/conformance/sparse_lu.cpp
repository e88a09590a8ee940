// The sparse LU and sparse least squares, through a solver.
#include <fstream>

#include "support/sparse_of_dense.hpp"

#ifdef __linux__
#include <sys/resource.h>
#endif

namespace gabbro::test {
namespace {

using SolverHandle = detail::Handle<gabbro_solver, gabbro_solver_retain, gabbro_solver_release>;

struct Answer : Report {
  Dense x;
};

double distance(const Dense& x, const Dense& truth) { return norm1(x - truth) / norm1(truth); }

class SparseLu : public OnSparseOfDense {
 protected:
  void SetUp() override {
    OnSparseOfDense::SetUp();
    const bool first = std::string(testing::UnitTest::GetInstance()->current_test_info()->name()).starts_with("Solves");
    if (spared() && !first) GTEST_SKIP() << "the host's work is the same as for the CPU";
  }

  [[nodiscard]] SolverHandle solver_of(const SparseHandle& a) const {
    detail::Handle<gabbro_operator, gabbro_operator_retain, gabbro_operator_release> op;
    detail::check(gabbro_operator_from_sparse(a.get(), op.out()));
    auto options = detail::sized<gabbro_solver_options>();
    options.method = GABBRO_METHOD_SPARSE_LU;
    SolverHandle solver;
    detail::check(gabbro_solver_create(queue.handle(), op.get(), &options, solver.out()));
    return solver;
  }

  [[nodiscard]] Answer run(const SolverHandle& solver, const Dense& b, Index unknowns, Op op = Op::none) const {
    const StoredMatrix x = place(Dense(unknowns, 1, NAN));
    auto options = detail::sized<gabbro_solve_options>();
    options.op = static_cast<gabbro_op>(op);
    auto report = detail::sized<gabbro_report>();
    detail::check(gabbro_solver_solve(solver.get(), place(b).c_vector(), x.c_vector(), &options, &report));
    return {detail::from_c(report), x.download()};
  }

  [[nodiscard]] Answer run(const Dense& a, const Dense& b) const { return run(solver_of(sparse(a)), b, a.cols); }

  // Without refinement, which would hide a fault in the factors.
  Answer expect_solves(const SolverHandle& solver, const Dense& a, Op op = Op::none) {
    const Dense m = apply(op, a);
    const Dense b = rounded(kind, m * random_matrix(a.rows, 1));
    Answer answer = run(solver, b, a.rows, op);
    EXPECT_TRUE(answer.converged()) << answer.message;
    EXPECT_EQ(answer.iterations, 0);
    EXPECT_LT(solution_ratio(kind, m, answer.x, b), most_ratio);
    return answer;
  }

  // Well conditioned, with its large entries far from the diagonal.
  Dense rotated(Index rows, Index cols) {
    Dense a = speckled(rows, cols, 3.0 / static_cast<double>(std::max(rows, cols)));
    for (Index k = 0; k < std::min(rows, cols); ++k) a((7 * k + 3) % rows, k) = 6;
    return a;
  }

  // [0 B; B^T C]
  Dense saddle(Index half) {
    const Dense b = rotated(half, half);
    Dense a(2 * half, 2 * half);
    for (Index j = 0; j < half; ++j) {
      for (Index i = 0; i < half; ++i) a(i, half + j) = a(half + j, i) = b(i, j);
      a(half + j, half + j) = draw();
    }
    return a;
  }

  // Small whole numbers, so that no type's rounding raises the rank.
  Dense of_rank(Index rows, Index cols, Index rank) {
    const auto whole = [](Dense a) {
      for (Wide& value : a.values) value = {std::round(2 * value.real()), std::round(2 * value.imag())};
      return a;
    };
    return whole(rotated(rows, rank)) * whole(apply(Op::transpose, rotated(cols, rank)));
  }

  // A random vector less its part in the range of the matrix, by Gram and Schmidt.
  Dense outside_range(const Dense& a) {
    Matrices basis;
    const auto rest_of = [&](Dense v) {
      for (int pass = 0; pass < 2; ++pass) {
        for (const Dense& q : basis) v = v - q * (apply(Op::adjoint, q) * v);
      }
      return v;
    };
    for (Index j = 0; j < a.cols; ++j) {
      const Dense v = rest_of(a.block(0, j, a.rows, 1));
      const double length = std::sqrt((apply(Op::adjoint, v) * v)(0, 0).real());
      if (length > 1e-12 * norm1(a.block(0, j, a.rows, 1))) basis.push_back(1 / length * v);
    }
    return rest_of(random_matrix(a.rows, 1));
  }

  // The shortest x of least residual lies in the adjoint's range, and its residual outside the matrix's.
  void expect_fits(const SolverHandle& solver, const Dense& a, Op op, double most_error) {
    const Dense m = apply(op, a);
    Dense truth = apply(Op::adjoint, m) * random_matrix(m.rows, 1);
    truth = 10 / norm1(m * truth) * truth;
    const Answer answer = run(solver, m * truth + outside_range(m), m.cols, op);
    EXPECT_TRUE(answer.converged()) << answer.message;
    EXPECT_LT(distance(answer.x, truth), most_error) << m.rows << " x " << m.cols;
  }
};
GABBRO_FOR_EACH_KIND(SparseLu);

TEST_P(SparseLu, SolvesWithTheMatrixItsTransposeAndItsAdjoint) {
  for (const Dense& a : {rotated(1, 1), rotated(150, 150), saddle(40), arrow(130, 7).dense(),
                         banded(120, {1, 11}).dense(), with_condition(70, 70, 100)}) {
    SCOPED_TRACE(a.rows);
    const SolverHandle solver = solver_of(sparse(a, a.rows == 80));
    for (const Op op : {Op::none, Op::transpose, Op::adjoint}) EXPECT_FALSE(expect_solves(solver, a, op).singular);
  }
}

// With entries of one size the matching has nothing to choose by, and many pivots cancel exactly.
TEST_P(SparseLu, PivotsThatVanishAreDelayed) {
  for (int trial = 0; trial < (queue.device().backend == Backend::cpu ? 30 : 3); ++trial) {
    const Index n = 20 + 4 * trial;
    Dense a = speckled(n, n, 4.0 / static_cast<double>(n));
    for (Index i = 0; i < n; ++i) a(i, i) = a(i, (i + 1) % n) = draw();
    for (Wide& value : a.values) value = value == 0.0 ? 0 : std::copysign(1.0, value.real());
    const SolverHandle solver = solver_of(sparse(a));
    for (const Op op : {Op::none, Op::adjoint}) expect_solves(solver, a, op);
  }
}

TEST_P(SparseLu, BadScalesDoNoHarm) {
  const Dense tame = rotated(90, 90);
  const Dense a = badly_scaled(tame, single() ? 20 : 100);
  const Answer answer = expect_solves(solver_of(sparse(a)), a);
  EXPECT_FALSE(answer.singular);
  EXPECT_GT(answer.condition, 1 / kind.eps);
  for (const Dense& extreme : {near_overflow(kind, tame), near_underflow(kind, tame)}) {
    expect_solves(solver_of(sparse(extreme)), extreme);
  }
}

TEST_P(SparseLu, EstimatesTheCondition) {
  // The second differences of order n have the condition (n + 1)^2 / 2 for an odd n.
  Dense a = 2.0 * identity(49);
  for (Index i = 1; i < 49; ++i) a(i, i - 1) = a(i - 1, i) = -1;
  EXPECT_NEAR(expect_solves(solver_of(sparse(a)), a).condition, 1250, 1);
}

TEST_P(SparseLu, FollowsUpdates) {
  const Sparse first = banded(80, {1, 9});
  const SparseHandle a = assemble(first);
  const SolverHandle solver = solver_of(a);
  expect_solves(solver, first.dense());
  Sparse few = first;
  few.at(5, 5) = 0;
  Sparse many = first;
  for (Index i = 0; i < many.n; ++i) {
    many.at(i, i) = 0;
    many.at(i, i ^ 1) = 5;
  }
  for (const Sparse& next : {few, many}) {
    update(a, next);
    expect_solves(solver, next.dense(), Op::transpose);
  }
  few.at(6, 5) = NAN;
  update(a, few);
  EXPECT_EQ(run(solver, Dense(80, 1, 1), 80).outcome, Outcome::not_finite);
  update(a, first);
  expect_solves(solver, first.dense());
}

TEST_P(SparseLu, TellsTheTruthAboutASingularMatrix) {
  Dense hollow = rotated(60, 60);
  for (Index k = 0; k < 60; ++k) hollow(11, k) = hollow(k, 40) = 0;
  Dense neumann(50, 50);
  for (Index i = 1; i < 50; ++i) {
    neumann(i, i - 1) = neumann(i - 1, i) = -1;
    neumann(i, i) += 1;
    neumann(i - 1, i - 1) += 1;
  }
  for (const Dense& a : {hollow, neumann, of_rank(45, 45, 30), Dense(2, 2, 1), Dense(3, 3)}) {
    SCOPED_TRACE(a.rows);
    const SolverHandle solver = solver_of(sparse(a));
    const Dense b = a * random_matrix(a.cols, 1);
    const Answer consistent = run(solver, b, a.cols);
    EXPECT_TRUE(consistent.converged()) << consistent.message;
    EXPECT_LE(norm1(a * consistent.x - b), 1e3 * kind.eps * norm1(b));
    const Answer inconsistent = run(solver, b + outside_range(a), a.cols);
    EXPECT_EQ(inconsistent.outcome, Outcome::singular) << inconsistent.message;
    EXPECT_TRUE(inconsistent.singular && all_finite(inconsistent.x));
  }
}

// Some have a basis of columns that is far worse conditioned than the matrix.
TEST_P(SparseLu, SolvesConsistentSystemsOfLowRank) {
  for (int trial = 0; trial < (emulated() ? 2 : 20); ++trial) {
    const Dense a = of_rank(45, 45, 30);
    const Answer answer = run(solver_of(sparse(a)), a * random_matrix(45, 1), 45);
    EXPECT_TRUE(answer.converged()) << trial << ": " << answer.message;
  }
}

// The links of a forest with many leaves: hundreds of columns are dependent.
TEST_P(SparseLu, CopesWithManyDependentColumns) {
  Sparse a{.n = emulated() ? 2500 : 6000};
  Dense b(a.n, 1);
  for (Index node = 1; node < a.n; ++node) {
    const auto parent = static_cast<Index>(rng() % node);
    a.add(node, parent, 1);
    a.add(parent, node, 1);
    b(node, 0) += 1;
    b(parent, 0) += 1;
  }
  const Answer answer = run(solver_of(assemble(a)), b, a.n);
  EXPECT_TRUE(answer.converged() && answer.singular) << answer.message;
}

TEST_P(SparseLu, FindsTheShortestBestFitOfAnyShapeAndRank) {
  Dense hollow = rotated(40, 25);
  for (Index k = 0; k < 25; ++k) hollow(9, k) = hollow(k + 15, 4) = hollow(k, 4) = 0;
  for (const Dense& a : {rotated(60, 25), rotated(25, 60), rotated(1, 5), hollow, of_rank(50, 30, 20),
                         of_rank(30, 50, 20), near_overflow(kind, rotated(20, 9))}) {
    const SolverHandle solver = solver_of(sparse(a));
    if (norm1(a) > 1e20) {
      const Dense truth = random_matrix(a.cols, 1);
      EXPECT_LT(distance(run(solver, a * truth, a.cols).x, truth), 1e3 * kind.eps);
      continue;
    }
    for (const Op op : {Op::none, Op::transpose, Op::adjoint}) expect_fits(solver, a, op, 1e3 * kind.eps);
  }
}

TEST_P(SparseLu, LeastSquaresResolvesSmallSingularValues) {
  const double condition = single() ? 1e3 : 1e9;
  for (const Dense& a : {with_condition(30, 12, condition), rounded(kind, graded(rotated(40, 20), 1, condition))}) {
    const Dense truth = random_matrix(a.cols, 1);
    const Answer answer = run(a, a * truth);
    EXPECT_TRUE(answer.converged()) << answer.message;
    EXPECT_LT(distance(answer.x, truth), 30 * condition * kind.eps);
  }
}

// Its condition is 1e8, and one column is dense and heavy, so that nearly every pivot would be delayed.
TEST_P(SparseLu, LeastSquaresCopesWithAHeavyDenseColumn) {
  if (queue.device().backend != Backend::cpu || kind.type != GABBRO_DOUBLE) GTEST_SKIP() << "once is enough";
  const std::string path = test_data("matrices/gemat1_from_hb.mtx.gz");
  if (path.empty()) GTEST_SKIP() << "GABBRO_TEST_DATA is not set";
  const auto a = read_sparse<double>(queue, path);
  Vector<double> truth(queue, a.cols());
  Vector<double> b(queue, a.rows());
  multiply(a, Vector<double>(queue, random_vector<double>(rng, a.rows())), truth, Op::transpose);
  multiply(a, truth, b);
  const auto answer = solve(a, b, {.method = Method::sparse_lu, .tolerance = 1e-13});
  ASSERT_TRUE(answer.converged()) << answer.message;
  const auto as_dense = [](const Vector<double>& x) {
    Dense column(x.size(), 1);
    std::ranges::copy(x.to_host(), column.values.begin());
    return column;
  };
  EXPECT_LT(distance(as_dense(answer.x()), as_dense(truth)), 1e-6);
}

TEST_P(SparseLu, TakesEmptyMatricesAndNamesWhatIsNotFinite) {
  for (const Dense& a : {Dense(0, 0), Dense(0, 3), Dense(3, 0), Dense(4, 2)}) {
    const Answer answer = run(a, Dense(a.rows, 1, 1));
    EXPECT_TRUE(answer.converged()) << a.rows << " x " << a.cols << ": " << answer.message;
    EXPECT_EQ(norm1(answer.x), 0);
  }
  for (const Index rows : {10, 15}) {
    Dense a = rotated(rows, 10);
    EXPECT_EQ(run(a, Dense(rows, 1, NAN)).outcome, Outcome::not_finite);
    a(2, 3) = INFINITY;
    EXPECT_EQ(run(a, Dense(rows, 1, 1)).outcome, Outcome::not_finite);
  }
}

// Large enough for threads to share both the subtrees and the last fronts.
TEST_P(SparseLu, GivesTheSameBitsWithAnyNumberOfThreads) {
  if (queue.device().backend != Backend::cpu) GTEST_SKIP() << "only the CPU's queue sets the threads";
  const Sparse a = banded(2744, {1, 14, 196});
  const Dense b = random_matrix(a.n, 1);
  Matrices solutions;
  for (const int threads : {1, 2, 2}) {
    queue = Queue("cpu", {.threads = threads});
    const Answer answer = run(solver_of(assemble(a)), b, a.n);
    EXPECT_TRUE(answer.converged() && answer.iterations == 0) << answer.message;
    solutions.push_back(answer.x);
    EXPECT_TRUE(identical(answer.x, solutions.front()));
  }
}

#ifdef __linux__
TEST_P(SparseLu, RefusesToOutgrowTheHostsMemory) {
  if (queue.device().backend != Backend::cpu || kind.type != GABBRO_COMPLEX_DOUBLE) GTEST_SKIP() << "once is enough";
  const SparseHandle a = assemble(scattered(12000, 4));  // Its factors take about half a gigabyte.
  std::ifstream status("/proc/self/status");
  rlim_t kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmData:") status >> kilobytes;
  }
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_DATA, &before), 0);
  const rlimit tight{(kilobytes + 400000) * 1024, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_DATA, &tight), 0);
  rlimit granted{};
  ASSERT_EQ(getrlimit(RLIMIT_DATA, &granted), 0);
  if (granted.rlim_cur != tight.rlim_cur) GTEST_SKIP() << "the limit is ignored, as under QEMU";
  EXPECT_TRUE(refused(Status::out_of_memory, {"sparse LU needs", "GB"}, [&] { (void)solver_of(a); }));
  setrlimit(RLIMIT_DATA, &before);
}
#endif

}  // namespace
}  // namespace gabbro::test
