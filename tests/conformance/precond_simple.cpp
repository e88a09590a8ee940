// Each simple preconditioner against its definition, in dense arithmetic on the host.
#include <gabbro/colouring.h>

#include <algorithm>
#include <cmath>
#include <gabbro/precond.hpp>
#include <memory>

#include "support/matrices.hpp"

namespace gabbro::test {
namespace {

using Indices = std::vector<Index>;

Dense inverse(Dense a) {
  Dense x = identity(a.rows);
  for (Index k = 0; k < a.rows; ++k) {
    Index best = k;
    for (Index j = k; j < a.rows; ++j) best = std::norm(a(k, j)) > std::norm(a(k, best)) ? j : best;
    const Wide scale = 1.0 / a(k, best);
    for (Dense* m : {&x, &a}) {
      Wide* const pivot = &(*m)(0, k);
      std::swap_ranges(pivot, pivot + a.rows, &(*m)(0, best));
      for (Index i = 0; i < a.rows; ++i) pivot[i] *= scale;
    }
    for (Index j = 0; j < a.rows; ++j) {
      const Wide factor = a(k, j);
      for (Index i = 0; j != k && factor != 0.0 && i < a.rows; ++i) {
        x(i, j) -= factor * x(i, k);
        a(i, j) -= factor * a(i, k);
      }
    }
  }
  return x;
}

Dense only(Dense a, const std::function<bool(Index, Index)>& keeps) {
  for (Index k = 0; k < a.rows * a.cols; ++k) a.values[k] *= keeps(k % a.rows, k / a.rows) ? 1.0 : 0.0;
  return a;
}

Dense blocks_of(const Dense& a, Index size) {
  return only(a, [=](Index i, Index j) { return i / size == j / size; });
}

Dense gauss_seidel(const Dense& a, const std::vector<std::int32_t>& colours, double w) {
  const Dense d = blocks_of(a, 1);
  const Dense lower = only(a, [&](Index i, Index j) { return colours[j] < colours[i]; });
  return w * (2 - w) * (inverse(d + w * (a - d - lower)) * d * inverse(d + w * lower));
}

// I - M A is Chebyshev's polynomial in D^-1 A, scaled to be 1 at 0.
Dense chebyshev(const Dense& a, int degree, double top) {
  const double bottom = top / (1 + degree * degree);
  const double origin = (top + bottom) / (top - bottom);
  const Dense one = identity(a.rows);
  const Dense x = origin * one - 2 / (top - bottom) * (inverse(blocks_of(a, 1)) * a);
  Dense before = one;
  Dense now = x;
  for (int k = 1; k < degree; ++k) before = std::exchange(now, 2.0 * (x * now) - before);
  return (one - 1 / std::cosh(degree * std::acosh(origin)) * now) * inverse(a);
}

double gershgorin(const Dense& a) {
  Dense root = blocks_of(a, 1);
  for (Index i = 0; i < a.rows; ++i) root(i, i) = 1 / std::sqrt(std::abs(a(i, i)));
  return std::min(norm1(apply(Op::transpose, root * root * a)), norm1(apply(Op::transpose, root * a * root)));
}

Dense approximate_inverse(const Dense& a, bool factored) {
  Dense g(a.rows, a.rows);
  for (Index i = 0; i < a.rows; ++i) {
    Indices kept;
    for (Index j = 0; j < (factored ? i : a.rows); ++j) {
      if (j != i && a(i, j) != 0.0) kept.push_back(j);
    }
    std::ranges::stable_sort(kept, {}, [&](Index j) { return -std::norm(a(i, j)) / std::abs(a(j, j)); });
    kept.resize(std::min<std::size_t>(kept.size(), 31));
    kept.insert(kept.begin(), i);
    const Index m = std::ssize(kept);
    Dense local(m, m);
    for (Index k = 0; k < m * m; ++k) local.values[k] = a(kept[k % m], kept[k / m]);
    const Dense x = inverse(local);
    for (Index q = 0; q < m; ++q) g(i, kept[q]) = x(0, q) / (factored ? std::sqrt(std::abs(x(0, 0))) : 1);
  }
  return factored ? std::copysign(1.0, a(0, 0).real()) * (apply(Op::adjoint, g) * g) : g;
}

constexpr std::array all_kinds{Precond::jacobi, Precond::block_jacobi, Precond::chebyshev, Precond::gauss_seidel,
                               Precond::spai};

class SimplePrecond : public OnMatrices {
 protected:
  using Made = std::shared_ptr<gabbro_preconditioner>;

