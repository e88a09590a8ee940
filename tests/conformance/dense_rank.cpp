// The rank that lstsq, solve and pivoted QR find, and the x that goes with it.
#include <gabbro/factorization.h>

#include "support/dense_solves.hpp"

namespace gabbro::test {
namespace {

struct Fitted : gabbro_lstsq_report {
  Dense x;
};

class DenseRank : public OnDenseSolver {
 protected:
  Fitted fit(const Dense& a, const Dense& b, gabbro_lstsq_path path = GABBRO_LSTSQ_AUTO) {
    const StoredMatrix x = place(Dense(a.cols, b.cols));
    const gabbro_lstsq_options options{sizeof options, 0, path, 0};
    auto report = detail::sized<gabbro_lstsq_report>();
    detail::check(gabbro_lstsq(queue.handle(), place(a).c_view(), place(b).c_view(), x.c_view(), &options, &report));
    return {report, x.download()};
  }

  // All but the message.
  gabbro_factorization_info pivoted(const Dense& a) {
    gabbro_factorization* made = nullptr;
    detail::check(
        gabbro_factorization_create(queue.handle(), GABBRO_FACTOR_PIVOTED_QR, place(a).c_view(), nullptr, &made));
    auto info = detail::sized<gabbro_factorization_info>();
    EXPECT_EQ(gabbro_factorization_describe(made, &info), GABBRO_OK);
    gabbro_factorization_release(made);
    return info;
  }

  // For systems whose reports `solve` cannot check: their x is huge, or their entries denormal.
  Solved solve_unchecked(const Dense& a, const Dense& b, Method method = Method::automatic) {
    const StoredMatrix matrix = place(a);
    const StoredMatrix x = place(Dense(a.cols, b.cols));
    auto options = detail::sized<gabbro_solver_options>();
    options.method = static_cast<gabbro_method>(method);
    gabbro_solver* solver = nullptr;
    detail::check(gabbro_solver_create_dense(queue.handle(), matrix.c_view(), &options, &solver));
    const std::unique_ptr<gabbro_solver, void (*)(gabbro_solver*)> owner(solver, gabbro_solver_release);
    auto report = detail::sized<gabbro_report>();
    detail::check(gabbro_solver_solve_many(solver, place(b).c_view(), x.c_view(), nullptr, &report));
    return {detail::from_c(report), x.download(), {}};
  }

