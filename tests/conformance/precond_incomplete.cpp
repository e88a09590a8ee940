#include <gabbro/precond.hpp>

#include "support/sparse_factors.hpp"

namespace gabbro::test {
namespace {

using Made = detail::Handle<gabbro_preconditioner, gabbro_preconditioner_retain, gabbro_preconditioner_release>;

// L U, from dense elimination that keeps only the entries whose level of fill is at most `most`.
Dense incomplete_product(const Sparse& given, Index most, double shift = 0) {
  const Index n = given.n;
  Dense a = given.dense();
  std::vector<Index> levels(n * n, 4 * n);
  for (std::size_t k = 0; k < given.rows.size(); ++k) levels[given.rows[k] * n + given.cols[k]] = 0;
  for (Index i = 0; i < n; ++i) a(i, i) *= 1 + shift;
  for (Index i = 0; i < n; ++i) {
    for (Index k = 0; k < i; ++k) {
      if (levels[i * n + k] > most) continue;
      a(i, k) /= a(k, k);
      for (Index j = k + 1; j < n; ++j) {
        a(i, j) -= a(i, k) * a(k, j);
        levels[i * n + j] = std::min(levels[i * n + j], levels[i * n + k] + levels[k * n + j] + 1);
      }
    }
    for (Index j = 0; j < n; ++j) a(i, j) = levels[i * n + j] > most ? 0 : a(i, j);
  }
  return triangle_of(a, Triangle::lower, Diagonal::unit) * triangle_of(a, Triangle::upper);
}

// The lower triangle with its mirror, and a diagonal of one sign.
Sparse hermitian_of(const Sparse& a, double sign = 1) {
  Sparse result{.n = a.n};
  for (std::size_t k = 0; k < a.rows.size(); ++k) {
    const Wide value = a.values[k];
    if (a.rows[k] == a.cols[k]) result.add(a.rows[k], a.rows[k], sign * std::abs(value.real()));
    if (a.rows[k] <= a.cols[k]) continue;
    result.add(a.rows[k], a.cols[k], value);
    result.add(a.cols[k], a.rows[k], std::conj(value));
  }
  return result;
}

// Positive definite, but IC(0) meets a negative pivot.
Sparse kershaw() { return sparse_of({{3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}}); }

class Incomplete : public OnSparseFactors {
 protected:
  [[nodiscard]] Made set_up(const SparseHandle& a, Precond which, const PrecondOptions& options = {}) const {
    detail::Handle<gabbro_operator, gabbro_operator_retain, gabbro_operator_release> linear;
    detail::check(gabbro_operator_from_sparse(a.get(), linear.out()));
    const auto c_options = detail::to_c(options);
    Made m;
    detail::check(gabbro_preconditioner_create(queue.handle(), linear.get(), static_cast<gabbro_precond>(which),
                                               &c_options, m.out()));
    return m;
  }
  [[nodiscard]] Made set_up(const Sparse& a, Precond which, const PrecondOptions& options = {}) const {
    return set_up(assemble(a), which, options);
  }

  [[nodiscard]] Made from_factors(const SparseHandle& lower, bool unit, const SparseHandle& upper,
                                  const PrecondOptions& options = {}) const {
    const auto c_options = detail::to_c(options);
    Made m;
    detail::check(gabbro_preconditioner_from_factors(queue.handle(), lower.get(), unit ? 1 : 0, upper.get(), &c_options,
                                                     m.out()));
    return m;
  }

  [[nodiscard]] gabbro_preconditioner_info info(const Made& m) const {
    auto result = detail::sized<gabbro_preconditioner_info>();
    detail::check(gabbro_preconditioner_describe(queue.handle(), m.get(), &result));
    return result;
  }

  [[nodiscard]] Dense applied(const Made& m, const Dense& r, Op op = Op::none) const {
    const StoredMatrix z = place(Dense(r.rows, 1, 7), MatrixStorage::padded);
    detail::check(gabbro_preconditioner_apply(queue.handle(), static_cast<gabbro_op>(op), m.get(), place(r).c_vector(),
                                              z.c_vector()));
    return z.download();
  }

  void expect_inverts(const Made& m, const Dense& a, Op op = Op::none) {
    const Dense r = random_matrix(a.rows, 1);
    EXPECT_LT(solution_ratio(kind, apply(op, a), applied(m, r, op), r), 1) << "op " << static_cast<int>(op);
  }

