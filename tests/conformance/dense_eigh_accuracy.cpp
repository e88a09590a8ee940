// The Hermitian eigensolver's answers, which also test the reduction to tridiagonal form.
#include <functional>
#include <numbers>
#include <string>

#include "support/eigenpairs.hpp"
#include "support/environment.hpp"

namespace gabbro::test {
namespace {

using Sequence = std::function<double(double)>;

std::vector<double> listed(Index count, const Sequence& value) {
  std::vector<double> values(count);
  for (Index k = 0; k < count; ++k) values[k] = value(static_cast<double>(k));
  return values;
}

Dense tridiagonal(Index n, const Sequence& diagonal, const Sequence& beside) {
  Dense a(n, n);
  for (Index k = 0; k < n; ++k) {
    a(k, k) = diagonal(static_cast<double>(k));
    if (k + 1 < n) a(k + 1, k) = a(k, k + 1) = beside(static_cast<double>(k));
  }
  return a;
}

Sequence always(double value) {
  return [value](double /*k*/) { return value; };
}

class DenseEigh : public OnEigenpairs {
 protected:
  void expect_solved(const std::string& family, const Dense& a) {
    SCOPED_TRACE(family + " of order " + std::to_string(a.rows));
    const Dense given = rounded(kind, a);
    const Eigenpairs found = solve(given);
    EXPECT_EQ(found.count, a.rows);
    expect_pairs_of(given, found);
  }

