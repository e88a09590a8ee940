// Factorization objects, through the C API.

#include "support/constants.hpp"
#include "support/dense_solves.hpp"

namespace gabbro::test {
namespace {

using Object = std::shared_ptr<gabbro_factorization>;

class FactorObjects : public OnMatrices {
 protected:
  Object factor(gabbro_factor_kind how, const Dense& a, gabbro_factor_options options = {}) {
    options.size = sizeof options;
    gabbro_factorization* made = nullptr;
    const StoredMatrix stored = place(a, nth_storage(turn_++));
    detail::check(gabbro_factorization_create(queue.handle(), how, stored.c_view(), &options, &made));
    EXPECT_TRUE(identical(stored.download(), rounded(kind, a)));
    return {made, gabbro_factorization_release};
  }

  // What call(view) leaves in a matrix that starts as this one.
  Dense written(const Dense& start, const std::function<gabbro_status(gabbro_matrix_view)>& call) {
    const StoredMatrix output = place(start, nth_storage(turn_++));
    detail::check(call(output.c_view()));
    return output.download();
  }

  static gabbro_factorization_info info_of(const Object& f) {
    auto info = detail::sized<gabbro_factorization_info>();
    detail::check(gabbro_factorization_describe(f.get(), &info));
    return info;
  }

  Dense solve(const Object& f, Op op, const Dense& b) {
    const StoredMatrix given = place(b, nth_storage(turn_++));
    return written(Dense(op == Op::none ? info_of(f).cols : info_of(f).rows, b.cols, 7), [&](auto x) {
      return gabbro_factorization_solve(f.get(), static_cast<gabbro_op>(op), given.c_view(), x);
    });
  }

  Dense inverse(const Object& f) {
    return written(Dense(info_of(f).cols, info_of(f).rows, 7),
                   [&](auto x) { return gabbro_factorization_inverse(f.get(), x); });
  }

  Dense triangle(const Object& f, gabbro_triangle which) {
    const auto info = info_of(f);
    const Index order = std::min(info.rows, info.cols);
    return written(which == GABBRO_LOWER ? Dense(info.rows, order, 7) : Dense(order, info.cols, 7),
                   [&](auto x) { return gabbro_factorization_triangle(f.get(), which, x); });
  }

  Wide determinant(const Object& f) {
    const Kind& real = kind_of(kind.eps > 1e-10 ? GABBRO_FLOAT : GABBRO_DOUBLE);
    const StoredMatrix sign = place(Dense(1, 1));
    const StoredMatrix logarithm(queue, real, Dense(1, 1), MatrixStorage::padded);
    detail::check(gabbro_factorization_log_determinant(f.get(), sign.c_scalar(), logarithm.c_scalar()));
    return sign.download()(0, 0) * std::exp(logarithm.download()(0, 0).real());
  }

  static double rcond(const Object& f) {
    double estimate = -1;
    detail::check(gabbro_factorization_rcond(f.get(), &estimate));
    return estimate;
  }

  [[nodiscard]] std::vector<std::int32_t> pivots(const Object& f) const {
    const gabbro_vector_view view = info_of(f).pivots;
    return to_host(queue, VectorView(Pointer<const std::int32_t>(view.data), view.size));
  }

  void expect_close(const Dense& found, const Dense& wanted, double condition = 1) const {
    EXPECT_LT(test_ratio(kind, found - wanted, condition * norm1(wanted), std::max(found.rows, found.cols)),
              most_ratio);
  }

  void expect_square_object(const Object& f, const Dense& a) {
    const Dense b = random_matrix(a.rows, 2);
    for (const Op op : all_ops) EXPECT_LT(solution_ratio(kind, apply(op, a), solve(f, op, b), b), most_ratio);
    const Dense in_place = written(b, [&](auto x) { return gabbro_factorization_solve(f.get(), 0, x, x); });
    EXPECT_LT(solution_ratio(kind, a, in_place, b), most_ratio);
    const Dense inverted = inverse(f);
    const double condition = norm1(a) * norm1(inverted);
    expect_close(a * inverted, identity(a.rows), condition);
    EXPECT_TRUE(rcond(f) * condition > 0.99 && rcond(f) * condition < 3) << rcond(f) * condition;
    EXPECT_LT(std::abs(determinant(f) / determinant(factor(GABBRO_FACTOR_LU, a)) - 1.0), 100 * condition * kind.eps);
  }