  void expect_outcome(const Made& m, gabbro_outcome outcome, Index row = -1) const {
    EXPECT_EQ(info(m).outcome, outcome);
    EXPECT_EQ(info(m).row, row);
  }
};
GABBRO_FOR_EACH_KIND(Incomplete);

TEST_P(Incomplete, LuWithoutFillReproducesTheMatrixOnItsPattern) {
  const Sparse a = scattered(60, 5);
  const Dense product = incomplete_product(a, 0);
  for (std::size_t k = 0; k < a.rows.size(); ++k)
    EXPECT_LT(std::abs(product(a.rows[k], a.cols[k]) - a.values[k]), 1e-13);
  const Made m = set_up(a, Precond::ilu0);
  for (const Op op : {Op::none, Op::transpose, Op::adjoint}) expect_inverts(m, product, op);
  EXPECT_EQ(info(m).nnz, std::ssize(a.values));
  EXPECT_EQ(info(m).shift, 0);
  EXPECT_EQ(info(m).hermitian, 0);
}

TEST_P(Incomplete, FillFollowsItsLevelsUpToTheExactInverse) {
  if (spared()) GTEST_SKIP();
  const Sparse a = scattered(48, 3);
  expect_inverts(set_up(a, Precond::ilu), incomplete_product(a, 1));
  expect_inverts(set_up(a, Precond::ilu, {.fill_level = 2}), incomplete_product(a, 2));
  expect_inverts(set_up(a, Precond::ilu, {.fill_level = 2000000000}), a.dense());
  const Sparse hub = arrow(48, 0);
  expect_inverts(set_up(hub, Precond::ilu0), incomplete_product(hub, 0));
  const Sparse definite = hermitian_of(a);
  expect_inverts(set_up(definite, Precond::ic), incomplete_product(definite, 1));
  expect_inverts(set_up(definite, Precond::ic, {.fill_level = 48}), definite.dense());
}

TEST_P(Incomplete, CholeskyTakesEitherSign) {
  if (spared()) GTEST_SKIP();
  for (const double sign : {1, -1}) {
    const Sparse a = hermitian_of(banded(49, {1, 6, 7}), sign);
    const Made m = set_up(a, Precond::ic0);
    for (const Op op : {Op::none, Op::adjoint}) expect_inverts(m, incomplete_product(a, 0), op);
    EXPECT_EQ(info(m).nnz, 49 + 48 + 43 + 42);
    EXPECT_EQ(info(m).levels, 49);
    EXPECT_EQ(info(m).hermitian, 1);
  }
  Sparse a = hermitian_of(banded(9, {1, 3}));
  EXPECT_EQ(info(set_up(a, Precond::ilu0)).hermitian, 1);
  a.add(3, 1, 0);
  EXPECT_EQ(info(set_up(a, Precond::ilu0)).hermitian, 0);
}

TEST_P(Incomplete, ARefreshSeesWhetherTheMatrixIsStillHermitian) {
  if (spared()) GTEST_SKIP();
  Sparse a = hermitian_of(banded(9, {1, 3}));
  const SparseHandle stored = assemble(a);
  const Made lu = set_up(stored, Precond::ilu0);
  for (const double gap : {1.0, kind.eps}) {
    a.at(4, 7) = std::conj(a.at(7, 4)) + gap;
    update(stored, a);
    EXPECT_EQ(info(lu).hermitian, gap < 1 ? 1 : 0);
  }
  a.add(1, 3, 0);
  expect_outcome(set_up(a, Precond::ic0), GABBRO_CONVERGED);
  a.at(1, 3) = 1;
  expect_outcome(set_up(a, Precond::ic0), GABBRO_NOT_SYMMETRIC);
}

// None of these fills in.
TEST_P(Incomplete, TakesWideLevelsLongRowsAndLongChains) {
  if (spared()) GTEST_SKIP();
  const Index n = on_real_gpu() || queue.device().backend == Backend::cpu ? 30000 : 1200;
  if (queue.device().backend == Backend::cpu) queue = Queue("cpu", {.threads = 4});
  Sparse first_row_full{.n = 300};
  for (Index j = 1; j < first_row_full.n; ++j) first_row_full.add(0, j, draw());
  for (Index j = 0; j < 299; ++j) first_row_full.add(299, j, draw());
  for (const Sparse& a :
       {banded(n, {n / 3}), banded(n / 4, {1}), arrow(n / 4, n / 4 - 1), banded(0, {}), dominant(first_row_full)}) {
    const Dense x = random_matrix(a.n, 1);
    Dense b(a.n, 1);
    for (std::size_t k = 0; k < a.rows.size(); ++k) b(a.rows[k], 0) += a.values[k] * x(a.cols[k], 0);
    EXPECT_LE(norm1(applied(set_up(a, Precond::ilu0), b) - x), 10 * kind.eps * norm1(x)) << a.n;
  }
}

TEST_P(Incomplete, ShiftsTheDiagonalUntilThePivotsHold) {
  if (spared()) GTEST_SKIP();
  const Sparse zero_pivot = sparse_of({{1, 1, 0}, {1, 1, 1}, {0, 1, 1}});
  for (const auto& [a, which] : {std::pair{kershaw(), Precond::ic0}, std::pair{zero_pivot, Precond::ilu0}}) {
    const Made m = set_up(a, which);
    const double shift = info(m).shift;
    EXPECT_TRUE(shift > 0 && shift < 1) << shift;
    const Dense product = incomplete_product(a, 0, shift);
    const Dense r = random_matrix(a.n, 1);
    EXPECT_LT(norm1(product * applied(m, r) - r), 1e4 * kind.eps * norm1(r));
  }
  EXPECT_EQ(info(set_up(kershaw(), Precond::ilu0)).shift, 0);
}

TEST_P(Incomplete, NamesWhatIsWrongWithTheMatrix) {
  if (spared()) GTEST_SKIP();
  Sparse zero = hermitian_of(banded(30, {1}));
  Sparse not_finite = zero;
  zero.at(17, 17) = zero.at(20, 20) = 0;
  not_finite.at(4, 5) = std::nan("");
  for (const Precond which : {Precond::ilu0, Precond::ic}) {
    expect_outcome(set_up(zero, which), GABBRO_ZERO_DIAGONAL, 17);
    expect_outcome(set_up(sparse_of({{1, 2}, {2, 0}}), which), GABBRO_ZERO_DIAGONAL, 1);
    expect_outcome(set_up(not_finite, which), GABBRO_NOT_FINITE);
  }
  for (const auto& [row, col] : {std::pair{4, 5}, std::pair{5, 4}, std::pair{5, 5}}) {
    Sparse infinite = banded(9, {1});
    infinite.at(row, col) = HUGE_VAL;
    expect_outcome(set_up(infinite, Precond::ilu0), GABBRO_NOT_FINITE);
  }
  expect_outcome(set_up(not_finite, Precond::ilut), GABBRO_NOT_FINITE);
  expect_outcome(set_up(banded(30, {1}), Precond::ic0), GABBRO_NOT_SYMMETRIC);
  expect_outcome(set_up(sparse_of({{4, 1, 0}, {1, 4, 1}, {0, 1, -4}}), Precond::ic0), GABBRO_NOT_POSITIVE_DEFINITE, 2);
  expect_outcome(set_up(sparse_of({{1, 2}, {2, 1}}), Precond::ic0), GABBRO_NOT_POSITIVE_DEFINITE, 1);
  const double huge = kind.round(kind.largest / 8).real();
  expect_outcome(set_up(sparse_of({{1, huge}, {huge, 1}}), Precond::ilu0), GABBRO_BREAKDOWN, 1);
}

TEST_P(Incomplete, UnsortedAndDuplicateEntriesGiveTheSameBits) {
  if (spared()) GTEST_SKIP();
  const Sparse a = scattered(50, 4);
  Sparse halves{.n = a.n};
  for (std::size_t k = 2 * a.rows.size(); k-- > 0;) {
    const std::size_t entry = k % a.rows.size();
    halves.add(a.rows[entry], a.cols[entry], a.values[entry] / 2.0);
  }
  const Dense r = random_matrix(a.n, 1);
  for (const Precond which : {Precond::ilu0, Precond::ilut}) {
    EXPECT_TRUE(identical(applied(set_up(a, which), r), applied(set_up(assemble(halves, true), which), r)));
  }
}

TEST_P(Incomplete, ARefreshEqualsARebuild) {
  if (spared()) GTEST_SKIP();
  const Dense r = random_matrix(40, 1);
  for (const Precond which : {Precond::ilu, Precond::ic0}) {
    const SparseHandle stored = assemble(hermitian_of(banded(40, {2, 7})));
    const Made m = set_up(stored, which);
    const Dense before = applied(m, r, Op::adjoint);
    update(stored, hermitian_of(banded(40, {2, 7}), -1));
    const Made rebuilt = set_up(stored, which);
    EXPECT_FALSE(identical(applied(m, r, Op::adjoint), before));
    for (const Op op : {Op::none, Op::adjoint}) EXPECT_TRUE(identical(applied(m, r, op), applied(rebuilt, r, op)));
  }
  Sparse a = kershaw();
  const SparseHandle stored = assemble(a);
  const Made m = set_up(stored, Precond::ic0);
  for (Index i = 0; i < a.n; ++i) a.at(i, i) = 5;
  update(stored, a);
  EXPECT_EQ(info(m).shift, 0);
}

// The adjoint is first asked for after the update, so its plan is made then.
TEST_P(Incomplete, KeepsOrRebuildsAsAsked) {
  if (spared()) GTEST_SKIP();
  const Dense r = random_matrix(30, 1);
  for (const Precond which : {Precond::ilu0, Precond::ic, Precond::ilut}) {
    SCOPED_TRACE(name(which));
    const auto sample = [&] { return which == Precond::ic ? hermitian_of(banded(30, {2, 7})) : banded(30, {2, 7}); };
    const SparseHandle stored = assemble(sample());
    const Made kept = set_up(stored, which, {.on_update = OnUpdate::keep});
    const Made rebuilt = set_up(stored, which, {.on_update = OnUpdate::rebuild});
    const Dense before = applied(rebuilt, r, Op::adjoint);
    update(stored, sample());
    const Dense after = applied(set_up(stored, which), r, Op::adjoint);
    EXPECT_FALSE(identical(after, before));
    EXPECT_TRUE(identical(applied(kept, r, Op::adjoint), before));
    EXPECT_TRUE(identical(applied(rebuilt, r, Op::adjoint), after));
  }
}

TEST_P(Incomplete, SweepsKeepCholeskyHermitianAndEndAtTheExactSolves) {
  if (spared()) GTEST_SKIP();
  const Sparse a = hermitian_of(banded(24, {2, 5}));
  const Dense u = random_matrix(a.n, 1);
  const Dense v = random_matrix(a.n, 1);
  const auto inner = [](const Dense& x, const Dense& y) { return (apply(Op::adjoint, x) * y)(0, 0); };
  for (const Precond which : {Precond::ic0, Precond::ilu0}) {
    const Made m = set_up(a, which, {.sweeps = 1});
    EXPECT_LT(std::abs(inner(u, applied(m, v)) - inner(applied(m, u), v)), 30 * kind.eps);
    EXPECT_GT(norm1(applied(m, v) - applied(set_up(a, which), v)), 1e-4);
    expect_inverts(set_up(a, which, {.sweeps = info(m).levels - 1}), incomplete_product(a, 0));
  }
}

TEST_P(Incomplete, TakesTheCallersFactors) {
  if (spared()) GTEST_SKIP();
  Sparse a = banded(30, {1, 4});
  const Sparse other = scattered(30, 4);
  const SparseHandle stored = assemble(a);
  const Dense l = triangle_of(a.dense(), Triangle::lower);
  const Dense lu = l * triangle_of(other.dense(), Triangle::upper);
  const Made kept = from_factors(stored, false, assemble(other), {.on_update = OnUpdate::keep});
  const Made together = from_factors(stored, true, stored);
  const Made cholesky = from_factors(stored, false, {});
  expect_inverts(kept, lu);
  expect_inverts(cholesky, l * apply(Op::adjoint, l));
  EXPECT_EQ(info(cholesky).hermitian, 1);

  a = banded(30, {1, 4});
  update(stored, a);
  expect_inverts(kept, lu, Op::adjoint);
  expect_inverts(together,
                 triangle_of(a.dense(), Triangle::lower, Diagonal::unit) * triangle_of(a.dense(), Triangle::upper));
  a.at(6, 7) = std::nan("");
  update(stored, a);
  expect_outcome(together, GABBRO_NOT_FINITE);
  expect_outcome(cholesky, GABBRO_CONVERGED);
  a.at(9, 9) = HUGE_VAL;
  update(stored, a);
  expect_outcome(cholesky, GABBRO_NOT_FINITE);
  a.at(9, 9) = 0;
  update(stored, a);
  expect_outcome(cholesky, GABBRO_ZERO_DIAGONAL, 9);
}

TEST_P(Incomplete, ThresholdLuPivotsScalesAndDrops) {
  if (spared()) GTEST_SKIP();
  // No entry dominates, and few are on the diagonal.
  Sparse a = scattered(50, 6);
  for (std::size_t k = 0; k < a.rows.size(); ++k) {
    a.rows[k] = (7 * a.rows[k] + 1) % a.n;
    a.values[k] = draw();
  }
  const PrecondOptions all{.drop_tolerance = 1e-30, .fill_factor = 1e6};
  const Made m = set_up(a, Precond::ilut, all);
  for (const Op op : {Op::none, Op::adjoint}) expect_inverts(m, a.dense(), op);
  EXPECT_LT(info(set_up(a, Precond::ilut, {.drop_tolerance = 0.1, .fill_factor = 1e6})).nnz, info(m).nnz);
  EXPECT_GT(info(m).nnz, 2 * std::ssize(a.values));
  EXPECT_LE(info(set_up(a, Precond::ilut, {.fill_factor = 1.5})).nnz, 3 * std::ssize(a.values) / 2);

  // The matching leaves this as it is, and the second pivot then cancels.
  const Sparse cancelling = sparse_of({{1, 1, 1, -1}, {1, 1, -1, 1}, {1, -1, 1, 1}, {-1, 1, 1, 1}});
  expect_inverts(set_up(cancelling, Precond::ilut), cancelling.dense());
  const Made singular = set_up(sparse_of({{1, 1, 0}, {1, 1, 0}, {0, 0, 0}}), Precond::ilut);
  EXPECT_TRUE(all_finite(applied(singular, random_matrix(3, 1))));
  EXPECT_EQ(info(set_up(Sparse{}, Precond::ilut)).outcome, GABBRO_CONVERGED);

  // The matching's scales would grow by 2^60 along this.
  const Sparse graded = sparse_of({{1, 0x1p60, 0, 0, 0},
                                   {0, 0x1p-20, 0x1p40, 0, 0},
                                   {0, 0, 0x1p-20, 0x1p40, 0},
                                   {0, 0, 0, 0x1p-20, 0x1p40},
                                   {0, 0, 0, 0, 1}});
  Dense first(5, 1);
  first(0, 0) = 1;
  EXPECT_TRUE(all_finite(applied(set_up(graded, Precond::ilut), first)));
}

TEST_P(Incomplete, ThresholdLuKeepsItsPatternWhileThatSuitsTheValues) {
  if (spared()) GTEST_SKIP();
  Sparse a = scattered(60, 4);
  const SparseHandle stored = assemble(a);
  const Made exact = set_up(stored, Precond::ilut, {.drop_tolerance = 1e-30, .fill_factor = 1e6});
  const Made rough = set_up(stored, Precond::ilut, {.drop_tolerance = 0.02});
  const Index kept = info(rough).nnz;
  for (Wide& value : a.values) value = kind.round(value * (1.0 + draw() / 3.0));
  update(stored, a);
  expect_inverts(exact, a.dense(), Op::adjoint);
  EXPECT_EQ(info(rough).nnz, kept);
  EXPECT_NE(info(set_up(stored, Precond::ilut, {.drop_tolerance = 0.02})).nnz, kept);

  // Entries that were zero appear, and then the pivots vanish.
  Sparse pair = sparse_of({{2, 1}, {1, 2}});
  pair.values = {2, 0, 0, 2};
  const SparseHandle small = assemble(pair);
  const Made m = set_up(small, Precond::ilut);
  for (const double diagonal : {2, 0}) {
    pair.values = {diagonal, 1, 1, diagonal};
    update(small, pair);
    expect_inverts(m, pair.dense());
  }
}

}  // namespace
}  // namespace gabbro::test
