// The C++ layer of the factorization objects and the dense solver, and what a solver keeps between solves.

#include "support/fixture.hpp"

namespace gabbro::test {
namespace {

using Values = std::vector<float>;

class DenseTour : public OnDevice<float> {
 protected:
  static void expect_near(const Values& found, const Values& wanted) {
    ASSERT_EQ(found.size(), wanted.size());
    for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], wanted[i], 1e-4) << i;
  }

  Values elements{4, 2, 2, 3};
  MatrixView<const float> on_host{Pointer<const float>(elements.data()), 2, 2};
  Matrix<float> a{queue, on_host};
  Values b{8, 8};
  Values x{1, 2};
};

TEST_F(DenseTour, EachKindOfObjectSolves) {
  const std::vector<Factorization<float>> all{lu(a),
                                              cholesky(a, Triangle::upper),
                                              ldlt(a),
                                              qr(a),
                                              lq(a),
                                              pivoted_qr(a),
                                              band_lu(a, 1, 1),
                                              lu(queue, on_host),
                                              cholesky(queue, a),
                                              ldlt(queue, on_host),
                                              qr(queue, on_host),
                                              lq(queue, a.view()),
                                              pivoted_qr(queue, on_host, 1e-3),
                                              band_lu(queue, on_host, 1, 1)};
  for (const Factorization<float>& f : all) {
    ASSERT_TRUE(f.ok()) << f.message();
    expect_near(f.solve(b).to_host(), x);
    expect_near(f.solve(a, Op::adjoint).to_host(), {1, 0, 0, 1});
    Values in_place = b;
    f.solve_into(in_place, in_place);
    expect_near(in_place, x);
  }
  const Matrix<float> ones(queue, 1, 2, 1);
  expect_near(band_lu(queue, BandMatrixView(ones, 0, 0)).solve(b).to_host(), b);
}

TEST_F(DenseTour, ObjectsShowTheirFactors) {
  const auto f = lu(a);
  EXPECT_NEAR(f.determinant(), 8, 1e-5);
  EXPECT_NEAR(f.rcond(), 2.0 / 9, 1e-5);
  expect_near(f.inverse().to_host(), {0.375, -0.25, -0.25, 0.5});
  expect_near(f.l().to_host(), {1, 0.5, 0, 1});
  expect_near(f.u().to_host(), {4, 0, 2, 2});
  EXPECT_EQ(to_host(queue, f.pivots()), (std::vector<std::int32_t>{1, 2}));
  EXPECT_NEAR(cholesky(a).log_determinant().logarithm, std::log(8), 1e-5);
  EXPECT_EQ(ldlt(a).inertia(), (Inertia{2, 0, 0}));
  EXPECT_EQ(pivoted_qr(Matrix<float>(queue, 3, 2, 1)).rank(), 1);

  const auto orthogonal = qr(a);
  Matrix<float> r = orthogonal.r();
  orthogonal.apply_q(Side::left, Op::none, r);
  expect_near(r.to_host(), elements);
  EXPECT_EQ(lq(Matrix<float>(queue, 1, 3, 1)).q().cols(), 3);

  const auto failed = lu(Matrix<float>(queue, 2, 2, 1));
  EXPECT_TRUE(failed.outcome() == Outcome::singular && failed.failed_position() == 1);
}

TEST_F(DenseTour, AMovedMatrixIsNotCopied) {
  const gabbro_address memory = a.view().data().address();
  const auto f = lu(std::move(a));
  const gabbro_address factors = f.factors().data().address();
  EXPECT_TRUE(factors.handle == memory.handle && factors.offset == memory.offset);
  const Matrix<float> later(queue, 2, 2, 9);
  expect_near(f.solve(b).to_host(), x);
}

TEST_F(DenseTour, SolveTakesEachFormOfSystem) {
  expect_near(solve(a, b).x().to_host(), x);
  expect_near(solve(queue, on_host, b).x().to_host(), x);
  expect_near(solve(queue, on_host, b, {.method = Method::gmres}).x().to_host(), x);
  expect_near(solve(a, a).x().to_host(), {1, 0, 0, 1});
  const auto mixed = solve(a, b, {.mixed_precision = true});
  EXPECT_TRUE(mixed.converged() && mixed.mixed == Mixed::refined);
  EXPECT_THROW(static_cast<void>(solve(Matrix<float>(queue, 2, 2, 1), x).x()), SolveFailed);
}