  void SetUp() override {
    OnMatrices::SetUp();
    const bool slow = queue.device().backend != Backend::cpu && !on_real_gpu();
    if (slow && kind.complex == (kind.eps > 1e-10)) GTEST_SKIP() << "float and complex double stand for all";
  }

  // A few scattered links in each row, a last row that is full, and unknowns of different scales. Each call with
  // the same arguments gives the same pattern.
  Dense sample(bool hermitian, Index n = 45) {
    Dense a = only(random_matrix(n, n),
                   [=](Index i, Index j) { return i == n - 1 || i == j || j == i + 1 || j == i * 7 % n; });
    if (hermitian) a = a + apply(Op::adjoint, a);
    for (Index i = 0; i < n; ++i) a(i, i) += 3 + norm1(apply(Op::transpose, a.block(i, 0, 1, n))) / 2;
    for (Index k = 0; k < n * n; ++k) a.values[k] *= 1 << (k % n % 2 + k / n % 2);
    return rounded(kind, a);
  }

  [[nodiscard]] StoredMatrix values_of(const Dense& a) const {
    Dense values(std::ssize(rows_), 1);
    for (Index k = 0; k < values.rows; ++k) values(k, 0) = a(rows_[k], columns_[k]);
    return place(values);
  }

  void assemble(const Dense& a, const SparseOptions& options = {}) {
    order_ = a.rows;
    rows_.clear();
    columns_.clear();
    for (Index k = 0; k < a.rows * a.cols; ++k) {
      if (a.values[k] == 0.0) continue;
      rows_.push_back(k % a.rows);
      columns_.push_back(k / a.rows);
    }
    const auto c_options = detail::to_c(options);
    gabbro_sparse* made = nullptr;
    detail::check(gabbro_sparse_from_triplets(queue.handle(), a.rows, a.cols, VectorView<const Index>(rows_).c_view(),
                                              VectorView<const Index>(columns_).c_view(), values_of(a).c_vector(),
                                              &c_options, &made));
    matrix_ = {made, gabbro_sparse_release};
  }

  void update(const Dense& a) {
    detail::check(gabbro_sparse_update(queue.handle(), matrix_.get(), values_of(a).c_vector()));
  }

  Made make(Precond precond, const PrecondOptions& options = {}) {
    gabbro_operator* linear = nullptr;
    detail::check(gabbro_operator_from_sparse(matrix_.get(), &linear));
    const std::shared_ptr<gabbro_operator> owner(linear, gabbro_operator_release);
    const auto c_options = detail::to_c(options);
    gabbro_preconditioner* made = nullptr;
    detail::check(
        gabbro_preconditioner_create(queue.handle(), linear, static_cast<gabbro_precond>(precond), &c_options, &made));
    return {made, gabbro_preconditioner_release};
  }

  gabbro_preconditioner_info info(const Made& m) {
    auto found = detail::sized<gabbro_preconditioner_info>();
    detail::check(gabbro_preconditioner_describe(queue.handle(), m.get(), &found));
    return found;
  }

  Dense product(const Made& m, const Dense& r, Op op = Op::none) {
    const StoredMatrix z = place(Dense(r.rows, 1, std::nan("")), nth_storage(++turn_));
    detail::check(gabbro_preconditioner_apply(queue.handle(), static_cast<gabbro_op>(op), m.get(),
                                              place(r, nth_storage(turn_ / 2)).c_vector(), z.c_vector()));
    return z.download();
  }

  void expect_is(const Made& m, const Dense& expected) {
    for (const Op op : {Op::none, Op::transpose, Op::adjoint}) {
      const Dense r = random_matrix(order_, 1);
      const Dense z = apply(op, expected) * r;
      EXPECT_LT(norm1(product(m, r, op) - z), 100 * kind.eps * norm1(z)) << static_cast<int>(op);
    }
  }

