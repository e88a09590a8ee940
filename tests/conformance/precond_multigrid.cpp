// Algebraic multigrid: how fast it converges, that it is the operator it claims to be, and how it follows updates.
#include <gabbro/near_null_space.hpp>
#include <memory>

#include "support/sparse_factors.hpp"

namespace gabbro::test {
namespace {

using Made = std::shared_ptr<gabbro_preconditioner>;

// A matrix, and the vectors that it nearly annihilates.
struct Problem {
  Sparse a;
  Dense modes{};
  Index block_size = 1;
};

Dense times(const Sparse& a, const Dense& x) {
  Dense y(a.n, 1);
  for (std::size_t k = 0; k < a.values.size(); ++k) y.values[a.rows[k]] += a.values[k] * x.values[a.cols[k]];
  return y;
}

Wide inner(const Dense& u, const Dense& v) { return (apply(Op::adjoint, u) * v)(0, 0); }
double length(const Dense& v) { return std::sqrt(inner(v, v).real()); }

Sparse scaled(Sparse a, double factor) {
  for (Wide& value : a.values) value *= factor;
  return a;
}

class Multigrid : public OnSparseFactors {
 protected:
  [[nodiscard]] bool is_double() const { return kind.eps < 1e-10; }

  // For a complex kind each unknown is turned by a power of i, which is exact and keeps the spectrum.
  [[nodiscard]] Problem generated(const std::string& family, Index grid, const std::string& parameter = "") const {
    const Input input(family + ":" + std::to_string(grid) + parameter);
    const Queue host("cpu");
    const HostCsr<double> csr = input.to_sparse<double>(host).to_host();
    const auto space = near_null_space<double>(host, input);
    const auto phase = [&](Index i) { return kind.complex ? std::array<Wide, 3>{1, {0, 1}, -1}[i * i % 7 % 3] : 1; };
    Problem problem{{.n = csr.rows}, {csr.rows, space.basis.cols()}, space.block_size};
    for (Index i = 0; i < csr.rows; ++i) {
      for (Index k = csr.row_offsets[i]; k < csr.row_offsets[i + 1]; ++k) {
        const Index j = csr.col_indices[k];
        problem.a.add(i, j, kind.round(phase(i) * csr.values[k] * std::conj(phase(j))));
      }
    }
    const std::vector<double> modes = space.basis.to_host();
    for (Index k = 0; k < std::ssize(modes); ++k) problem.modes.values[k] = phase(k % csr.rows) * modes[k];
    return problem;
  }

  Made make(const Problem& problem, const PrecondOptions& options = {}) {
    matrix = assemble(problem.a);
    gabbro_operator* linear = nullptr;
    detail::check(gabbro_operator_from_sparse(matrix.get(), &linear));
    const std::shared_ptr<gabbro_operator> owner(linear, gabbro_operator_release);
    auto c_options = detail::to_c(options);
    const StoredMatrix modes = place(problem.modes, MatrixStorage::padded_rows);
    if (problem.modes.cols > 0) c_options.near_null_space = modes.c_view();
    c_options.block_size = problem.block_size;
    gabbro_preconditioner* made = nullptr;
    detail::check(gabbro_preconditioner_create(queue.handle(), linear, GABBRO_PRECOND_AMG, &c_options, &made));
    return {made, gabbro_preconditioner_release};
  }

  [[nodiscard]] gabbro_preconditioner_info info(const Made& m) const {
    auto found = detail::sized<gabbro_preconditioner_info>();
    detail::check(gabbro_preconditioner_describe(queue.handle(), m.get(), &found));
    return found;
  }

  [[nodiscard]] Dense cycle(const Made& m, const Dense& r, Op op = Op::none) const {
    const StoredMatrix z = place(Dense(r.rows, 1, std::nan("")));
    detail::check(gabbro_preconditioner_apply(queue.handle(), static_cast<gabbro_op>(op), m.get(), place(r).c_vector(),
                                              z.c_vector()));
    return z.download();
  }

  // Of the textbook CG, run here in double precision, for a b in A's range. It gives up at 100.
  int iterations(const Sparse& a, const Made& m) {
    Dense r = times(a, random_matrix(a.n, 1));
    const double goal = (is_double() ? 1e-8 : 1e-4) * length(r);
    Dense p(a.n, 1);
    Wide rho = 1;
    int count = 0;
    for (; count < 100 && !(length(r) <= goal); ++count) {
      const Dense z = cycle(m, r);
      const Wide before = std::exchange(rho, inner(r, z));
      p = z + rho / before * p;
      const Dense q = times(a, p);
      r = r - rho / inner(p, q) * q;
    }
    return count;
  }

  int iterations(const Problem& problem, const PrecondOptions& options = small_grids) {
    return iterations(problem.a, make(problem, options));
  }