TEST_F(DenseTour, ThePrecisionsLimitDoesNotHideAnotherColumnsFailure) {
  const Values thirds{3, 0, 0, 3};
  const Values sides{1, 1, NAN, 1};
  const auto solution = solve(queue, MatrixView(Pointer(thirds.data()), 2, 2), MatrixView(Pointer(sides.data()), 2, 2),
                              {.tolerance = 1e-12});
  EXPECT_EQ(solution.outcome, Outcome::not_finite);
  EXPECT_EQ(solution.column, 1);
}

TEST_F(DenseTour, ASolverFactorsOnceAndFollowsNewValues) {
  Solver dense(a);
  Values found(2);
  const double setup = dense.solve(b, found).setup_seconds;
  EXPECT_EQ(dense.solve(b, found).setup_seconds, setup);
  const Values doubled{8, 4, 4, 6};
  a.assign({Pointer<const float>(doubled.data()), 2, 2});
  EXPECT_FALSE(dense.solve(b, found, {.max_iterations = 1}).converged()) << "stale factors must not pass";
  dense.refresh();
  EXPECT_TRUE(dense.solve(b, found).converged());
  expect_near(found, {0.5, 1});

  for (const bool wide : {false, true}) {
    const auto sparse = SparseMatrix<float>::from_csr(queue, 2, 2, std::vector{0, 2, 4}, std::vector{0, 1, 0, 1},
                                                      elements, {.wide_indices = wide});
    Solver solver(sparse, {.method = Method::cholesky});
    solver.update(doubled);
    EXPECT_EQ(solver.solve(b, found).method, Method::cholesky);
    expect_near(found, {0.5, 1});
  }
}

TEST_F(DenseTour, ASparseMatrixIsMadeDenseIfItFits) {
  const auto first_column = [&](Index rows, Index cols) {
    return SparseMatrix<float>::from_triplets(queue, rows, cols, std::vector{0, 1}, std::vector{0, 0}, Values{1, 1});
  };
  const auto fit = solve(first_column(2, 1), x);
  expect_near(fit.x().to_host(), {1.5});
  EXPECT_TRUE(fit.method == Method::qr && fit.rank == 1 && fit.normal_residual < 1e-6);
  EXPECT_TRUE(refused(Status::out_of_memory, {"dense", "1000 x 2000000000"},
                      [&] { const Solver solver(first_column(1000, 2'000'000'000), {.method = Method::qr}); }));
  const Operator<float> free(queue, 2, 2, [](const Queue&, VectorView<const float>, VectorView<float>) {});
  EXPECT_TRUE(
      refused(Status::invalid_argument, {"matrix-free"}, [&] { const Solver solver(free, {.method = Method::lu}); }));
}

TEST_F(DenseTour, ALargeBIsTakenInPanels) {
  if (emulated()) GTEST_SKIP() << "too slow on this device";
  constexpr Index rows = Index{1} << 20;
  Matrix<float> sides(queue, rows, 17, 3);
  copy(queue, Vector<float>(queue, rows, 5), sides.col(16));
  Values wanted(17, 3);
  wanted.back() = 5;
  expect_near(solve(Matrix<float>(queue, rows, 1, 1), sides).x().to_host(), wanted);
}

TEST_F(DenseTour, AMonitorCanCancel) {
  const auto cancel = [](const Progress& /*now*/) { return Verdict::cancel; };
  EXPECT_EQ(solve(a, Values{0.1F, 3.3F}, {.tolerance = 1e-30}, {.monitor = cancel}).outcome, Outcome::cancelled);
  const auto iterated =
      solve(a, a, {.method = Method::cg, .tolerance = 1e-30}, {.monitor = cancel, .check_interval = 1});
  EXPECT_TRUE(iterated.outcome == Outcome::cancelled && iterated.column == 0);
}

TEST_F(DenseTour, RunningOutOfMemoryLeavesTheMatrixAndTheQueue) {
  const Queue own = fresh_queue();
  const Matrix<float> large(own, 1024, 1024, 1);
  const Values ones(1024, 1);
  own.limit_pool(own.pool_usage().held_bytes + 65536);
  EXPECT_TRUE(refused(Status::out_of_memory, {"lu"}, [&] { static_cast<void>(lu(large)); }));
  EXPECT_TRUE(refused(Status::out_of_memory, {"Solver"}, [&] { static_cast<void>(solve(large, ones)); }));
  EXPECT_EQ(to_host(own, large.col(1000)), ones);
  own.limit_pool(0);
  expect_near(solve(own, on_host, b).x().to_host(), x);
}

}  // namespace
}  // namespace gabbro::test
