// The nonsymmetric eigenproblem: residuals on hard matrices, the form of the results, and the contract.
#include <algorithm>
#include <gabbro/eig.hpp>
#include <numbers>

#include "support/matrices.hpp"

namespace gabbro::test {
namespace {

struct Request {
  bool right = true;
  bool left = true;
  bool balances = true;
  MatrixStorage storage = MatrixStorage::by_columns;
};

struct Found {
  gabbro_eigen_report report;
  Dense values, right, left;
};

Dense matrix_of(Index n, const std::function<Wide(Index, Index)>& element) {
  Dense a(n, n);
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < n; ++i) a(i, j) = element(i, j);
  }
  return a;
}

// With ones on the diagonal on which i - j is `offset`.
Dense jordan(Index n, double value, Index offset) {
  return value * identity(n) + matrix_of(n, [&](Index i, Index j) { return i - j == offset ? 1 : 0; });
}

Dense cycle(Index n) {
  return matrix_of(n, [&](Index i, Index j) { return i == (j + 1) % n ? 1 : 0; });
}

double length_of(const Dense& a, Index col) {
  double squares = 0;
  for (Index i = 0; i < a.rows; ++i) squares += std::norm(a(i, col));
  return std::sqrt(squares);
}

double distance_to_nearest(const Dense& values, Wide value) {
  double least = INFINITY;
  for (const Wide other : values.values) least = std::min(least, std::abs(other - value));
  return least;
}

class DenseEigGeneral : public OnMatrices {
 protected:
  Found solve(const Dense& given, const Request& request = {}) {
    const Index n = given.rows;
    const StoredMatrix a = place(given, request.storage);
    const StoredMatrix values(queue, complex, Dense(n, 1), request.storage);
    const StoredMatrix right(queue, complex, Dense(n, request.right ? n : 0), request.storage);
    const StoredMatrix left(queue, complex, Dense(n, request.left ? n : 0), request.storage);
    auto options = detail::sized<gabbro_eig_options>();
    options.no_balancing = request.balances ? 0 : 1;
    auto report = detail::sized<gabbro_eigen_report>();
    detail::check(gabbro_eig(queue.handle(), a.c_view(), values.c_vector(), request.right ? &right.c_view() : nullptr,
                             request.left ? &left.c_view() : nullptr, &options, &report));
    EXPECT_TRUE(identical(a.download(), rounded(kind, given)));
    return {report, values.download(), right.download(), left.download()};
  }

  // Of each column, against the longest of A's, which is at most its norm.
  void expect_vectors(const Dense& a, const Dense& values, const Dense& vectors) const {
    const double unit = norm1(a) == 0 ? 1 : 1 / norm1(a);
    const Dense scaled = unit * a;
    Dense residuals = scaled * vectors;
    double size = 0;
    for (Index j = 0; j < a.cols; ++j) size = std::max(size, length_of(scaled, j));
    const double tolerance = 50 * static_cast<double>(a.rows) * kind.eps;
    for (Index j = 0; j < vectors.cols; ++j) {
      double largest = 0;
      double largest_real = 0;
      for (Index i = 0; i < a.rows; ++i) {
        residuals(i, j) -= unit * values(j, 0) * vectors(i, j);
        largest = std::max(largest, std::norm(vectors(i, j)));
        if (vectors(i, j).imag() == 0) largest_real = std::max(largest_real, vectors(i, j).real());
      }
      ASSERT_LE(length_of(residuals, j), tolerance * size) << "vector " << j;
      ASSERT_NEAR(length_of(vectors, j), 1, tolerance) << "vector " << j;
      ASSERT_NEAR(largest_real, std::sqrt(largest), 10 * kind.eps) << "vector " << j;
    }
  }

  void expect_order(const Found& found) const {
    const std::vector<Wide>& values = found.values.values;
    const auto key = [&](Wide value) {
      return std::pair(value.real(), kind.complex ? value.imag() : fabs(value.imag()));
    };
    EXPECT_TRUE(std::ranges::is_sorted(values, {}, key));
    for (Index j = 0; j < std::ssize(values) && !kind.complex; ++j) {
      if (values[j].imag() == 0) continue;
      ASSERT_TRUE(values[j].imag() < 0 && j + 1 < std::ssize(values) && values[j + 1] == std::conj(values[j])) << j;
      for (const Dense* vectors : {&found.right, &found.left}) {
        for (Index i = 0; i < vectors->cols; ++i) ASSERT_EQ((*vectors)(i, j + 1), std::conj((*vectors)(i, j)));
      }
      ++j;
    }
  }

