#include <gabbro/sparse_triangular.hpp>

#include "support/sparse_factors.hpp"

#ifdef GABBRO_TEST_CUDA_DRIVER
#include "support/cuda_fixture.hpp"
#endif

namespace gabbro::test {
namespace {

using Solver =
    detail::Handle<gabbro_triangular_solver, gabbro_triangular_solver_retain, gabbro_triangular_solver_release>;

struct Part {
  Triangle triangle = Triangle::lower;
  Diagonal diagonal = Diagonal::stored;
  Index sweeps = 0;

  [[nodiscard]] bool has_beside_diagonal(Index i, Index j) const { return triangle == Triangle::lower ? j < i : j > i; }
};

Index longest_chain(const Sparse& a, const Part& part) {
  std::vector<std::vector<Index>> needs(a.n);
  for (std::size_t k = 0; k < a.rows.size(); ++k) {
    if (part.has_beside_diagonal(a.rows[k], a.cols[k])) needs[a.rows[k]].push_back(a.cols[k]);
  }
  std::vector<Index> lengths(a.n, 1);
  Index longest = 0;
  for (Index step = 0; step < a.n; ++step) {
    const Index i = part.triangle == Triangle::lower ? step : a.n - 1 - step;
    for (const Index j : needs[i]) lengths[i] = std::max(lengths[i], lengths[j] + 1);
    longest = std::max(longest, lengths[i]);
  }
  return longest;
}

// The worst row's |b - op(T) x| / (|op(T)| |x| + |b|).
double backward_error(const Sparse& a, const Part& part, Op op, const Dense& x, const Dense& b) {
  std::vector<Wide> r = b.values;
  std::vector<double> scales(a.n);
  const auto subtract = [&](Index i, Index j, Wide value) {
    if (op != Op::none) std::swap(i, j);
    const Wide term = (op == Op::adjoint ? std::conj(value) : value) * x(j, 0);
    r[i] -= term;
    scales[i] += std::abs(term);
  };
  const bool unit = part.diagonal == Diagonal::unit;
  for (std::size_t k = 0; k < a.rows.size(); ++k) {
    const bool counts = a.rows[k] == a.cols[k] ? !unit : part.has_beside_diagonal(a.rows[k], a.cols[k]);
    if (counts) subtract(a.rows[k], a.cols[k], a.values[k]);
  }
  double worst = all_finite(x) ? 0 : std::numeric_limits<double>::infinity();
  for (Index i = 0; i < a.n; ++i) {
    if (unit) subtract(i, i, 1);
    worst = std::max(worst, std::abs(r[i]) / (scales[i] + std::abs(b(i, 0))));
  }
  return worst;
}

class SparseTriangular : public OnSparseFactors {
 protected:
  [[nodiscard]] Solver plan(const SparseHandle& a, const Part& part = {}) const {
    auto options = detail::sized<gabbro_triangular_options>();
    options.diagonal = static_cast<gabbro_diagonal>(part.diagonal);
    options.sweeps = part.sweeps;
    Solver solver;
    detail::check(gabbro_triangular_solver_create(queue.handle(), a.get(), static_cast<gabbro_triangle>(part.triangle),
                                                  &options, solver.out()));
    return solver;
  }

  [[nodiscard]] gabbro_triangular_info info(const Solver& solver, Op op = Op::none) const {
    auto result = detail::sized<gabbro_triangular_info>();
    detail::check(gabbro_triangular_solver_describe(queue.handle(), static_cast<gabbro_op>(op), solver.get(), &result));
    return result;
  }

  // By turns apart, in place, and with strides.
  Dense solve(const Solver& solver, const Dense& b, Op op = Op::none) {
    const StoredMatrix input = place(b, turn_ % 3 == 2 ? MatrixStorage::strided : MatrixStorage::padded);
    const StoredMatrix other = place(Dense(b.rows, 1, 7), nth_storage(turn_));
    const StoredMatrix& output = turn_++ % 2 == 1 ? input : other;
    detail::check(gabbro_triangular_solver_solve(queue.handle(), static_cast<gabbro_op>(op), solver.get(),
                                                 input.c_vector(), output.c_vector()));
    return output.download();
  }

