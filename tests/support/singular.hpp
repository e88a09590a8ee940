// For testing the SVD and what follows from it: a fixture that calls each routine, and the hard matrices.
#pragma once

#include <gabbro/svd.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "support/factorizations.hpp"

namespace gabbro::test {

// For a result that is not wanted, in place of its number of columns.
inline constexpr Index unwanted = -1;

struct Decomposed : gabbro_eigen_report {
  Dense values;
  Dense u;
  Dense v;

  [[nodiscard]] double value(Index k) const { return values(k, 0).real(); }

  // U S, with a column for each value.
  [[nodiscard]] Dense weighted_u() const {
    Dense product = u.block(0, 0, u.rows, values.rows);
    for (Index k = 0; k < values.rows; ++k) {
      for (Index i = 0; i < u.rows; ++i) product(i, k) *= value(k);
    }
    return product;
  }
};

struct PolarFactors : gabbro_eigen_report {
  Dense u;
  Dense h;
};

struct Inverted : gabbro_eigen_report {
  Dense x;
};

inline Dense adjoint(const Dense& a) { return apply(Op::adjoint, a); }

// Each call stores its operands in another way.
class OnSingular : public OnMatrices {
 protected:
  static constexpr double most_error = 50;

  class Result {
   public:
    Result() = default;
    explicit Result(StoredMatrix stored) : stored_(std::move(stored)) {}
    [[nodiscard]] const gabbro_matrix_view* view() const { return stored_ ? &stored_->c_view() : nullptr; }
    [[nodiscard]] Dense download() const { return stored_ ? stored_->download() : Dense(); }

   private:
    std::optional<StoredMatrix> stored_;
  };

  MatrixStorage next_storage() { return nth_storage(static_cast<Index>(layouts() % 64)); }

  Result room(Index rows, Index cols) {
    return cols == unwanted ? Result() : Result(place(Dense(rows, cols, not_a_number), next_storage()));
  }

  template <class Routine, class Options>
  Decomposed triplets(Routine routine, const Dense& a, Index count, Index u_cols, Index v_cols,
                      const Options& options) {
    const StoredMatrix matrix = place(a, next_storage());
    const Dense before = matrix.download();
    const Kind& real = kind_of(kind.eps > 1e-10 ? GABBRO_FLOAT : GABBRO_DOUBLE);
    const StoredMatrix values(queue, real, Dense(count, 1, untouched), next_storage());
    const Result u = room(a.rows, u_cols);
    const Result v = room(a.cols, v_cols);
    auto report = detail::sized<gabbro_eigen_report>();
    detail::check(routine(queue.handle(), matrix.c_view(), values.c_vector(), u.view(), v.view(), &options, &report));
    EXPECT_TRUE(identical(matrix.download(), before));
    return {report, values.download(), u.download(), v.download()};
  }

  Decomposed svd(const Dense& a, Index u_cols, Index v_cols, double threshold = 0) {
    const gabbro_svd_options options{sizeof options, threshold};
    return triplets(gabbro_svd, a, std::min(a.rows, a.cols), u_cols, v_cols, options);
  }
  Decomposed svd(const Dense& a) { return svd(a, std::min(a.rows, a.cols), std::min(a.rows, a.cols)); }

  Decomposed randomized(const Dense& a, Index count, gabbro_svd_randomized_options options = {}) {
    options.size = sizeof options;
    return triplets(gabbro_svd_randomized, a, count, count, count, options);
  }

  PolarFactors polar(const Dense& a, bool with_u = true, bool with_h = true) {
    const Result u = room(a.rows, with_u ? a.cols : unwanted);
    const Result h = room(a.cols, with_h ? a.cols : unwanted);
    auto report = detail::sized<gabbro_eigen_report>();
    detail::check(gabbro_polar(queue.handle(), place(a, next_storage()).c_view(), u.view(), h.view(), &report));
    return {report, u.download(), h.download()};
  }

