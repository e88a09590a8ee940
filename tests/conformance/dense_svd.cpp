// The accuracy of the SVD, the polar decomposition, the pseudo-inverse and the randomized SVD, and how each fails.
#include "support/singular.hpp"

namespace gabbro::test {
namespace {

using Shape = std::pair<Index, Index>;

class DenseSvd : public OnSingular {
 protected:
  void expect_polar_of(const Dense& a, const PolarFactors& got) {
    ASSERT_EQ(got.outcome, GABBRO_CONVERGED);
    expect_orthonormal(a.rows < a.cols ? adjoint(got.u) : got.u);
    EXPECT_EQ(norm1(got.h - adjoint(got.h)), 0);
    expect_product(adjoint(a), got.h, adjoint(got.u));

    // Semidefinite, if a small shift lets Cholesky's factorization through.
    const double shift = most_error * static_cast<double>(a.cols) * kind.eps;
    Dense l = (norm1(a) == 0 ? 1 : 1 / norm1(got.h)) * got.h + shift * identity(a.cols);
    for (Index k = 0; k < l.cols && l.cols <= 100; ++k) {
      ASSERT_GT(l(k, k).real(), 0) << k;
      for (Index j = k + 1; j < l.cols; ++j) {
        for (Index i = j; i < l.rows; ++i) l(i, j) -= l(i, k) * std::conj(l(j, k)) / l(k, k).real();
      }
    }
  }

  void expect_near(const Dense& got, const Dense& expected, double condition = 1) {
    const double scale = norm1(expected) == 0 ? 1 : condition * norm1(expected);
    EXPECT_LT(test_ratio(kind, got - expected, scale, std::max(got.rows, got.cols)), most_error);
  }

  static Dense column(const std::vector<double>& values, Index count) {
    Dense x(count, 1);
    x.values.assign(values.begin(), values.begin() + count);
    return x;
  }

  static std::vector<Shape> shapes() {
    const Index n = size_for_device(5, 41, 300);
    return {{1, 1}, {1, 6}, {6, 1}, {n, n}, {n + 1, n}, {3 * n, n}, {n, 2 * n}};
  }