  void expect_solves(const Sparse& a, const SparseHandle& stored, const Part& part, std::initializer_list<Op> ops) {
    const Solver solver = plan(stored, part);
    const Dense b = random_matrix(a.n, 1);
    for (const Op op : ops) {
      EXPECT_LT(backward_error(a, part, op, solve(solver, b, op), b), most_ratio * kind.eps)
          << "order " << a.n << ", triangle " << static_cast<int>(part.triangle) << ", op " << static_cast<int>(op);
      EXPECT_EQ(info(solver, op).levels, longest_chain(a, part));
    }
  }

  void expect_solves(const Sparse& a) {
    const SparseHandle stored = assemble(a);
    expect_solves(a, stored, {Triangle::lower}, {Op::none});
    expect_solves(a, stored, {Triangle::upper}, {Op::none});
  }

 private:
  Index turn_ = 0;
};
GABBRO_FOR_EACH_KIND(SparseTriangular);

TEST_P(SparseTriangular, SolvesWithEachTriangleDiagonalAndOp) {
  const Sparse a = scattered(150, 8);
  for (const Triangle triangle : {Triangle::lower, Triangle::upper}) {
    const SparseHandle stored = assemble(a, triangle == Triangle::upper);
    for (const Diagonal diagonal : {Diagonal::stored, Diagonal::unit}) {
      expect_solves(a, stored, {triangle, diagonal}, {Op::none, Op::transpose, Op::adjoint});
    }
  }
}

TEST_P(SparseTriangular, TakesWideLevelsLongRowsAndLongChains) {
  if (spared()) GTEST_SKIP();
  const Index n = on_real_gpu() ? 150000 : 2000;
  expect_solves(scattered(n, 5));
  expect_solves(scattered(120, 200));
  expect_solves(arrow(n, n / 3));
  expect_solves(banded(emulated() ? 600 : n, {1, 7}));
  for (const Index order : {0, 1, 40}) expect_solves(banded(order, {}));
}

TEST_P(SparseTriangular, GivesTheSameBitsTwiceAndOnAnyCountOfThreads) {
  if (spared()) GTEST_SKIP();
  const bool threads = queue.device().backend == Backend::cpu;
  const Sparse a = threads ? banded(40000, {10000, 10001}) : scattered(700, 6);
  const Dense b = random_matrix(a.n, 1);
  std::vector<Dense> solutions;
  for (const int count : {1, 4}) {
    if (threads) queue = Queue("cpu", {.threads = count});
    solutions.push_back(solve(plan(assemble(a)), b));
  }
  EXPECT_TRUE(identical(solutions[0], solutions[1]));
  EXPECT_LT(backward_error(a, {}, Op::none, solutions[1], b), most_ratio * kind.eps);
}

TEST_P(SparseTriangular, FollowsUpdatesAndNamesTheFirstZeroOnTheDiagonal) {
  if (spared()) GTEST_SKIP();
  Sparse a = banded(90, {1, 9});
  const SparseHandle stored = assemble(a);
  const Solver solver = plan(stored);
  const Dense b = random_matrix(a.n, 1);
  solve(solver, b, Op::adjoint);
  EXPECT_EQ(info(solver).nnz, 90 + 89 + 81);

  a.at(37, 37) = a.at(80, 80) = 0;
  update(stored, a);
  EXPECT_TRUE(refused(Status::invalid_argument, {"row 37", "diagonal"}, [&] { solve(solver, b); }));
  EXPECT_EQ(info(solver).outcome, GABBRO_ZERO_DIAGONAL);
  EXPECT_EQ(info(solver).row, 37);

  a = banded(90, {1, 9});
  update(stored, a);
  for (const Op op : {Op::none, Op::adjoint}) {
    EXPECT_LT(backward_error(a, {}, op, solve(solver, b, op), b), most_ratio * kind.eps);
  }

  const SparseHandle absent = assemble(sparse_of({{1, 0, 0}, {2, 0, 1}, {0, 1, 1}}));
  EXPECT_EQ(info(plan(absent)).row, 1);
  EXPECT_EQ(info(plan(absent, {.diagonal = Diagonal::unit})).outcome, GABBRO_CONVERGED);
}

TEST_P(SparseTriangular, PassesNaNOnOnlyToTheRowsThatNeedIt) {
  if (spared()) GTEST_SKIP();
  Sparse a = banded(60, {3});
  a.at(30, 27) = std::nan("");
  Dense b = random_matrix(a.n, 1);
  b(10, 0) = std::nan("");
  const Dense x = solve(plan(assemble(a)), b);
  for (Index i = 0; i < a.n; ++i) {
    EXPECT_EQ(std::isnan(x(i, 0).real()), (i >= 30 && i % 3 == 0) || (i >= 10 && i % 3 == 1)) << i;
  }
}

TEST_P(SparseTriangular, SweepsAreJacobiSteps) {
  if (spared()) GTEST_SKIP();
  const Sparse a = scattered(70, 6);
  const SparseHandle stored = assemble(a);
  const Dense b = random_matrix(a.n, 1);
  for (const Op op : {Op::none, Op::adjoint}) {
    const Dense t = apply(op, triangle_of(a.dense(), Triangle::upper));
    Dense x(a.n, 1);
    for (Index sweeps = 0; sweeps <= 3; ++sweeps) {
      const Dense r = b - t * x;
      for (Index i = 0; i < a.n; ++i) x(i, 0) += r(i, 0) / t(i, i);
      if (sweeps == 0) continue;
      const Dense swept = solve(plan(stored, {.triangle = Triangle::upper, .sweeps = sweeps}), b, op);
      EXPECT_LT(norm1(swept - x), 10 * kind.eps * norm1(x)) << sweeps;
    }
  }
}

using TriangularSolverObject = OnDevice<float>;

TEST_F(TriangularSolverObject, DoesNotWaitOnceWarmAndRefusesMisuse) {
  queue = caching_queue();
  const std::vector<int> rows{0, 1, 1};
  const std::vector<int> cols{0, 0, 1};
  const std::vector<float> values{2, 3, 4};
  const auto a = SparseMatrix<float>::from_triplets(queue, 2, 2, rows, cols, values);
  const TriangularSolver solver(a, Triangle::lower);
  Vector<float> x(queue, {4, 22, 0});
  const VectorView<float> first(x.data(), 2);
  const Index waits = queue.counters().waits;
  solver.solve(first, first);
  EXPECT_EQ(queue.counters().waits, waits);
  EXPECT_EQ(x.to_host(), (std::vector<float>{2, 4, 0}));
  EXPECT_TRUE(solver.info().ok() && solver.info().levels == 2);

  const auto invalid = Status::invalid_argument;
  EXPECT_TRUE(refused(invalid, {"b has 3"}, [&] { solver.solve(x, first); }));
  EXPECT_TRUE(refused(invalid, {"overlap"}, [&] { solver.solve(first, {x.data() + 1, 2}); }));
  EXPECT_TRUE(refused(invalid, {"op is 5"}, [&] { solver.solve(first, first, static_cast<Op>(5)); }));
  EXPECT_TRUE(refused(invalid, {"sweeps"}, [&] { return TriangularSolver(a, Triangle::lower, {.sweeps = -1}); }));
  const auto wide = SparseMatrix<float>::from_triplets(queue, 2, 3, rows, cols, values);
  EXPECT_TRUE(refused(invalid, {"2 x 3", "square"}, [&] { return TriangularSolver(wide, Triangle::lower); }));
}

#ifdef GABBRO_TEST_CUDA_DRIVER
using TriangularSolverGraphs = OnCuda;

TEST_F(TriangularSolverGraphs, ReplayWithTheMatrixOfTheTime) {
  const Queue queue = adopt();
  auto a = SparseMatrix<double>::from_triplets(queue, 2, 2, std::vector{0, 1, 1}, std::vector{0, 0, 1},
                                               std::vector<double>{2, 3, 4});
  const TriangularSolver solver(a, Triangle::lower);
  const Vector<double> b(queue, {4, 22});
  Vector<double> x(queue, 2);
  const CapturedGraph graph(stream, [&] { solver.solve(b, x); });
  graph.replay();
  EXPECT_EQ(x.to_host(), (std::vector<double>{2, 4}));
  a.update(std::vector<double>{4, 6, 2});
  graph.replay();
  EXPECT_EQ(x.to_host(), (std::vector<double>{1, 8}));
}
#endif

}  // namespace
}  // namespace gabbro::test