  [[nodiscard]] Index many_rows() const {
    if (emulated()) return 1000;
    return on_real_gpu() || kind.type == GABBRO_FLOAT ? 200000 : 4000;
  }
};
GABBRO_FOR_EACH_KIND(DenseRank);

Dense column(std::initializer_list<Wide> values) {
  Dense x(std::ssize(values), 1);
  x.values.assign(values);
  return x;
}

Dense diagonal(Index rows, double last) {
  Dense a(rows, 2);
  a(0, 0) = 1;
  a(1, 1) = last;
  return a;
}

TEST_P(DenseRank, KeepsBothCoefficientsOfALine) {
  const Index rows = many_rows();
  const double span = 1 / (30 * kind.eps);
  Dense a(rows, 2, 1);
  for (Index i = 0; i < rows; ++i) a(i, 1) = kind.round(span * static_cast<double>(i) / static_cast<double>(rows));
  const Dense x = column({1, 1 / span});
  const Dense b = a * x;
  for (const gabbro_lstsq_path path : {GABBRO_LSTSQ_AUTO, GABBRO_LSTSQ_HOUSEHOLDER, GABBRO_LSTSQ_PIVOTED}) {
    const Fitted got = fit(a, b, path);
    EXPECT_EQ(got.rank, 2);
    EXPECT_LT(frobenius(got.x - x), 1e4 * kind.eps);
  }
  EXPECT_EQ(pivoted(a).rank, 2);
  const Solved solved = solve(a, b);
  EXPECT_TRUE(solved.converged() && solved.rank == 2 && !solved.singular) << solved.message;
  EXPECT_EQ(fit(apply(Op::adjoint, a), x).rank, 2);
}

// They differ by less than the worst case of rounding, but by far more than these sums err.
TEST_P(DenseRank, TellsNearlyParallelColumnsApart) {
  Dense a = random_matrix(many_rows(), 2);
  const double gap = 4 * std::sqrt(a.rows) * kind.eps;
  for (Index i = 0; i < a.rows; ++i) a(i, 1) = a(i, 0) + gap * a(i, 1);
  EXPECT_EQ(fit(a, random_matrix(a.rows, 1)).rank, 2);
  EXPECT_EQ(pivoted(a).rank, 2);
}

// Long sums of equal terms round worst. The intercept is the sum of the groups' indicators, which have other units.
TEST_P(DenseRank, FindsADependenceAmongLongColumns) {
  const Index rows = many_rows() / 4;
  const Index groups = emulated() ? 3 : 40;
  Dense a(rows, groups + 1);
  Dense x(groups + 1, 1, 1.0 / 64);
  for (Index i = 0; i < rows; ++i) {
    a(i, groups) = kind.round(0.1);
    a(i, i % groups) = a(i, groups) / 64.0;
  }
  x(groups, 0) = static_cast<double>(groups) * 64 * x(0, 0);
  const Fitted got = fit(a, a * x);
  EXPECT_EQ(got.rank, groups);
  EXPECT_LT(frobenius(got.x - x), 1e5 * kind.eps * frobenius(x));
  EXPECT_EQ(pivoted(a).rank, groups);
  EXPECT_EQ(pivoted(Dense(rows, groups, kind.round(0.3))).rank, 1);
}

TEST_P(DenseRank, AllAgreeOnKahansMatrix) {
  if (emulated() && kind.type != GABBRO_FLOAT) GTEST_SKIP() << "too slow on the emulator";
  const Index order = single() ? 24 : 55;
  Dense a(order + 5, order);
  for (Index i = 0; i < order; ++i) {
    const double scale = std::pow(std::sin(1), i);
    for (Index j = i; j < order; ++j) a(i, j) = scale * (i == j ? 1 : -std::cos(1)) * std::pow(1 - 100 * kind.eps, j);
  }
  const Dense b = a * random_matrix(order, 1);
  const Solved solved = solve(a, b);
  EXPECT_TRUE(solved.converged() && solved.singular) << solved.message;
  EXPECT_EQ(solved.rank, order - 1);
  EXPECT_EQ(fit(a, b).rank, order - 1);
  EXPECT_EQ(pivoted(a).rank, order - 1);
}

TEST_P(DenseRank, DoesNotFitRoundingErrors) {
  for (int round = 0; round < (emulated() ? 2 : 20); ++round) {
    const Dense a = with_rank(5, 5, 2, 2);
    const Dense b = random_matrix(5, 1);
    const Dense shortest = fit(a, b).x;
    for (const Method method : {Method::automatic, Method::qr}) {
      const Solved solved = solve(a, b, {.method = method});
      EXPECT_TRUE(solved.outcome == Outcome::singular && solved.rank == 2) << solved.message;
      EXPECT_LT(frobenius(solved.x - shortest), 100 * kind.eps * frobenius(b));
    }
  }
}

TEST_P(DenseRank, ReportsTheRankThatGaveX) {
  const Solved cut = solve(diagonal(2, 1e-3), Dense(2, 1, 1), {.method = Method::qr, .rank_threshold = 0.1});
  EXPECT_TRUE(cut.outcome == Outcome::singular && cut.rank == 1) << cut.message;
  EXPECT_LT(frobenius(cut.x - column({1, 0})), 4 * kind.eps);

  // The short column lowers the residual of the tall system, and clears that of the square one.
  const double tiny = kind.eps / 1024;
  for (const Index rows : {2, 3}) {
    const Solved whole = solve_unchecked(diagonal(rows, tiny), Dense(rows, 1, 1), Method::qr);
    EXPECT_TRUE(whole.converged() && whole.singular && whole.rank == -1) << whole.message;
    EXPECT_NEAR(whole.x(1, 0).real() * tiny, 1, 4 * kind.eps);
  }
}

TEST_P(DenseRank, NamesOverflowAndUnderflow) {
  EXPECT_EQ(pivoted(Dense(1, 4, 0.6 * kind.largest)).outcome, GABBRO_NOT_FINITE);
  const Dense a = kind.largest / 1024 * identity(3);
  const Dense b(3, 1, 1024 * kind.least_normal);
  EXPECT_EQ(fit(a, b).outcome, GABBRO_STAGNATED);
  const Solved solved = solve(a, b);
  EXPECT_EQ(solved.outcome, Outcome::stagnated);
  EXPECT_NE(solved.message.find("underflow"), std::string::npos);
  EXPECT_EQ(solved.message.find("pivots"), std::string::npos) << solved.message;
}

// A device may read these as zero, but must not call that system's solution this one's.
TEST_P(DenseRank, DenormalEntriesCountInTheVerdict) {
  const double least = kind.least_normal;
  for (const Index rows : {2, 3}) {
    Dense a = 256 * least * diagonal(rows, 1);
    Dense b = a * column({1, 1});
    const auto expect_no_false_success = [&] {
      const Solved solved = solve_unchecked(a, b);
      const double residual = frobenius(residual_of(a, solved.x, b)) / frobenius(b);
      if (solved.converged() || queue.device().backend != Backend::opencl) {
        EXPECT_TRUE(solved.converged() && residual < 1e-5) << residual << ": " << solved.message;
      }
    };
    expect_no_false_success();
    a(0, 1) = least / 2;
    expect_no_false_success();
    a(0, 1) = 0;
    b(1, 0) = least / 2;
    expect_no_false_success();
    b(0, 0) = 0;
    expect_no_false_success();
  }
}

}  // namespace
}  // namespace gabbro::test