  // The emulator takes the same steps in each type, and has time for a share of the cases in each.
  [[nodiscard]] bool left_to_another_type(Index turn) const { return emulated() && turn % 4 != kind.type % 4; }
};
GABBRO_FOR_EACH_KIND(DenseSvd);

TEST_P(DenseSvd, DecomposesEveryShape) {
  Index turn = 0;
  for (const auto& [m, n] : shapes()) {
    if (left_to_another_type(turn++)) continue;
    SCOPED_TRACE(testing::Message() << m << " x " << n);
    const Index k = std::min(m, n);
    const std::vector<double> values = spectrum(k, 30);
    const Dense a = with_singular_values(m, n, values);
    const Decomposed thin = svd(a);
    expect_svd_of(a, thin);
    expect_near(thin.values, column(values, k));
    expect_svd_of(a, svd(a, m, n));
    expect_near(svd(a, unwanted, unwanted).values, thin.values);

    // One side alone: A^H U and A V have orthogonal columns, as long as the values.
    for (const bool left : {true, false}) {
      const Decomposed one = svd(a, left ? k : unwanted, left ? unwanted : k);
      const Dense image = left ? adjoint(a) * one.u : a * one.v;
      Dense squares(k, k);
      for (Index j = 0; j < k; ++j) squares(j, j) = values[j] * values[j];
      EXPECT_LT(test_ratio(kind, adjoint(image) * image - squares, 1, std::max(m, n)), most_error);
    }

    const PolarFactors both = polar(a);
    expect_polar_of(a, both);
    expect_near(polar(a, true, false).u, both.u, 30);
    expect_near(polar(a, false, true).h, both.h);
  }
}

TEST_P(DenseSvd, IsBackwardStableOnHardMatrices) {
  Index turn = 0;
  for (const Index n : {Index{2}, size_for_device(9, 41, 500)}) {
    for (const auto& [name, a] : hard_matrices(n)) {
      if (left_to_another_type(turn++) || (emulated() && n == 2)) continue;
      SCOPED_TRACE(testing::Message() << name << " of order " << n);
      expect_svd_of(a, svd(a));
      // On a device the SVD has just made this decomposition.
      if (queue.device().backend == Backend::cpu || on_real_gpu()) expect_polar_of(a, polar(a));
    }
  }
}

TEST_P(DenseSvd, CompletesTheVectorsOfADeficientMatrix) {
  const Index n = size_for_device(6, 30, 400);
  const Dense a = with_rank(n, 2 * n + 1, n / 3);
  const Decomposed got = svd(a, a.rows, a.cols);
  expect_svd_of(a, got);
  EXPECT_EQ(got.rank, n / 3);
  if (!emulated()) expect_polar_of(a, polar(a));
}

TEST_P(DenseSvd, DecomposesAMatrixWithVeryLongColumns) {
  if (queue.device().backend != Backend::cpu) GTEST_SKIP() << "only the CPU has a path of its own for it";
  const Dense a = random_matrix(13'000, 8);
  expect_svd_of(a, svd(a));
}

TEST_P(DenseSvd, TakesFewSteps) {
  if (emulated()) GTEST_SKIP() << "too slow on the emulator";
  const Index n = on_real_gpu() ? 2000 : 100;
  EXPECT_EQ(polar(identity(n)).iterations, 0);
  EXPECT_LE(polar(with_condition(n, n, 10)).iterations, 4);
  const Dense a = with_rank(n, n, n - 1);
  const PolarFactors singular = polar(a);
  expect_polar_of(a, singular);
  EXPECT_LE(singular.iterations, 18);
}

TEST_P(DenseSvd, DecomposesLargeMatrices) {
  if (!on_real_gpu()) GTEST_SKIP() << "only for a real GPU";
  // Rounding errors come nearest to the iteration's thresholds in single precision.
  const Index n = kind.type == GABBRO_FLOAT ? 4096 : 1500;
  for (const Dense& a : {random_matrix(n, n), with_rank(n + 100, n, n / 2), Dense(n, n, kind.round(0.1))}) {
    expect_svd_of(a, svd(a));
  }
}

TEST_P(DenseSvd, InvertsOnTheRange) {
  const Index n = size_for_device(4, 24, 200);
  Index turn = 0;
  for (const Shape& shape : {Shape{n, n}, Shape{2 * n, n}, Shape{n, 2 * n}, Shape{n + 1, n}}) {
    if (left_to_another_type(turn++)) continue;
    const Index rank = shape.first == n + 1 ? n : n / 2;
    const Dense a = with_rank(shape.first, shape.second, rank);
    const Inverted got = pinv(a);
    ASSERT_EQ(got.outcome, GABBRO_CONVERGED);
    EXPECT_EQ(got.rank, rank);
    const Dense onto_range = a * got.x;
    const Dense onto_rows = got.x * a;
    expect_near(onto_range * a, a, 10);
    expect_near(onto_rows * got.x, got.x, 10);
    expect_near(adjoint(onto_range), onto_range, 10);
    expect_near(adjoint(onto_rows), onto_rows, 10);
  }
}

TEST_P(DenseSvd, CutsAtTheThreshold) {
  Dense a(2, 3);
  a(0, 1) = 4;
  a(1, 2) = -0.125;
  Dense expected(3, 2);
  expected(1, 0) = 0.25;
  const Inverted cut = pinv(a, 0.04);
  EXPECT_EQ(cut.rank, 1);
  expect_near(cut.x, expected);
  EXPECT_EQ(svd(a, unwanted, unwanted, 0.03).rank, 2);
  const Inverted zero = pinv(Dense(2, 3));
  EXPECT_TRUE(zero.outcome == GABBRO_CONVERGED && zero.rank == 0 && norm1(zero.x) == 0);
}

TEST_P(DenseSvd, RandomizedFindsTheLargest) {
  const Index n = size_for_device(16, 60, 1500);
  const Index count = 3;
  std::vector<double> values = spectrum(n, 2);
  for (Index k = count + 1; k < n; ++k) values[k] /= 100;
  const Dense a = kind.complex ? with_singular_values(n, n + 9, values) : with_singular_values(n + 9, n, values);
  const auto residual = [&](const Decomposed& got) { return norm1(a * got.v - got.weighted_u()); };

  const Decomposed fixed = randomized(a, count, {0, 0, 5, HUGE_VAL, 0});
  expect_values(fixed);
  EXPECT_EQ(fixed.iterations, 5);
  expect_near(fixed.values, column(values, count));
  expect_orthonormal(fixed.u);
  expect_orthonormal(fixed.v);
  EXPECT_LT(residual(fixed), most_error * static_cast<double>(n) * kind.eps);

  const Decomposed unmet = randomized(a, count, {0, 1, 1, 0, 0});
  EXPECT_TRUE(unmet.outcome == GABBRO_NOT_CONVERGED && std::isnan(unmet.value(0)));
  if (emulated() && kind.type != GABBRO_FLOAT) return;
  const Decomposed met = randomized(a, count, {0, 1, 0, 1e-4, 0});
  expect_values(met);
  EXPECT_TRUE(met.iterations >= 2 && met.iterations <= 5) << met.iterations;
  EXPECT_LT(residual(met), 1e-4 * std::sqrt(a.rows));
}

TEST_P(DenseSvd, RandomizedIsExactAtLowRankAndAnyScale) {
  if (emulated()) GTEST_SKIP() << "too slow on the emulator";
  const Dense low = with_rank(40, 25, 2);
  for (const Dense& a : {low, near_overflow(kind, low), near_underflow(kind, low), Dense(9, 4)}) {
    const Decomposed got = randomized(a, 4, {0, 0, 1, 0, 0});
    expect_svd_of(a, got);
    EXPECT_EQ(got.rank, norm1(a) == 0 ? 0 : 2);
  }
}

TEST_P(DenseSvd, NamesWhatIsNotFinite) {
  const auto expect_named = [&](const Dense& a) {
    for (const Decomposed& got : {svd(a), randomized(a, 1, {0, 0, 1, 0, 0})}) {
      EXPECT_TRUE(got.outcome == GABBRO_NOT_FINITE && got.count == 0 && got.rank == -1);
      for (const Wide value : got.values.values) EXPECT_TRUE(std::isnan(value.real()));
    }
  };
  for (const double bad : {not_a_number, -HUGE_VAL}) {
    Dense a = random_matrix(5, 3);
    a(4, 1) = kind.complex ? Wide(1, bad) : bad;
    expect_named(a);
    EXPECT_EQ(polar(a).outcome, GABBRO_NOT_FINITE);
    EXPECT_EQ(pinv(a).outcome, GABBRO_NOT_FINITE);
  }
  const Dense too_long(5, 1, kind.largest / 2);
  expect_named(too_long);
  EXPECT_EQ(polar(too_long).outcome, GABBRO_NOT_FINITE);
  expect_near(polar(too_long, true, false).u, Dense(5, 1, std::sqrt(0.2)));
  // Its smaller value stands clear of rounding errors, even in single precision.
  Dense tiny = kind.least_normal * 2 * identity(2);
  tiny(0, 1) = kind.least_normal * 256;
  EXPECT_EQ(pinv(tiny, 1e-9).outcome, GABBRO_NOT_FINITE);
}

TEST_P(DenseSvd, TakesEmptyMatrices) {
  for (const Dense& a : {Dense(0, 0), Dense(3, 0), Dense(0, 2)}) {
    const Decomposed got = svd(a, a.rows, a.cols);
    EXPECT_TRUE(got.outcome == GABBRO_CONVERGED && got.count == 0 && got.rank == 0);
    EXPECT_TRUE(identical(got.u, identity(a.rows)) && identical(got.v, identity(a.cols)));
    EXPECT_EQ(svd(a).outcome, GABBRO_CONVERGED);
    EXPECT_EQ(pinv(a).outcome, GABBRO_CONVERGED);
    EXPECT_EQ(randomized(a, 0).outcome, GABBRO_CONVERGED);
    EXPECT_TRUE(identical(polar(a).h, Dense(a.cols, a.cols)));
  }
}

TEST_P(DenseSvd, GivesTheSameBitsTwice) {
  if (left_to_another_type(0)) GTEST_SKIP() << "too slow on the emulator";
  const Index n = size_for_device(6, 50, 700);
  const Dense a = with_rank(n + 3, n, n - 2);
  const auto results = [&](std::uint64_t seed) {
    layouts.seed(1);
    const Decomposed got = svd(a);
    return Matrices{got.values, got.u, got.v, randomized(a, 2, {0, 1, 1, HUGE_VAL, seed}).u};
  };
  const Matrices first = results(1);
  EXPECT_TRUE(identical(results(1), first));
  EXPECT_FALSE(identical(randomized(a, 2, {0, 1, 1, HUGE_VAL, 2}).u, first.back()));
}

}  // namespace
}  // namespace gabbro::test
