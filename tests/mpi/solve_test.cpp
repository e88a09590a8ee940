// Solves across ranks, against the same solve on one device.
#include "mpi/support.hpp"

namespace gabbro::test {
namespace {

using Doubles = DistributedVector<double>;
using Complex = std::complex<double>;

std::string real_matrix(const std::string& name) { return test_data("matrices/" + name + ".mtx.gz"); }

template <class T>
void expect_iterations_as_alone(const System<T>& system, const SolverOptions& options, double factor) {
  const auto alone = static_cast<double>(system.solve_alone(options).iterations);
  const auto across = static_cast<double>(system.solves(options).iterations);
  EXPECT_LE(across, factor * alone);
  EXPECT_GE(across, alone / factor);
}

TEST(RealMatrices, TakeAsManyIterationsOfJacobiCgAsOnOneDevice) {
  if (test_data("").empty()) GTEST_SKIP() << "GABBRO_TEST_DATA is not set";
  const SolverOptions options{.method = Method::cg, .precond = Precond::jacobi};
  for (const char* name : {"1138_bus", "bcsstk14", "bcsstk18", "nos7", "Trefethen_2000", "bodyy5_rebannered"}) {
    SCOPED_TRACE(name);
    expect_iterations_as_alone(System<double>(real_matrix(name)), options, 1.05);
  }
  expect_iterations_as_alone(System<Complex>(real_matrix("mhd1280b")), options, 1.05);
}

TEST(RealMatrices, ReachTheToleranceByTheAutomaticChoice) {
  if (test_data("").empty()) GTEST_SKIP() << "GABBRO_TEST_DATA is not set";
  for (const char* name : {"jnlbrng1", "orsirr_1", "sherman5", "add32", "cage9", "Si2"}) {
    SCOPED_TRACE(name);
    System<double>(real_matrix(name)).solves({});
  }
  System<Complex>(real_matrix("young1c")).solves({});
}

TEST(RealMatrices, TakeAboutAsManyIterationsOfMultigrid) {
  if (test_data("").empty()) GTEST_SKIP() << "GABBRO_TEST_DATA is not set";
  for (const char* name : {"jnlbrng1", "bodyy5_rebannered", "bcsstk16", "nos7"}) {
    SCOPED_TRACE(name);
    expect_iterations_as_alone(System<double>(real_matrix(name)),
                               {.precond = Precond::amg, .tolerance = 1e-6, .precond_options = {.coarse_size = 20}},
                               1.5);
  }
}

// Its numbering puts a third of its links between ranks, which costs iterations.
TEST(RealMatrices, ConvergeWithMultigridThoughManyLinksAreCut) {
  if (test_data("").empty()) GTEST_SKIP() << "GABBRO_TEST_DATA is not set";
  System<double>(real_matrix("add32")).solves({.precond = Precond::amg, .precond_options = {.coarse_size = 20}});
}

TEST(Methods, AllConvergeWithEachSortOfPreconditioner) {
  const System<double> definite("poisson7:6");
  const System<double> general("convection7:6");
  for (const Precond precond : {Precond::none, Precond::jacobi, Precond::gauss_seidel}) {
    for (const Method method : {Method::cg, Method::minres, Method::refinement}) {
      if (method != Method::refinement || precond != Precond::none)
        definite.solves({.method = method, .precond = precond});
    }
    for (const Method method : {Method::bicgstab, Method::gmres, Method::fgmres, Method::idr, Method::bicg, Method::cgs,
                                Method::qmr, Method::tfqmr, Method::lsqr, Method::lsmr})
      general.solves({.method = method, .precond = precond, .restart = 12});
  }
}

TEST(Methods, MergeTheirReductions) {
  const System<double> system("poisson7:12");
  struct Case {
    Method method;
    Precond precond;
    Index in_ten_iterations;
  };
  for (const auto& [method, precond, expected] :
       {Case{Method::cg, Precond::jacobi, 20}, Case{Method::cg, Precond::ic0, 30},
        Case{Method::bicgstab, Precond::jacobi, 30}, Case{Method::gmres, Precond::ilu0, 10},
        Case{Method::minres, Precond::none, 20}, Case{Method::idr, Precond::jacobi, 22},
        Case{Method::cgs, Precond::jacobi, 20}}) {
    Solver solver(system.a, {.method = method, .precond = precond, .tolerance = 1e-15});
    Doubles x(system.a);
    const auto reductions_in = [&](Index iterations) {
      const Index before = world().counters().reductions;
      EXPECT_EQ(solver.solve(system.b, x, {.max_iterations = iterations, .last_iterate = true}).iterations, iterations);
      return world().counters().reductions - before;
    };
    EXPECT_EQ(reductions_in(12) - reductions_in(2), world().count() > 1 ? expected : 0) << name(method);
  }
}

TEST(Methods, RepeatTheirBitsAndOnOneRankAreThePlainSolvers) {
  const System<double> system("poisson7:10");
  for (const Precond precond : {Precond::automatic, Precond::amg}) {
    const auto x = system.gathered(solve(system.a, system.b, {.precond = precond}).x());
    EXPECT_EQ(system.gathered(solve(system.a, system.b, {.precond = precond}).x()), x);
    if (world().count() == 1) {
      EXPECT_EQ(system.solve_alone({.precond = precond}).x().to_host(), x);
    }
  }
}

TEST(Choice, SeesAnAsymmetryThatLiesBetweenRanks) {
  HostCsr<double> a{40, 40, {0}, {}, {}};
  for (Index row = 0; row < 40; ++row) {
    a.col_indices.insert(a.col_indices.end(), {row, 39 - row});
    a.values.insert(a.values.end(), {4.0 + static_cast<double>(row), -1});
    a.row_offsets.push_back(2 * row + 2);
  }
  EXPECT_EQ(System<double>(a).solves({.forbid_direct = true}).method, Method::cg);
  entry_of(a, 39, 0) = -2;
  EXPECT_EQ(System<double>(a).solves({.forbid_direct = true}).method, Method::bicgstab);
}

TEST(Choice, MovesOnWhenOneRanksRowsMakeTheMatrixIndefinite) {
  HostCsr<double> a = generated("poisson7:6");
  entry_of(a, 214, 215) = entry_of(a, 215, 214) = -20;
  const Report report = System<double>(a).solves({.forbid_direct = true});
  EXPECT_EQ(report.attempts.front().outcome, Outcome::not_positive_definite);
  EXPECT_GT(report.attempts.size(), 1);
}

TEST(Preconditioners, OfEveryKindWorkOnEachRankAndFollowUpdates) {
  for (const Precond precond :
       {Precond::jacobi, Precond::ilu0, Precond::ic0, Precond::amg, Precond::block_jacobi, Precond::chebyshev,
        Precond::gauss_seidel, Precond::ilu, Precond::ic, Precond::ilut, Precond::spai}) {
    for (const OnUpdate on_update : {OnUpdate::refresh, OnUpdate::keep}) {
      System<double> system("poisson7:7");
      Solver solver(system.a, {.precond = precond, .precond_options = {.on_update = on_update, .coarse_size = 4}});
      Doubles x(system.a);
      for (int step = 0; step < 2; ++step) {
        EXPECT_EQ(solver.solve(system.b, x, {.guess = x}).precond, precond);
        EXPECT_LE(system.true_residual(x), 1e-8) << name(precond);
        for (double& value : system.host.values) value *= value > 0 ? 5 : 4;
        solver.update(system.own_values());
      }
    }
  }
}

TEST(Preconditioners, MayBeObjectsAcrossRanksOrEachRanksOwn) {
  const System<double> system("poisson7:8");
  const Preconditioner<double> across(system.a, Precond::jacobi);
  EXPECT_EQ(across.info().nnz, 512);
  Doubles z(system.a);
  across.apply(Doubles(system.a, 12), z);
  EXPECT_EQ(system.gathered(z), std::vector<double>(512, 2));
  system.solves({.preconditioner = across});

  // One rank's is a diagonal, which a method on its own would fuse into its kernels.
  const Index n = system.rows.count;
  std::vector<Index> places(n);
  for (Index i = 0; i < n; ++i) places[i] = i;
  const auto own = SparseMatrix<double>::from_triplets(shared_queue(), n, n, places, places, std::vector<double>(n, 6));
  system.solves({.preconditioner = Preconditioner(own, is_last_rank() ? Precond::jacobi : Precond::ic0)});
}

TEST(Multigrid, NeedsHardlyMoreIterationsThanOnOneDevice) {
  const SolverOptions options{.precond = Precond::amg, .precond_options = {.coarse_size = 10}};
  for (const char* name : {"poisson7:24", "anisotropic7:16", "convection7:16"}) {
    SCOPED_TRACE(name);
    expect_iterations_as_alone(System<double>(name), options, 1.35);
  }
}

TEST(Multigrid, CyclesInSinglePrecisionOnlyWhereThatDoesNoHarm) {
  const auto in_single = [](const System<double>& system, bool full_precision) {
    const Preconditioner<double> m(system.a, Precond::amg, {.full_precision = full_precision, .coarse_size = 4});
    EXPECT_LE(system.solves({.tolerance = 1e-6, .preconditioner = m}).iterations, 16);
    return m.info().single_precision;
  };
  HostCsr<double> a = generated("poisson7:10");
  for (double& value : a.values) value *= 1e-200;
  EXPECT_TRUE(in_single(System<double>(a), false));
  EXPECT_FALSE(in_single(System<double>(a), true));
  for (Index row = 0; row < a.rows; ++row)
    entry_of(a, row, row) = 1e-200 * (static_cast<double>(a.row_offsets[row + 1] - a.row_offsets[row] - 1) + 1e-8);
  EXPECT_FALSE(in_single(System<double>(a), false));
}

TEST(Multigrid, TakesNodesAndModesAndHasAnAdjoint) {
  const System<Complex> system("convection7:10:0.1", 2);
  Matrix<Complex> modes(shared_queue(), system.rows.count, 1, Complex(0, 1));
  const SolverOptions options{.method = Method::bicg,
                              .precond = Precond::amg,
                              .precond_options = {.block_size = 2, .coarse_size = 4, .near_null_space = modes}};
  EXPECT_LE(system.solves(options, Op::adjoint).iterations, 20);
  EXPECT_GE(Preconditioner<Complex>(system.a, Precond::amg, options.precond_options).info().levels, 3);
}

TEST(NullSpace, IsTakenOutOfTheWholeVectors) {
  HostCsr<double> a = generated("poisson7:12");
  for (Index row = 0; row < a.rows; ++row)
    entry_of(a, row, row) = static_cast<double>(a.row_offsets[row + 1] - a.row_offsets[row] - 1);
  const System<double> system(a);
  std::vector<double> shifted = own_part(system.whole_b, system.rows);
  for (double& element : shifted) element += 1;
  const Matrix<double> basis(shared_queue(), system.rows.count, 1, 3);
  for (const Operator<double>& singular : {system.a.with_constant_null_space(), system.a.with_null_space(basis)}) {
    Doubles x(system.a);
    const Report report =
        Solver(singular, {.precond = Precond::amg, .precond_options = {.coarse_size = 4}}).solve(shifted, x);
    EXPECT_GT(report.removed, 0.1);
    EXPECT_LE(report.iterations, 16);
    EXPECT_LE(system.true_residual(x), 1.01e-8);
    EXPECT_NEAR(dot(x, Doubles(system.a, 1)), 0, 1e-9);
  }
}

TEST(MatrixFree, FunctionsAreCalledInStep) {
  const System<double> system("poisson7:8");
  const Vector<double> diagonal(shared_queue(), system.rows.count, 6);
  const auto apply = [&](const Queue& /*queue*/, VectorView<const double> x, VectorView<double> y) {
    multiply(system.a, x, y);
  };
  const Operator<double> own(shared_queue(), system.rows.count, system.rows.count, apply,
                             {.hermitian = true, .diagonal = diagonal});
  Doubles x(system.a);
  const Report report = Solver(across_ranks(world(), own)).solve(system.b, x);
  EXPECT_EQ(report.method, Method::cg);
  EXPECT_EQ(report.precond, Precond::jacobi);
  EXPECT_LE(system.true_residual(x), 1e-8);
}

TEST(Columns, AreSolvedInTurnFromTheHost) {
  const System<double> system("convection7:6");
  const Index n = system.rows.count;
  std::vector<double> b(2 * n);
  std::ranges::copy(own_part(system.whole_b, system.rows), b.begin() + n);
  std::vector<double> x(2 * n, 9);
  const auto columns = [&](std::vector<double>& elements) {
    return MatrixView<double>(Pointer(elements.data()), n, 2);
  };
  EXPECT_TRUE(Solver(system.a).solve(columns(b), columns(x)).converged());
  EXPECT_EQ(own_part(x, {0, n}), std::vector<double>(n));
  EXPECT_LE(system.true_residual(Doubles(system.a, own_part(x, {n, n}))), 1e-8);
}

}  // namespace
}  // namespace gabbro::test