  Found expect_solved(const char* name, const Dense& given, const Request& request = {}) {
    SCOPED_TRACE(testing::Message() << name << " of order " << given.rows << ", balancing " << request.balances);
    const Dense a = rounded(kind, given);
    Found found = solve(a, request);
    EXPECT_EQ(found.report.outcome, GABBRO_CONVERGED);
    EXPECT_EQ(found.report.count, a.rows);
    expect_order(found);
    expect_vectors(a, found.values, found.right);
    expect_vectors(apply(Op::adjoint, a), apply(Op::transpose, apply(Op::adjoint, found.values)), found.left);
    // A value that is found twice in place of another has good residuals too.
    Wide excess = 0;
    for (Index k = 0; k < a.rows; ++k) excess += found.values(k, 0) - a(k, k);
    EXPECT_LE(std::abs(excess), 50 * static_cast<double>(a.rows) * kind.eps * norm1(a));
    return found;
  }

  // D A D^-1 for a D that falls by this much.
  static Dense unbalanced(const Dense& a, double fall) { return graded(a, fall, 1 / fall); }

  // The iteration changes its method above order 75.
  [[nodiscard]] std::vector<Index> orders() const {
    if (emulated()) return {6};
    if (queue.device().backend == Backend::cpu || on_real_gpu()) return {2, 3, 4, 7, 20, 100};
    return {3, 20};
  }

  Kind complex = kind_of(kind.eps > 1e-10 ? GABBRO_COMPLEX_FLOAT : GABBRO_COMPLEX_DOUBLE);
};

GABBRO_FOR_EACH_KIND(DenseEigGeneral);

TEST_P(DenseEigGeneral, SolvesRandomMatricesInAnyStorage) {
  std::vector<Index> sizes{1, 2, 3, 5, 8, 9, 34};
  if (!emulated()) sizes.insert(sizes.end(), {33, 65, 75, 76, 160});
  if (!emulated() && kind.type == GABBRO_DOUBLE) sizes.push_back(on_real_gpu() ? 700 : 270);
  Index turn = 0;
  for (const Index n : sizes) {
    const Request request{.right = turn % 4 != 1, .left = turn % 4 != 0, .storage = nth_storage(turn)};
    expect_solved("random", random_matrix(n, n), request);
    ++turn;
  }
}

TEST_P(DenseEigGeneral, GivesASmallMatrixTheSameValuesWithoutVectors) {
  for (const Index n : {10, 20}) {
    const Dense a = random_matrix(n, n);
    EXPECT_EQ(solve(a, {.right = false, .left = false}).values.values, solve(a).values.values) << n;
  }
}

TEST_P(DenseEigGeneral, SolvesStructuredMatrices) {
  for (const Index n : orders()) {
    const Dense a = random_matrix(n, n);
    const auto block_of = [&](Index k) { return (k > 0 ? 1 : 0) + (k > 1 && k + 1 == n ? 1 : 0); };
    const std::vector<std::pair<const char*, Dense>> cases{
        {"zero", Dense(n, n)},
        {"ones", Dense(n, n, 1)},
        {"Hermitian", mirrored(a, Triangle::lower)},
        {"skew", a - apply(Op::adjoint, a)},
        {"lower triangular", triangle_of(a, Triangle::lower)},
        {"reducible", matrix_of(n, [&](Index i, Index j) { return block_of(i) >= block_of(j) ? a(i, j) : 0; })},
        {"Jordan", jordan(n, 2, -1)},
        {"nilpotent", jordan(n, 0, 1)},
        {"Jordan with pairs",
         jordan(n, 0, -2) + matrix_of(n, [](Index i, Index j) { return i / 2 == j / 2 ? i - j : 0; })},
        {"companion", matrix_of(n, [&](Index i, Index j) { return i == 0 ? a(i, j) : Wide(i == j + 1 ? 1 : 0); })},
        {"cycle", cycle(n)}};
    for (const auto& [name, matrix] : cases) {
      expect_solved(name, matrix, {.balances = false});
      expect_solved(name, matrix);
    }
  }
}