  [[nodiscard]] std::vector<Index> hard_orders() const {
    if (emulated()) return {35};
    if (on_real_gpu() || variable("GABBRO_TEST_SLOW") == "1") return {2, 3, 7, 35, 147, 270};
    return {3, 35, kind.complex ? 70 : 147};
  }
};
GABBRO_FOR_EACH_KIND(DenseEigh);

TEST_P(DenseEigh, SolvesOrdersAroundEveryBlocking) {
  std::vector<Index> orders{0, 1, 2, 3, 4, 5, 16, 17, 32, 33, 34, 49, 65, 66};
  if (!emulated()) orders.insert(orders.end(), {8, 9, 15, 31, 48, 63, 64, 96, 97, 98, 128, 129, 161, 257});
  if (emulated() && kind.type == GABBRO_DOUBLE) orders.push_back(131);
  if (on_real_gpu()) orders.insert(orders.end(), {255, 256, 289, 512, 513, 545, 1025});
  for (const Index n : orders) expect_solved("random", random_hermitian(n));
}

TEST_P(DenseEigh, SolvesHardSpectra) {
  for (const Index n : hard_orders()) {
    const double eps = kind.eps;
    const auto of = [&](const Sequence& value) { return with_eigenvalues(listed(n, value)); };
    expect_solved("one cluster", of([&](double k) { return 1 + 4 * eps * k; }));
    expect_solved("three clusters", of([&](double k) { return std::fmod(k, 3) - 1 + std::sqrt(eps) * k / 100; }));
    expect_solved("repeated", of([](double k) { return std::fmod(k, 4); }));
    expect_solved("one large value", of([&](double k) { return k == 0 ? 1 : eps; }));
    expect_solved("geometric", indefinite(n, 1 / eps));
    expect_solved("graded", mirrored(graded(random_hermitian(n), 1 / eps, 1 / eps), Triangle::lower));
    expect_solved("ones", Dense(n, n, 1));
    expect_solved("zero", Dense(n, n));
    expect_solved("near overflow", near_overflow(kind, random_hermitian(n)));
    expect_solved("near underflow", near_underflow(kind, random_hermitian(n)));
  }
}

// The reduction leaves these as they are, but for signs.
TEST_P(DenseEigh, SolvesHardTridiagonalMatrices) {
  for (const Index n : hard_orders()) {
    const auto last = static_cast<double>(n - 1);
    const auto glued = [](double glue) { return [glue](double k) { return std::fmod(k, 11) == 10 ? glue : 1; }; };
    const auto vee = [](double k) { return std::abs(std::fmod(k, 11) - 5); };
    const auto falling = [&](double k) { return std::pow(kind.least_normal, k / last); };
    const auto rising = [&](double k) { return std::pow(kind.eps, 1 - k / last); };
    const auto wild = [&](double /*k*/) {
      return random_number<double>(rng) * std::pow(kind.eps, std::abs(random_number<double>(rng)));
    };
    expect_solved("Wilkinson", tridiagonal(n, [&](double k) { return std::abs(k - last / 2); }, always(1)));
    expect_solved("glued Wilkinson", tridiagonal(n, vee, glued(std::sqrt(kind.eps))));
    expect_solved("barely glued Wilkinson", tridiagonal(n, vee, glued(40 * kind.eps)));
    expect_solved("Clement", tridiagonal(n, always(0), [&](double k) { return std::sqrt((k + 1) * (last - k)); }));
    expect_solved("graded to underflow", tridiagonal(n, falling, falling));
    expect_solved("graded upwards", tridiagonal(n, always(0), rising));
    expect_solved("nearly the identity", tridiagonal(n, always(1), always(20 * kind.eps)));
    expect_solved("diagonal", tridiagonal(n, wild, always(0)));
    expect_solved("entries of all sizes", tridiagonal(n, wild, wild));
  }
}

TEST_P(DenseEigh, ValuesAloneMatchTheClosedForm) {
  const Index n = on_real_gpu() ? 3001 : 40 + (emulated() ? 0 : 500);
  const auto known = listed(n, [&](double k) { return 2 - 2 * std::cos(std::numbers::pi * (k + 1) / (n + 1.0)); });
  const Dense a = emulated() || !kind.complex ? with_eigenvalues(known) : tridiagonal(n, always(2), always(-1));
  expect_values(solve(a, {}, false).values, known, 4 * static_cast<double>(n) * kind.eps);
}

TEST_P(DenseEigh, SolvesAtTheEndsOfTheRange) {
  const Dense pair = tridiagonal(2, always(1), always(2));
  const int highest = std::ilogb(kind.largest) - 1;
  const int lowest = std::ilogb(kind.least_normal);
  for (const int exponent : {highest, lowest}) {
    const Eigenpairs found = solve(times_power_of_two(pair, exponent));
    expect_values(found.values, {std::ldexp(-1, exponent), std::ldexp(3, exponent)},
                  std::ldexp(8 * kind.eps, exponent));
    EXPECT_NEAR(std::abs(found.vectors(0, 0)), std::sqrt(0.5), 4 * kind.eps);
  }
}

TEST_P(DenseEigh, FindsRanges) {
  const Index n = emulated() || kind.complex ? 20 : 150;
  // With repeated values many deflate, which moves the others' positions in the last merge.
  const auto known = listed(n, [](double k) { return std::fmod(k, 5) == 4 ? k - 1 : k; });
  const Dense a = with_eigenvalues(known);
  const auto expect_range = [&](const EighOptions& options, Index first, Index count) {
    SCOPED_TRACE(testing::Message() << count << " from " << first);
    const std::vector wanted(known.begin() + first, known.begin() + first + count);
    const double tolerance = 4 * static_cast<double>(n * n) * kind.eps;
    const Eigenpairs found = solve(a, options);
    expect_values(found.values, wanted, tolerance);
    expect_pairs_of(a, found);
    if (!emulated()) expect_values(solve(a, options, false).values, wanted, tolerance);
  };
  for (const auto& [first, count] : {std::pair<Index, Index>{0, 1}, {n - 2, 2}, {n / 2 - 1, 7}, {1, n - 1}, {n, 0}}) {
    expect_range(by_position(first, count), first, count);
  }
  constexpr double infinity = std::numeric_limits<double>::infinity();
  expect_range(by_value(2.5, 11.5), 3, 9);
  expect_range(by_value(-infinity, 0.5), 0, 1);
  expect_range(by_value(14.5, 1e300), 15, n - 15);
  expect_range(by_value(5.25, 5.75), 0, 0);
}

TEST_P(DenseEigh, ARangeOfValuesIsOpenBelowAndClosedAbove) {
  const Dense a = tridiagonal(4, [](double k) { return 4 - k; }, always(0));
  EXPECT_EQ(solve(a, by_value(1, 3)).values, (std::vector<double>{2, 3}));
  EXPECT_EQ(solve(a, by_value(1 - 1e-12, 3 - 1e-12), false).values, (std::vector<double>{1, 2}));
}

TEST_P(DenseEigh, SolvesTheGeneralizedProblemInEachFormAndScale) {
  const Index n = emulated() ? 9 : 70;
  const int far = std::ilogb(kind.largest) - 11;  // Even.
  for (const PencilForm form : {PencilForm::a_b, PencilForm::ab, PencilForm::ba}) {
    const int sign = form == PencilForm::a_b ? 1 : -1;
    for (const auto& [of_a, of_b] : {std::pair{0, 0}, {sign * far, far}, {-sign * (far - 20), 20 - far}, {-7, -4}}) {
      SCOPED_TRACE(testing::Message() << "form " << static_cast<int>(form) << ", scales " << of_a << ", " << of_b);
      const Dense scaled_a = rounded(kind, times_power_of_two(random_hermitian(n), of_a));
      const Dense scaled_b = rounded(kind, times_power_of_two(definite(n, 8), of_b));
      const Pencil pencil{form, scaled_b};
      const EighOptions options = of_a == -7 ? by_position(2, 5) : EighOptions{};
      const Eigenpairs found = solve(scaled_a, options, true, pencil);
      ASSERT_TRUE(found.converged() && std::ranges::is_sorted(found.values));
      ASSERT_EQ(found.count, of_a == -7 ? 5 : n);

      const Dense a = times_power_of_two(scaled_a, -of_a);
      const Dense b = times_power_of_two(scaled_b, -of_b);
      const Dense v = times_power_of_two(found.vectors, form == PencilForm::ba ? -of_b / 2 : of_b / 2);
      const Dense stretched = times_values(v, found.values, sign * of_b - of_a);
      Dense residual = form == PencilForm::ab ? a * (b * v) - stretched : b * (a * v) - stretched;
      if (form == PencilForm::a_b) residual = a * v - b * stretched;
      EXPECT_LT(test_ratio(kind, residual, norm1(a) * norm1(v), n), most_ratio);
      // In the third form, A V = B^-1 V Lambda.
      const Dense unit = identity(v.cols);
      const Dense error = form == PencilForm::ba
                              ? apply(Op::adjoint, v) * (a * v) - times_values(unit, found.values, -of_b - of_a)
                              : apply(Op::adjoint, v) * (b * v) - unit;
      EXPECT_LT(test_ratio(kind, error, form == PencilForm::ba ? norm1(a) : 1, n), most_ratio);
      if (of_a == 0)
        expect_values(solve(a, {}, false, pencil).values, found.values, 8 * most_ratio * norm1(a) * kind.eps);
    }
  }
}

// Its Cholesky factorization is exact, and its last pivot is a rounding error of the diagonal.
TEST_P(DenseEigh, NamesABThatIsSingularToWorkingPrecision) {
  const Dense b = tridiagonal(2, [&](double k) { return 1 + k * kind.eps; }, always(1));
  EXPECT_EQ(solve(identity(2), {}, false, Pencil{PencilForm::a_b, b}).outcome, Outcome::singular);
  EXPECT_TRUE(solve(identity(2), {}, false, Pencil{PencilForm::ab, b}).converged());
}

TEST_P(DenseEigh, KeepsTheSmallEntriesOfAGradedPencil) {
  const double large = std::ldexp(1, std::ilogb(kind.largest) * 3 / 4);
  const Dense a = tridiagonal(2, [&](double k) { return k == 0 ? 3 * large : 2 / large; }, always(0));
  const Dense b = tridiagonal(2, [&](double k) { return k == 0 ? large : 1 / large; }, always(0));
  expect_values(solve(a, {}, true, Pencil{PencilForm::a_b, b}).values, {2, 3}, 16 * kind.eps);
}

// Forming V^H V would take too long on the host, so random columns probe it.
TEST_P(DenseEigh, SolvesLargeOrders) {
  if (!on_real_gpu()) GTEST_SKIP() << "it needs a GPU";
  const Index n = kind.complex ? 2100 : 4133;
  for (const Dense& a :
       {random_hermitian(n), with_eigenvalues(listed(n, [](double k) { return std::floor(k / 3); }))}) {
    const Eigenpairs found = solve(a);
    ASSERT_TRUE(found.converged() && std::ranges::is_sorted(found.values));
    const Dense adjoint = apply(Op::adjoint, found.vectors);
    const Dense stretched = times_values(found.vectors, found.values);
    EXPECT_LT(probe_ratio(a, [&](const Dense& x) { return stretched * (adjoint * x); }), most_ratio);
    const Dense x = random_matrix(n, 2);
    EXPECT_LT(test_ratio(kind, adjoint * (found.vectors * x) - x, norm1(x), n), 1);
    EXPECT_EQ(solve(a, {}, false).values, found.values);
  }
}

// On the CPU the built-in routines are tested, since values alone would otherwise be LAPACK's own.
template <class T>
void expect_values_of_lapack(const std::string& name) {
  const auto queue_with = [](const char* blas, const char* device) {
    const ScopedVariable chosen("GABBRO_BLAS", blas);
    return device != nullptr ? Queue(device) : fresh_queue();
  };
  const Queue host = queue_with("auto", "cpu");
  const Queue queue = shared_queue().device().backend == Backend::cpu ? queue_with("builtin", nullptr) : shared_queue();
  const std::string path = test_data("matrices/" + name + ".mtx.gz");
  const Matrix<T> a = read_matrix<T>(host, path);
  const Index before = host.counters().launches;
  const auto known = eigvalsh(a).values().to_host();
  if (host.counters().launches - before > 20) GTEST_SKIP() << "the system has no LAPACK";
  const auto found = eigvalsh(read_matrix<T>(queue, path)).values().to_host();
  const double tolerance = static_cast<double>(a.rows()) * eps<T> * std::max(-known.front(), known.back());
  ASSERT_EQ(found.size(), known.size());
  for (std::size_t k = 0; k < known.size(); ++k) ASSERT_NEAR(found[k], known[k], tolerance) << name << ", value " << k;
}

TEST(DenseEighOfRealMatrices, AgreesWithLapack) {
  if (test_data("matrices").empty()) GTEST_SKIP() << "GABBRO_TEST_DATA is not set";
  if (emulated() || !shared_queue().device().fp64) GTEST_SKIP() << "it needs a fast device with double precision";
  expect_values_of_lapack<double>("reorientation_1");
  if (!on_real_gpu() && variable("GABBRO_TEST_SLOW") != "1") return;
  for (const char* name :
       {"nos7", "Si2", "msc01050", "1138_bus", "bcsstm27", "hangGlider_2", "bcsstk14", "Trefethen_2000", "bcsstk13"}) {
    expect_values_of_lapack<double>(name);
  }
  expect_values_of_lapack<std::complex<double>>("mhd1280b");
}

}  // namespace
}  // namespace gabbro::test