 private:
  Index turn_ = 0;
};
GABBRO_FOR_EACH_KIND(FactorObjects);

TEST_P(FactorObjects, Lu) {
  Dense a = with_condition(19, 19, 10);
  const Object f = factor(GABBRO_FACTOR_LU, a);
  expect_square_object(f, a);
  const std::vector<std::int32_t> exchanged = pivots(f);
  for (Index i = 0; i < a.rows; ++i) {
    for (Index j = 0; j < a.cols; ++j) std::swap(a(i, j), a(exchanged[i] - 1, j));
  }
  expect_close(triangle(f, GABBRO_LOWER) * triangle(f, GABBRO_UPPER), a);

  Dense small(2, 2);
  small.values = {1, 3, 2, 4};
  EXPECT_LT(std::abs(determinant(factor(GABBRO_FACTOR_LU, small)) + 2.0), 10 * kind.eps);
}

TEST_P(FactorObjects, CholeskyAndLdltReadOneTriangle) {
  for (const Triangle stored : {Triangle::lower, Triangle::upper}) {
    gabbro_factor_options options{};
    options.triangle = static_cast<gabbro_triangle>(stored);
    const auto of = [&](gabbro_factor_kind how, const Dense& a) {
      return factor(how, only_triangle({a}, stored).front(), options);
    };
    const Dense positive = definite(14, 10);
    const Object cholesky = of(GABBRO_FACTOR_CHOLESKY, positive);
    expect_square_object(cholesky, positive);
    expect_close(triangle(cholesky, GABBRO_LOWER) * triangle(cholesky, GABBRO_UPPER), positive);

    const Dense hermitian = indefinite(14, 10);
    const Object ldlt = of(GABBRO_FACTOR_LDLT, hermitian);
    expect_square_object(ldlt, hermitian);
    std::array<Index, 3> counts{};
    detail::check(gabbro_factorization_inertia(ldlt.get(), counts.data(), &counts[1], &counts[2]));
    EXPECT_EQ(counts, (std::array<Index, 3>{9, 5, 0}));
    if (!kind.complex) continue;
    options.symmetric = 1;
    const Dense symmetric = indefinite(14, 10, Op::transpose);
    expect_square_object(of(GABBRO_FACTOR_LDLT, symmetric), symmetric);
  }
}

TEST_P(FactorObjects, BandLuTakesADenseMatrixOrItsStorage) {
  const Index n = 15;
  gabbro_factor_options options{};
  options.lower = 2;
  options.upper = 1;
  Dense full = random_matrix(n, n);
  Dense a(n, n);
  Dense storage(6, n, std::nan(""));
  for (Index j = 0; j < n; ++j) {
    full(j, j) = kind.round(full(j, j) + 2.0);
    for (Index i = std::max<Index>(j - 1, 0); i < std::min(j + 3, n); ++i) storage(3 + i - j, j) = a(i, j) = full(i, j);
  }
  expect_square_object(factor(GABBRO_FACTOR_BAND_LU, full, options), a);
  options.band_storage = 1;
  expect_square_object(factor(GABBRO_FACTOR_BAND_LU, storage, options), a);
}

// The four conditions of Moore and Penrose define the pseudo-inverse.
TEST_P(FactorObjects, TheOrthogonalKindsGiveThePseudoInverse) {
  const std::vector<std::array<Index, 4>> cases{
      {GABBRO_FACTOR_QR, 17, 9, 9},         {GABBRO_FACTOR_LQ, 9, 17, 9},         {GABBRO_FACTOR_PIVOTED_QR, 17, 9, 9},
      {GABBRO_FACTOR_PIVOTED_QR, 17, 9, 4}, {GABBRO_FACTOR_PIVOTED_QR, 9, 17, 4}, {GABBRO_FACTOR_PIVOTED_QR, 8, 8, 5}};
  for (const auto& [how, rows, cols, rank] : cases) {
    const Dense a = with_rank(rows, cols, rank, 3);
    const Object f = factor(static_cast<gabbro_factor_kind>(how), a);
    const Dense x = inverse(f);
    expect_close(a * x * a, a, 3);
    expect_close(x * a * x, x, 3);
    expect_close(apply(Op::adjoint, a * x), a * x, 3);
    expect_close(apply(Op::adjoint, x * a), x * a, 3);
    for (const Op op : all_ops) {
      const Dense b = random_matrix(op == Op::none ? rows : cols, 2);
      expect_close(solve(f, op, b), apply(op, x) * b, 3);
    }
    EXPECT_EQ(rcond(f) > 0.01, rank == 9);

    const Index order = std::min(rows, cols);
    const auto form = [&](auto q) { return gabbro_factorization_form_q(f.get(), q); };
    if (how == GABBRO_FACTOR_LQ) {
      expect_close(triangle(f, GABBRO_LOWER) * written(Dense(order, cols), form), a);
      continue;
    }
    Dense permuted = a;
    const std::vector<std::int32_t> columns = pivots(f);
    for (Index j = 0; j < std::ssize(columns); ++j) std::copy_n(&a(0, columns[j] - 1), rows, &permuted(0, j));
    expect_close(written(Dense(rows, order), form) * triangle(f, GABBRO_UPPER), permuted);
    const auto reflect = [&](auto c) {
      return gabbro_factorization_apply_q(f.get(), GABBRO_LEFT, GABBRO_OP_ADJOINT, c);
    };
    expect_close(written(permuted, reflect).block(0, 0, order, cols), triangle(f, GABBRO_UPPER));
    EXPECT_EQ(info_of(f).rank, how == GABBRO_FACTOR_QR ? -1 : rank);
  }
}

TEST_P(FactorObjects, TheConditionEstimateIgnoresTheScale) {
  const Dense a = with_condition(12, 12, 1e-3 / kind.eps);
  const double plain = rcond(factor(GABBRO_FACTOR_LU, a));
  for (const Dense& scaled : {near_overflow(kind, a), near_underflow(kind, a)}) {
    EXPECT_NEAR(rcond(factor(GABBRO_FACTOR_LU, scaled)), plain, 0.05 * plain);
  }
}

TEST_P(FactorObjects, AFailedOneRefusesWhatItCannotGive) {
  const Dense b = random_matrix(3, 1);
  Dense a = identity(3);
  a(1, 1) = 0;
  Dense flawed = identity(3);
  flawed(2, 1) = flawed(1, 2) = std::nan("");
  gabbro_factor_options options{};
  options.lower = 1;
  for (gabbro_factor_kind how = GABBRO_FACTOR_LU; how <= GABBRO_FACTOR_BAND_LU; ++how) {
    const Object not_finite = factor(how, flawed, options);
    EXPECT_EQ(info_of(not_finite).outcome, GABBRO_NOT_FINITE);
    EXPECT_TRUE(refused(Status::not_solved, {"NaN"}, [&] { solve(not_finite, Op::none, b); }));
    EXPECT_TRUE(refused(Status::not_solved, {"rcond", "NaN"}, [&] { rcond(not_finite); }));
    if (how == GABBRO_FACTOR_PIVOTED_QR) continue;

    const Object f = factor(how, a, options);
    const char* const cause = how == GABBRO_FACTOR_CHOLESKY ? "not positive definite" : "singular";
    EXPECT_EQ(info_of(f).position, 1);
    EXPECT_TRUE(refused(Status::not_solved, {"solve", cause}, [&] { solve(f, Op::none, b); }));
    EXPECT_TRUE(refused(Status::not_solved, {"inverse", cause}, [&] { inverse(f); }));
    if (how == GABBRO_FACTOR_CHOLESKY) {
      EXPECT_TRUE(refused(Status::not_solved, {cause}, [&] { determinant(f); }));
    } else {
      EXPECT_EQ(rcond(f), 0);
    }
  }
  EXPECT_EQ(determinant(factor(GABBRO_FACTOR_LU, a)), Wide(0));
}

TEST_P(FactorObjects, AnOverflowOffTheDiagonalIsNoticed) {
  Dense wide(2, 3, 1);
  wide(1, 1) = 2;
  wide(0, 2) = wide(1, 2) = 0.85 * kind.largest;
  EXPECT_EQ(info_of(factor(GABBRO_FACTOR_QR, wide)).outcome, GABBRO_NOT_FINITE);
  EXPECT_EQ(info_of(factor(GABBRO_FACTOR_LQ, apply(Op::transpose, wide))).outcome, GABBRO_NOT_FINITE);
  if (!kind.complex) return;

  // Its block of order 2 gets a coupling whose parts are finite, and whose modulus is not.
  Dense hermitian(3, 3);
  const double unit = 0.278 * kind.largest;
  hermitian(0, 0) = hermitian(1, 1) = 3 * unit;
  hermitian(2, 2) = unit;
  hermitian(1, 0) = unit * Wide(-1, -3);
  hermitian(2, 0) = -unit;
  hermitian(2, 1) = unit * Wide(-2, 2);
  EXPECT_EQ(info_of(factor(GABBRO_FACTOR_LDLT, hermitian)).outcome, GABBRO_NOT_FINITE);
}

TEST_P(FactorObjects, RefusesMisuse) {
  const Dense wide = random_matrix(2, 4);
  const Object qr = factor(GABBRO_FACTOR_QR, wide);
  const Object lu = factor(GABBRO_FACTOR_LU, identity(3));
  const auto misuse = [](std::initializer_list<std::string> words, const std::function<void()>& body) {
    return refused(Status::invalid_argument, words, std::cref(body));
  };
  EXPECT_TRUE(misuse({"lu", "2 x 4", "square"}, [&] { factor(GABBRO_FACTOR_LU, wide); }));
  EXPECT_TRUE(misuse({"kind 0"}, [&] { factor(0, wide); }));
  EXPECT_TRUE(misuse({"2 x 4", "use lq"}, [&] { solve(qr, Op::none, Dense(2, 1)); }));
  EXPECT_TRUE(misuse({"qr has no determinant"}, [&] { determinant(qr); }));
  EXPECT_TRUE(misuse({"b is 2 x 1", "3 x 1"}, [&] { solve(lu, Op::none, Dense(2, 1)); }));
  EXPECT_TRUE(misuse({"overlaps the factors"},
                     [&] { detail::check(gabbro_factorization_inverse(lu.get(), info_of(lu).factors)); }));
}

TEST_P(FactorObjects, TakesEmptyMatrices) {
  for (gabbro_factor_kind how = GABBRO_FACTOR_LU; how <= GABBRO_FACTOR_BAND_LU; ++how) {
    const Object f = factor(how, Dense(0, 0));
    EXPECT_EQ(solve(f, Op::none, Dense(0, 2)).cols, 2);
    EXPECT_EQ(rcond(f), 1);
  }
  EXPECT_EQ(determinant(factor(GABBRO_FACTOR_LU, Dense(0, 0))), Wide(1));
  for (const gabbro_factor_kind how : {GABBRO_FACTOR_LQ, GABBRO_FACTOR_PIVOTED_QR}) {
    EXPECT_TRUE(identical(solve(factor(how, Dense(0, 3)), Op::none, Dense(0, 1)), Dense(3, 1)));
  }
}

}  // namespace
}  // namespace gabbro::test