// Scaling spoils the residuals of some of these, which must then be solved without it.
TEST_P(DenseEigGeneral, SolvesGradedAndBadlyScaledMatrices) {
  const double steep = std::sqrt(kind.least_normal);
  for (const Index n : orders()) {
    const Dense a = random_matrix(n, n);
    const std::vector<std::pair<const char*, Dense>> cases{
        {"graded", graded(a, 1 / kind.eps, 1 / kind.eps)}, {"rising", graded(a, steep, 1)},
        {"falling", graded(a, 1 / steep, 1 / steep)},      {"unbalanced", unbalanced(a, 1 / steep)},
        {"near overflow", near_overflow(kind, a)},         {"near underflow", near_underflow(kind, a)}};
    for (const auto& [name, matrix] : cases) {
      expect_solved(name, matrix, {.balances = false});
      expect_solved(name, matrix);
    }
  }
}

TEST_P(DenseEigGeneral, SplitsABlockWithASubnormalDiagonal) {
  Dense a = jordan(2, 0, 1);
  a(0, 0) = kind.least_normal / 1024;
  expect_solved("subnormal", a, {.balances = false});
}

// Francis's shifts lie half way between the eigenvalues of two weakly coupled rotations.
TEST_P(DenseEigGeneral, SeparatesNearlyEqualRotations) {
  const int steps = queue.device().backend == Backend::cpu ? 60 : 2;
  for (int step = 0; step < steps; ++step) {
    const double coupling = std::pow(10, -16.0 * (step + 1) / steps);
    const auto element = [&](Index i, Index j) {
      return std::abs(i - j) == 1 ? static_cast<double>(j - i) * (std::min(i, j) % 2 == 1 ? coupling : 1) : 0;
    };
    for (const Index n : {4, 6, 8}) expect_solved("rotations", matrix_of(n, element), {.left = false});
  }
}

TEST_P(DenseEigGeneral, FindsTheRootsOfUnityWithoutVectors) {
  for (const Index n : orders()) {
    const Found found = expect_solved("cycle", cycle(n), {.right = false, .left = false});
    for (Index k = 0; k < n; ++k) {
      const Wide root = std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(n));
      EXPECT_LT(distance_to_nearest(found.values, root), 10 * static_cast<double>(n) * kind.eps) << k << " of " << n;
    }
  }
}

TEST_P(DenseEigGeneral, BalancingKeepsTheValuesThatScalingHides) {
  constexpr Index n = 9;
  const std::vector<double> expected{-4, -3, -2, -1, 0.5, 1, 2, 3, 4};
  const Dense a = with_eigenvalues(expected);
  const auto place_of = [](Index k) { return static_cast<int>(k * 4 % n); };
  const Dense scaled =
      matrix_of(n, [&](Index i, Index j) { return std::ldexp(1, 6 * (place_of(i) - place_of(j))) * a(i, j); });
  for (const bool vectors : {false, true}) {
    const Found found = expect_solved("unbalanced", scaled, {.right = vectors, .left = vectors});
    for (Index k = 0; k < n; ++k) EXPECT_LT(std::abs(found.values(k, 0) - expected[k]), 50 * n * kind.eps * 4);
  }
  // A permutation shows these exactly.
  EXPECT_TRUE(identical(solve(jordan(n, 3, 1)).values, Dense(n, 1, 3)));
}

TEST_P(DenseEigGeneral, TheIdentityHasOrthonormalVectors) {
  const Found found = expect_solved("identity", identity(5));
  EXPECT_TRUE(identical(apply(Op::adjoint, found.right) * found.right + Dense(5, 5), identity(5)));
}

TEST_P(DenseEigGeneral, GivesTheSameBitsTwice) {
  const Index n = emulated() ? 10 : 90;
  const Dense a = unbalanced(random_matrix(n, n), 1e3);
  const Found first = solve(a);
  const Found second = solve(a, {.storage = MatrixStorage::reversed});
  EXPECT_TRUE(identical({first.values, first.right, first.left}, Matrices{second.values, second.right, second.left}));
  EXPECT_EQ(first.report.on_host, queue.device().backend == Backend::cpu ? 0 : 1);
}