  Inverted pinv(const Dense& a, double threshold = 0) {
    const Result x = room(a.cols, a.rows);
    const gabbro_svd_options options{sizeof options, threshold};
    auto report = detail::sized<gabbro_eigen_report>();
    detail::check(gabbro_pinv(queue.handle(), place(a, next_storage()).c_view(), *x.view(), &options, &report));
    return {report, x.download()};
  }

  // Of a large matrix, a few random combinations of its columns.
  Dense probes(Index order) { return order <= 100 ? identity(order) : random_matrix(order, 3); }

  void expect_orthonormal(const Dense& q) {
    if (q.cols == 0) return;
    const Dense x = probes(q.cols);
    EXPECT_LT(test_ratio(kind, adjoint(q) * (q * x) - x, norm1(x), q.rows), most_error);
  }

  // Both sides are scaled first, so that the host neither overflows nor underflows.
  void expect_product(const Dense& a, const Dense& left, const Dense& right) {
    const double scale = norm1(a) == 0 ? 1 : 1 / norm1(a);
    const Dense x = probes(a.cols);
    const Dense error = (scale * a) * x - (scale * left) * (right * x);
    EXPECT_LT(test_ratio(kind, error, norm1(x), std::max(a.rows, a.cols)), most_error);
  }

  static void expect_values(const Decomposed& got) {
    ASSERT_EQ(got.outcome, GABBRO_CONVERGED);
    EXPECT_EQ(got.count, got.values.rows);
    EXPECT_EQ(got.on_host, 0);
    for (Index k = 0; k < got.count; ++k) {
      EXPECT_TRUE(!std::signbit(got.value(k)) && got.value(k) <= got.value(std::max<Index>(k - 1, 0))) << k;
    }
  }

  void expect_svd_of(const Dense& a, const Decomposed& got) {
    expect_values(got);
    expect_orthonormal(got.u);
    expect_orthonormal(got.v);
    expect_product(a, got.weighted_u(), adjoint(got.v.block(0, 0, a.cols, got.values.rows)));
  }

  // Square, and rounded to the kind.
  std::vector<std::pair<std::string, Dense>> hard_matrices(Index n) {
    const auto from = [&](auto entry) {
      Dense a(n, n);
      for (Index k = 0; k < n * n; ++k) a.values[k] = kind.round(entry(k % n, k / n));
      return a;
    };
    const auto real = [](auto x) { return static_cast<double>(x); };
    std::vector<double> clustered = spectrum(n, 1 + 100 * kind.eps);
    for (Index k = n / 2; k < n; ++k) clustered[k] *= std::sqrt(kind.eps);
    const double fall = 1 / (kind.eps * kind.eps);
    const Dense random = random_matrix(n, n);
    return {
        {"zero", Dense(n, n)},
        {"constant", Dense(n, n, kind.round(0.1))},
        {"one entry", from([&](Index i, Index j) { return real(i == n - 1 && j == 0); })},
        {"shift", from([&](Index i, Index j) { return real(i + 1 == j); })},
        {"half rank", with_rank(n, n, n / 2)},
        {"unitary", with_condition(n, n, 1)},
        {"clustered", with_singular_values(n, n, clustered)},
        {"falling past eps", with_condition(n, n, fall)},
        {"rising columns", rounded(kind, graded(random, 1, 1 / fall))},
        {"rising rows", rounded(kind, graded(random, 1 / fall, 1))},
        {"graded both ways", rounded(kind, graded(random, fall, 1 / fall))},
        {"Wilkinson",
         from([&](Index i, Index j) { return real(i == j ? std::abs(i - n / 2) : Index{std::abs(i - j) == 1}); })},
        {"minus ones above", from([&](Index i, Index j) { return real(i == j) - real(i < j); })},
        {"near overflow", near_overflow(kind, random)},
        {"near underflow", near_underflow(kind, with_rank(n, n, n - 1))},
    };
  }

  std::mt19937_64 layouts{7};
};

}  // namespace gabbro::test