  void expect_ends(const Made& m, gabbro_outcome outcome, Index row = -1) {
    EXPECT_EQ(info(m).outcome, outcome);
    EXPECT_EQ(info(m).row, row);
  }

  // It checks them too.
  std::vector<std::int32_t> colours() {
    std::vector<std::int32_t> found(order_);
    Index count = -1;
    detail::check(
        gabbro_sparse_colour_rows(queue.handle(), matrix_.get(), VectorView<std::int32_t>(found).c_view(), &count));
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      EXPECT_TRUE(rows_[k] == columns_[k] || found[rows_[k]] != found[columns_[k]]);
    }
    EXPECT_EQ(std::ranges::min(found), 0);
    EXPECT_EQ(std::ranges::max(found), count - 1);
    return found;
  }

  // With degree 1, M = D^-1 / (3/4 top).
  double top_of_interval(const Dense& a) {
    return std::abs(4.0 / 3 / (a(0, 0) * product(make(Precond::chebyshev, {.degree = 1}), Dense(order_, 1, 1))(0, 0)));
  }

  Dense definition(Precond precond, const Dense& a, bool hermitian) {
    if (precond == Precond::chebyshev) return chebyshev(a, 5, hermitian ? top_of_interval(a) : gershgorin(a));
    if (precond == Precond::gauss_seidel) return gauss_seidel(a, colours(), 1);
    if (precond == Precond::spai) return approximate_inverse(a, hermitian);
    return inverse(blocks_of(a, precond == Precond::jacobi ? 1 : 4));
  }