TEST_P(DenseEigGeneral, NamesWhatIsNotFinite) {
  Matrices cases{Dense(4, 4, kind.largest / 2), random_matrix(4, 4), identity(4)};
  cases[1](2, 1) = NAN;
  cases[2](0, 3) = INFINITY;
  for (const Dense& a : cases) {
    const Found found = solve(a);
    EXPECT_EQ(found.report.outcome, GABBRO_NOT_FINITE);
    EXPECT_EQ(found.report.count, 0);
    for (const Wide value : found.values.values) EXPECT_TRUE(std::isnan(value.real()));
  }
  EXPECT_EQ(solve(Dense(0, 0)).report.outcome, GABBRO_CONVERGED);
}

using DenseEigGeneralCalls = OnDevice<float>;
using Single = std::complex<float>;

TEST_F(DenseEigGeneralCalls, ObjectsHoldTheResultsOrThrow) {
  const std::vector<float> elements{0, 2, -2, 0};
  const Matrix<float> turn(queue, {Pointer(elements.data()), 2, 2});
  EXPECT_LT(std::abs(eigvals(turn).values().to_host()[0] - Single(0, -2)), 1e-6);
  const std::vector<Single> right = eig(turn, {.no_balancing = true}).vectors().to_host();
  EXPECT_LT(std::abs(right[1] / right[0] - Single(0, 1)), 1e-6);
  const std::vector<Single> left = eig_two_sided(turn).left_vectors().to_host();
  EXPECT_LT(std::abs(left[1] / left[0] - Single(0, 1)), 1e-6);

  const auto failed = eig(Matrix<float>(queue, 2, 2, NAN));
  EXPECT_TRUE(refused(Status::not_solved, {"eig", "NaN"}, [&] { static_cast<void>(failed.values()); }));
  EXPECT_TRUE(refused(Status::not_solved, {"eig", "NaN"}, [&] { static_cast<void>(failed.vectors()); }));
}

TEST_F(DenseEigGeneralCalls, RefusesMisuse) {
  Matrix<Single> a(queue, 3, 3);
  Matrix<Single> v(queue, 3, 3);
  Matrix<Single> narrow(queue, 3, 2);
  Vector<Single> values(queue, 3);
  const auto expect_refused = [](const char* words, const std::function<EigenReport()>& call) {
    EXPECT_TRUE(refused(Status::invalid_argument, {"eig", words}, [&] { static_cast<void>(call()); }));
  };
  expect_refused("square", [&] { return dense::eigvals(queue, narrow, values); });
  expect_refused("values has 2", [&] { return dense::eigvals(queue, a, values.view().slice(0, 2)); });
  expect_refused("right is 3 x 2", [&] { return dense::eig(queue, a, values, narrow); });
  expect_refused("left is 3 x 2", [&] { return dense::eig(queue, a, values, v, narrow); });
  expect_refused("overlap", [&] { return dense::eig(queue, a, values, a); });
  expect_refused("overlap", [&] { return dense::eig(queue, a, values, v, v); });
  const Matrix<float> real(queue, 3, 4);
  expect_refused("complex float", [&] {
    return detail::with_eigen_report(gabbro_eig, queue.handle(), real.view().block(0, 0, 3, 3).c_view(),
                                     real.col(3).c_view(), nullptr, nullptr, nullptr);
  });
}

// H and Q go to the host, and Z and the Schur form's vectors come back. All else is a few vectors.
TEST_F(DenseEigGeneralCalls, OnlyTheIterationNeedsTransfers) {
  if (queue.device().backend == Backend::cpu) GTEST_SKIP() << "the CPU transfers nothing";
  constexpr Index n = 80;
  constexpr Index bytes = n * n * Index{sizeof(float)};
  const Queue own = fresh_queue();
  const std::vector<float> elements = random_vector<float>(rng, n * n);
  const Matrix<float> a(own, {Pointer(elements.data()), n, n});
  const auto before = own.counters();
  const auto found = eig(a);
  EXPECT_TRUE(found.converged() && found.on_host);
  EXPECT_LT(own.counters().downloaded_bytes - before.downloaded_bytes, 2 * bytes + bytes / 4);
  EXPECT_LT(own.counters().uploaded_bytes - before.uploaded_bytes, 2 * bytes + bytes / 4);
}

}  // namespace
}  // namespace gabbro::test
