// The benchmark's checks pass a right result and catch a wrong one, and its textbook methods are sound.
#include <gtest/gtest.h>

#include <complex>
#include <limits>
#include <vector>

#include "peers/peers.hpp"

namespace gabbro::bench {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Long enough for the checks to share it among threads.
constexpr Index order = 10'000;

template <class T>
T number(double real, double imag) {
  if constexpr (is_complex<T>) {
    return {real, imag};
  } else {
    return real;
  }
}

// Tridiagonal, with `period` different values on the diagonal.
template <class T>
Reference<T> tridiagonal(T below, double diagonal, T above, Index period = 1) {
  HostMatrix<T> a(order, order, (3 * order) - 2);
  std::int32_t count = 0;
  for (std::int32_t row = 0; row < order; ++row) {
    a.offsets[row] = count;
    for (std::int32_t col = std::max(row - 1, 0); col <= row + 1 && col < order; ++col, ++count) {
      a.columns[count] = col;
      a.values[count] = diagonal + static_cast<double>(row % period);
      if (col != row) a.values[count] = col < row ? below : above;
    }
  }
  a.offsets[order] = count;
  return Reference<T>(std::move(a));
}

template <class T>
std::vector<T> plain_product(const Reference<T>& reference) {
  const HostMatrix<T>& a = reference.matrix();
  std::vector<T> y(order);
  for (Index row = 0; row < order; ++row) {
    for (Index k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
      y[row] += a.values[k] * reference.random()[a.columns[k]];
  }
  return y;
}

template <class T>
class Checks : public testing::Test {
 protected:
  Reference<T> general = tridiagonal<T>(number<T>(-1.2, 0.1), 2.2, number<T>(-0.8, 0.2));
};

using Scalars = testing::Types<double, std::complex<double>>;
TYPED_TEST_SUITE(Checks, Scalars);

TYPED_TEST(Checks, OneWrongElementMakesAProductIncorrect) {
  const std::vector<TypeParam> right = plain_product(this->general);
  EXPECT_TRUE(this->general.check_product(right).correct);
  for (const Index row : {Index{0}, order / 2, order - 1}) {
    for (const double fault : {1e-13, not_a_number, std::numeric_limits<double>::infinity()}) {
      std::vector<TypeParam> wrong = right;
      wrong[row] += fault;
      const ProductError product = this->general.check_product(wrong);
      EXPECT_FALSE(product.correct) << fault << " in row " << row;
      EXPECT_FALSE(product.error < 1e-14) << fault << " in row " << row;
    }
  }
}

TYPED_TEST(Checks, OneWrongElementMakesASolutionIncorrect) {
  const std::vector<TypeParam> b = plain_product(this->general);
  const std::vector<TypeParam> right(this->general.random().begin(), this->general.random().end());
  EXPECT_LT(this->general.residual(b, right), 1e-15);
  EXPECT_DOUBLE_EQ(this->general.residual(b, std::vector<TypeParam>(order)), 1);
  for (const Index row : {Index{0}, order / 2, order - 1}) {
    for (const double fault : {1e-5, not_a_number}) {
      std::vector<TypeParam> wrong = right;
      wrong[row] += fault;
      EXPECT_FALSE(residual_met(this->general.residual(b, wrong))) << fault << " in row " << row;
    }
  }
}

TYPED_TEST(Checks, OneWrongElementMakesATriangularSolveIncorrect) {
  const HostMatrix<TypeParam>& a = this->general.matrix();
  std::vector<TypeParam> x(this->general.random().begin(), this->general.random().end());
  for (Index row = 0; row < order; ++row) {
    if (row > 0) x[row] -= a.values[a.offsets[row]] * x[row - 1];
    x[row] /= a.values[0];
  }
  EXPECT_TRUE(this->general.check_lower_solve(x).correct);
  x.back() += 1e-12;
  EXPECT_FALSE(this->general.check_lower_solve(x).correct);
}

TYPED_TEST(Checks, AWrongValueOrPatternMakesASquareIncorrect) {
  const auto a = tridiagonal<TypeParam>(1, 0, 1);
  // With a reach of 2 this is A A, whose entries next to the diagonal are stored zeros.
  const auto band = [](std::int32_t reach) {
    HostMatrix<TypeParam> c(order, order, 7 * order);
    std::int32_t count = 0;
    for (std::int32_t row = 0; row < order; ++row) {
      c.offsets[row] = count;
      for (std::int32_t col = std::max(row - reach, 0); col <= row + reach && col < order; ++col, ++count) {
        c.columns[count] = col;
        c.values[count] = std::abs(col - row) == 2 ? 1 : 0;
        if (col == row) c.values[count] = row == 0 || row == order - 1 ? 1 : 2;
      }
    }
    c.nnz = c.offsets[order] = count;
    return c;
  };
  EXPECT_TRUE(a.check_square(band(2)).correct);
  EXPECT_FALSE(a.check_square(band(1)).correct);
  EXPECT_FALSE(a.check_square(band(3)).correct);
  HostMatrix<TypeParam> c = band(2);
  c.values[c.nnz - 1] += 1e-13;
  EXPECT_FALSE(a.check_square(c).correct);
  c = band(2);
  std::swap(c.columns[0], c.columns[2]);
  EXPECT_FALSE(a.check_square(c).correct);
}

TYPED_TEST(Checks, SumsSurviveCancellation) {
  const auto reference = tridiagonal<TypeParam>(1e20, 1, -1e20);
  EXPECT_EQ(reference.row_sums()[1], TypeParam{1});
}

TYPED_TEST(Checks, TextbookMethodsNeedAnIterationPerDistinctEigenvalue) {
  const auto diagonal = tridiagonal<TypeParam>(0, 1, 0, 5);
  const auto peers = eigen_peers(diagonal, 1, false);
  for (const Method method : {Method::cg, Method::bicgstab, Method::gmres}) {
    const PeerRun run = peers->solve({.method = method}, diagonal.random()).textbook;
    EXPECT_EQ(run.failure, "");
    EXPECT_EQ(run.iterations, 5);
  }
  EXPECT_EQ(peers->solve({.jacobi = true}, diagonal.random()).textbook.iterations, 1);
}

TYPED_TEST(Checks, TextbookGmresSolvesAcrossRestarts) {
  const PeerRun run =
      eigen_peers(this->general, 1, false)->solve({.method = Method::gmres}, this->general.random()).textbook;
  EXPECT_GT(run.iterations, restart);
  EXPECT_TRUE(residual_met(run.error));
}

TYPED_TEST(Checks, TextbookCgCountsAsEigenDoes) {
  const auto hermitian = tridiagonal<TypeParam>(number<TypeParam>(-1, 0.1), 2.1, number<TypeParam>(-1, -0.1));
  const PeerSolves solves = eigen_peers(hermitian, 1, true)->solve({}, hermitian.random());
  ASSERT_EQ(solves.runs.size(), 1U);
  EXPECT_EQ(solves.runs[0].failure, "");
  EXPECT_EQ(solves.textbook.iterations, solves.runs[0].iterations);
}

TEST(Verdicts, IterationsMustBeNearTheTextbooks) {
  for (const Method method : {Method::cg, Method::bicgstab, Method::gmres}) {
    const Index slack = method == Method::bicgstab ? 20 : 10;
    EXPECT_TRUE(iterations_agree({.method = method}, 100 + slack, 100));
    EXPECT_TRUE(iterations_agree({.method = method}, 100 - slack, 100));
    EXPECT_FALSE(iterations_agree({.method = method}, 101 + slack, 100));
    EXPECT_FALSE(iterations_agree({.method = method}, 99 - slack, 100));
  }
  EXPECT_TRUE(iterations_agree({.jacobi = true}, 50, 100));
  EXPECT_FALSE(iterations_agree({.jacobi = true}, 121, 100));
}

TEST(Verdicts, APeerWithAWrongResultDoesNotCount) {
  const auto failure_at = [](double residual) {
    return attempt("peer",
                   [&](PeerRun& run) {
                     run.iterations = 10;
                     judge_solution(run, residual);
                   })
        .failure;
  };
  EXPECT_EQ(failure_at(1e-9), "");
  EXPECT_NE(failure_at(1e-6), "");
  EXPECT_NE(failure_at(not_a_number), "");
}

}  // namespace
}  // namespace gabbro::bench