 private:
  Index order_ = 0;
  Indices rows_;
  Indices columns_;
  std::shared_ptr<gabbro_sparse> matrix_;
  Index turn_ = 0;
};

GABBRO_FOR_EACH_KIND(SimplePrecond);

TEST_P(SimplePrecond, EachIsItsDefinition) {
  for (const bool hermitian : {true, false}) {
    const Dense a = sample(hermitian);
    assemble(a, {.wide_indices = !hermitian && queue.device().backend == Backend::cpu});
    for (const Precond precond : all_kinds) {
      SCOPED_TRACE(testing::Message() << name(precond) << (hermitian ? " Hermitian" : " general"));
      const Made m = make(precond);
      expect_ends(m, GABBRO_CONVERGED);
      EXPECT_EQ(info(m).kind, static_cast<gabbro_precond>(precond));
      EXPECT_EQ(info(m).hermitian != 0, hermitian || (precond == Precond::jacobi && !kind.complex));
      expect_is(m, definition(precond, a, hermitian));
      const Dense r = random_matrix(a.rows, 1);
      EXPECT_TRUE(identical(product(m, r), product(make(precond), r)));
    }
  }
}

TEST_P(SimplePrecond, EachFollowsOrIgnoresAnUpdate) {
  const Dense first = sample(true, 21);
  const Dense negative = -1024.0 * sample(true, 21);
  const Dense general = sample(false, 21) + sample(true, 21);
  const Dense r = random_matrix(first.rows, 1);
  for (const Precond precond : all_kinds) {
    SCOPED_TRACE(name(precond));
    assemble(first);
    const Made refreshed = make(precond);
    const Made kept = make(precond, {.on_update = OnUpdate::keep});
    const Dense before = product(kept, r);
    update(negative);
    expect_is(refreshed, definition(precond, negative, true));
    EXPECT_TRUE(identical(product(kept, r), before));
    update(general);
    expect_is(refreshed, definition(precond, rounded(kind, general), false));
    detail::check(gabbro_preconditioner_update(queue.handle(), kept.get(), GABBRO_ON_UPDATE_REFRESH));
    EXPECT_TRUE(identical(product(kept, r), product(refreshed, r)));
  }
}

TEST_P(SimplePrecond, EachNamesAFaultAndRecovers) {
  const Dense good = sample(false, 10);
  const Dense hollow = only(good, [](Index i, Index j) { return i != 6 && j != 6; });
  Dense spoilt = good;
  spoilt(0, 1) = std::nan("");
  for (const Precond precond : all_kinds) {
    SCOPED_TRACE(name(precond));
    assemble(hollow);
    expect_ends(make(precond), GABBRO_ZERO_DIAGONAL, 6);
    assemble(good);
    const Made m = make(precond);
    update(hollow);
    expect_ends(m, GABBRO_ZERO_DIAGONAL, 6);
    EXPECT_TRUE(refused(Status::invalid_argument, {"zero_diagonal", "row 6"}, [&] { product(m, Dense(10, 1)); }));
    update(spoilt);
    expect_ends(m, GABBRO_NOT_FINITE);
    update(good);
    expect_is(m, definition(precond, good, false));
  }
}

TEST_P(SimplePrecond, EachTakesTinyAndExtremeMatrices) {
  const double huge = std::ldexp(1.0, kind.eps > 1e-10 ? 100 : 900);
  const Dense a = sample(true, 9);
  for (const Precond precond : all_kinds) {
    SCOPED_TRACE(name(precond));
    assemble(Dense(0, 0));
    EXPECT_EQ(product(make(precond), Dense(0, 1)).rows, 0);
    assemble(Dense(1, 1, 4));
    expect_is(make(precond), definition(precond, Dense(1, 1, 4), true));
    assemble(a);
    const Dense plain = definition(precond, a, true);
    for (const double scale : {huge, 1 / huge}) {
      update(scale * a);
      expect_is(make(precond), 1 / scale * plain);
    }
  }
}

TEST_P(SimplePrecond, BlockJacobiFindsNodesAndPivots) {
  const Dense a =
      only(random_matrix(15, 15), [](Index i, Index j) { return std::abs(i / 3 - j / 3) < 2; }) + 9.0 * identity(15);
  assemble(a);
  EXPECT_EQ(info(make(Precond::block_jacobi)).nnz, 15 * 3);
  for (const Index size : {1, 7, 99})
    expect_is(make(Precond::block_jacobi, {.block_size = size}), inverse(blocks_of(a, size)));
  Dense swap = Dense(2, 2, 1) - identity(2);
  assemble(swap);
  expect_is(make(Precond::block_jacobi), swap);
  // Singular but for its last bit.
  swap = Dense(2, 2, 1);
  swap(1, 1) += kind.eps;
  assemble(swap);
  expect_ends(make(Precond::block_jacobi), GABBRO_ZERO_DIAGONAL, 0);
}

TEST_P(SimplePrecond, ChebyshevCoversTheSpectrum) {
  const Dense a = sample(true);
  assemble(a);
  const Dense scaled = inverse(blocks_of(a, 1)) * a;
  Dense x = random_matrix(a.rows, 1);
  for (int k = 0; k < 300; ++k) x = 1 / norm1(x) * (scaled * x);
  const double top = top_of_interval(a);
  EXPECT_GT(top, norm1(x));
  EXPECT_LT(top, std::min(1.101 * norm1(x), gershgorin(a)));
  for (const int degree : {2, 4})
    expect_is(make(Precond::chebyshev, {.degree = degree}), chebyshev(a, degree, gershgorin(a)));
}

TEST_P(SimplePrecond, GaussSeidelRelaxesWithAnyNumberOfColours) {
  const Dense a = sample(false);
  assemble(a);
  const Made m = make(Precond::gauss_seidel, {.relaxation = 1.5});
  expect_is(m, gauss_seidel(a, colours(), 1.5));
  EXPECT_EQ(info(m).levels, std::ranges::max(colours()) + 1);
  EXPECT_LE(info(m).levels, 6);
  assemble(triangle_of(Dense(70, 70, 1), Triangle::upper));
  EXPECT_EQ(std::ranges::max(colours()), 69);
}

TEST_P(SimplePrecond, TheApproximateInverseOfAnIndefiniteMatrixIsDefinite) {
  for (const double link : {4.0, 8.0}) {
    assemble(Dense(2, 2, link) + (4 - link) * identity(2));
    expect_is(make(Precond::spai), 0.25 * identity(2));
  }
}

}  // namespace
}  // namespace gabbro::test