  // So that small problems have several grids.
  static constexpr PrecondOptions small_grids{.coarse_size = 20};
  const Index side = emulated() ? 8 : 14;
  SparseHandle matrix;
};
GABBRO_FOR_EACH_KIND(Multigrid);

TEST_P(Multigrid, IterationsHardlyGrowWithTheGrid) {
  const int few = iterations(generated("poisson7", side / 2 + 2));
  const Problem large = generated("poisson7", emulated() ? 11 : 28);
  const Made m = make(large, small_grids);
  EXPECT_GE(info(m).levels, 3);
  EXPECT_LT(info(m).nnz, std::ssize(large.a.values));
  EXPECT_LE(few, 10);
  EXPECT_LE(iterations(large.a, m), few + 3);
}

TEST_P(Multigrid, ConvergesOnHardProblems) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  EXPECT_LE(iterations(generated("anisotropic7", side)), 15);
  EXPECT_LE(iterations(generated("anisotropic7", side, ":0.001")), 15);
  EXPECT_LE(iterations(generated("jumps7", side, is_double() ? "" : ":1000")), 25);
  EXPECT_LE(iterations(generated("mesh27", side)), 12);
  EXPECT_LE(iterations(generated("neumann7", side)), 15);
}

TEST_P(Multigrid, RigidMotionsHelpElasticity) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  Problem body = generated("elasticity", emulated() ? 5 : 9);
  const int with_rotations = iterations(body);
  EXPECT_LE(with_rotations, 16);
  body.modes = body.modes.block(0, 0, body.a.n, 3);
  EXPECT_GT(iterations(body), with_rotations);
}

TEST_P(Multigrid, TakesAnySmootherAndEitherSign) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  Problem problem = generated("diffusion7", side);
  const int weak = iterations(problem, {.degree = 1, .coarse_size = 20});
  EXPECT_LE(weak, 20);
  EXPECT_LT(iterations(problem, {.degree = 5, .strength = 0.3, .coarse_size = 20}), weak);
  problem.a = scaled(problem.a, -1);
  EXPECT_LE(iterations(problem), weak);
}

TEST_P(Multigrid, IsHermitianOrHasItsAdjoint) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  for (const auto& [family, parameter] :
       {std::pair{"diffusion7", ""}, {"convection7", ":0.1"}, {"convection7", ":50"}}) {
    const Problem problem = generated(family, side, parameter);
    const Made m = make(problem, {.full_precision = true, .coarse_size = 20});
    const Dense u = random_matrix(problem.a.n, 1);
    const Dense v = random_matrix(problem.a.n, 1);
    const Dense mv = cycle(m, v);
    const bool hermitian = *parameter == '\0';
    EXPECT_EQ(info(m).hermitian != 0, hermitian);
    const Dense mu = cycle(m, u, hermitian ? Op::none : Op::adjoint);
    EXPECT_LT(std::abs(inner(u, mv) - inner(mu, v)), 20 * kind.eps * length(u) * length(mv)) << parameter;

    // Cycles alone converge, which Jacobi's sweeps would take hundreds to do.
    Dense r = v;
    for (int k = 0; k < 12; ++k) r = r - times(problem.a, cycle(m, r));
    EXPECT_LT(length(r), 1e-2 * length(v)) << parameter;
  }
}

TEST_P(Multigrid, InvertsASmallMatrixEvenIfSingular) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  for (const char* family : {"convection7", "neumann7"}) {
    const Problem problem = generated(family, 4);
    const Made m = make(problem);
    EXPECT_EQ(info(m).levels, 1);
    const Dense b = times(problem.a, random_matrix(problem.a.n, 1));
    EXPECT_LT(length(times(problem.a, cycle(m, b)) - b), 100 * kind.eps * length(b)) << family;
    EXPECT_LT(length(cycle(m, problem.modes)), 10 * length(problem.modes)) << family;
  }
}

TEST_P(Multigrid, SolvesForBodiesThatFloatApart) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  const Problem one = generated("neumann7", 7);
  Problem two{one.a, Dense(2 * one.a.n, 1)};
  two.a.n *= 2;
  for (std::size_t k = 0; k < one.a.values.size(); ++k) {
    two.a.add(one.a.n + one.a.rows[k], one.a.n + one.a.cols[k], 3.0 * one.a.values[k]);
  }
  for (Index i = 0; i < two.a.n; ++i) two.modes.values[i] = one.modes.values[i % one.a.n];
  EXPECT_LE(iterations(two, {.coarse_size = 100}), 13);
}

TEST_P(Multigrid, CyclesInSinglePrecisionOnlyWhereThatIsSafe) {
  if (!is_double() || spared()) GTEST_SKIP() << "for double precision";
  Problem problem = generated("diffusion7", side);
  const Made full = make(problem, {.full_precision = true, .coarse_size = 20});
  EXPECT_EQ(info(full).single_precision, 0);
  const int expected = iterations(problem.a, full);
  for (const double factor : {1.0, 0x1p300, 0x1p-300}) {
    const Problem far{scaled(problem.a, factor), problem.modes};
    const Made m = make(far, small_grids);
    EXPECT_EQ(info(m).single_precision, 1);
    EXPECT_LE(iterations(far.a, m), expected + 1) << factor;
  }
  // Singular in single precision, but not in double.
  problem = generated("neumann7", side);
  problem.a.at(0, 0) += 1e-5;
  const Made soft = make(problem, small_grids);
  EXPECT_EQ(info(soft).single_precision, 0);
  EXPECT_LE(iterations(problem.a, soft), 16);
}

TEST_P(Multigrid, FollowsAnUpdateAsItIsTold) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  const Problem first = generated("poisson7", side);
  const Problem second{scaled(generated("diffusion7", side).a, 1000), first.modes};
  const Dense r = random_matrix(first.a.n, 1);
  for (const bool full_precision : {false, true}) {
    const auto options = [&](OnUpdate how) {
      return PrecondOptions{.on_update = how, .full_precision = full_precision, .coarse_size = 20};
    };
    const Dense fresh = cycle(make(second, options(OnUpdate::refresh)), r);
    for (const OnUpdate how : {OnUpdate::keep, OnUpdate::refresh, OnUpdate::rebuild}) {
      const Made m = make(first, options(how));
      const Dense before = cycle(m, r);
      update(matrix, second.a);
      const Dense after = cycle(m, r);
      EXPECT_EQ(identical(after, before), how == OnUpdate::keep);
      EXPECT_EQ(identical(after, fresh), how == OnUpdate::rebuild);
      if (how != OnUpdate::refresh) continue;
      EXPECT_LE(iterations(second.a, m), 13);
      update(matrix, first.a);
      EXPECT_LT(length(cycle(m, r) - before), 1e-4 * length(before));
    }
  }
}

TEST_P(Multigrid, NamesWhatIsWrongWithTheValuesAndRecovers) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  const Problem good = generated("poisson7", 6);
  for (const double value : {0.0, std::nan("")}) {
    Problem bad = good;
    bad.a.at(77, 77) = value;
    const Made m = make(bad, small_grids);
    for (int round = 0; round < 2; ++round) {
      EXPECT_EQ(info(m).outcome, value == 0 ? GABBRO_ZERO_DIAGONAL : GABBRO_NOT_FINITE);
      EXPECT_EQ(info(m).row, value == 0 ? 77 : -1);
      EXPECT_THROW(std::ignore = cycle(m, good.modes), Error);
      update(matrix, good.a);
      EXPECT_LE(iterations(good.a, m), 10);
      update(matrix, bad.a);
    }
  }
}

TEST_P(Multigrid, RefusesShapesThatDoNotFit) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  const Sparse a = generated("poisson7", 4).a;
  EXPECT_THROW(make({a, {}, 3}), Error);
  EXPECT_THROW(make({a, Dense(a.n - 1, 1, 1)}), Error);
  EXPECT_EQ(info(make({})).outcome, GABBRO_CONVERGED);
}

// Neither a hub nor links at random may fill the coarse grids, and rows without links need none.
TEST_P(Multigrid, StaysSparseOnGraphsThatAreNoMeshes) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  const Index n = emulated() ? 600 : 6000;
  Sparse star{.n = n};
  Sparse web{.n = n};
  const auto link = [](Sparse& a, Index i, Index j) {
    for (const auto& [row, col] : {std::pair{i, j}, {j, i}}) {
      a.add(row, col, -1);
      a.add(row, row, 1 + 1.0 / 64);
    }
  };
  for (Index i = 1; i < n; ++i) {
    link(star, i, 0);
    link(star, i, i - 1);
    for (int k = 0; k < 3; ++k) link(web, i, static_cast<Index>(rng() % i));
  }
  Sparse diagonal{.n = n};
  for (Index i = 0; i < n; ++i) diagonal.add(i, i, static_cast<double>(1 + i));
  for (const Sparse& a : {star, web, diagonal}) {
    const Made m = make({a}, small_grids);
    EXPECT_LE(info(m).nnz, 2 * std::ssize(a.values));
    EXPECT_LE(iterations(a, m), 25);
  }
}

TEST_P(Multigrid, IsSetUpOnTheDevice) {
  if (spared() || queue.device().backend == Backend::cpu) GTEST_SKIP() << "for two types, on a device";
  const Problem problem = generated("poisson27", side + 4);
  const Made m = make(problem, small_grids);
  const QueueCounters before = queue.counters();
  detail::check(gabbro_preconditioner_update(queue.handle(), m.get(), GABBRO_ON_UPDATE_REBUILD));
  const QueueCounters after = queue.counters();
  EXPECT_GT(after.launches, before.launches);
  EXPECT_LT(after.downloaded_bytes - before.downloaded_bytes, std::ssize(problem.a.values) / 2);
  EXPECT_LT(after.uploaded_bytes - before.uploaded_bytes, problem.a.n);
}

}  // namespace
}  // namespace gabbro::test
