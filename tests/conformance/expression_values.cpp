// What expressions compute, through the C API, so that one body serves all four types.
#include <gabbro/expression.h>

#include <algorithm>
#include <array>

#include "support/fixture.hpp"

namespace gabbro::test {
namespace {

using Number = std::complex<double>;
using Numbers = std::vector<Number>;
using Terms = std::vector<gabbro_term>;

gabbro_term term(gabbro_term_kind kind) {
  auto made = detail::sized<gabbro_term>();
  made.kind = kind;
  return made;
}

gabbro_term term(const gabbro_vector_view& x) {
  gabbro_term made = term(GABBRO_TERM_VECTOR);
  made.vector = x;
  return made;
}

gabbro_term scalar_at(const gabbro_vector_view& x) {
  gabbro_term made = term(GABBRO_TERM_SCALAR);
  made.scalar = {x.type, x.data};
  return made;
}

bool has_two_parts(gabbro_type type) { return type == GABBRO_COMPLEX_FLOAT || type == GABBRO_COMPLEX_DOUBLE; }

class ExpressionValues : public testing::TestWithParam<gabbro_type> {
 protected:
  void SetUp() override {
    if (!single && !queue.device().fp64) GTEST_SKIP() << "the device has no double precision";
  }

  [[nodiscard]] Index bytes(gabbro_type of) const { return Index{single ? 4 : 8} * (has_two_parts(of) ? 2 : 1); }

  // A real type drops the imaginary parts.
  gabbro_vector_view upload(const Numbers& values, gabbro_type as) {
    std::vector<double> parts;
    for (const Number value : values) {
      parts.push_back(value.real());
      if (has_two_parts(as)) parts.push_back(value.imag());
    }
    const auto size = static_cast<Index>(values.size());
    if (!single) return {as, doubles_.emplace_back(queue, parts).data().address(), size, 1};
    std::vector<float> narrow(parts.size());
    std::ranges::transform(parts, narrow.begin(), [](double part) { return static_cast<float>(part); });
    return {as, floats_.emplace_back(queue, narrow).data().address(), size, 1};
  }
  gabbro_vector_view upload(const Numbers& values) { return upload(values, type); }

  // Of a contiguous view.
  [[nodiscard]] Numbers download(const gabbro_vector_view& x) const {
    const std::size_t each = has_two_parts(x.type) ? 2 : 1;
    const Index count = x.size * static_cast<Index>(each);
    std::vector<double> parts;
    if (single) {
      for (const float part : to_host(queue, VectorView(Pointer<float>(x.data), count))) parts.push_back(part);
    } else {
      parts = to_host(queue, VectorView(Pointer<double>(x.data), count));
    }
    Numbers values;
    for (std::size_t i = 0; i < parts.size(); i += each) values.emplace_back(parts[i], each == 2 ? parts[i + 1] : 0);
    return values;
  }

  [[nodiscard]] gabbro_vector_view part(gabbro_vector_view x, Index first, Index count, Index step = 1) const {
    x.data.offset += first * bytes(x.type);
    return {x.type, x.data, count, step};
  }

  // Small, so that arithmetic on them is exact.
  Numbers whole_numbers(Index size) {
    Numbers values(static_cast<std::size_t>(size));
    for (Number& value : values) {
      const double re = static_cast<double>(rng() % 5) - 2;
      value = {re, complex ? static_cast<double>(rng() % 3) - 1 : 0};
    }
    return values;
  }

  void evaluate(const Terms& terms, const gabbro_vector_view& result) const {
    detail::check(gabbro_evaluate(queue.handle(), terms.data(), std::ssize(terms), result));
  }

  Numbers value_of(const Terms& terms, Index size) {
    const gabbro_vector_view result = upload(Numbers(static_cast<std::size_t>(size), 99));
    evaluate(terms, result);
    return download(result);
  }

  // Appends a random tree with this many leaves, and returns its value. Only small trees are multiplied,
  // so that the values stay exact.
  Numbers grow(Terms& terms, int leaves, const std::vector<gabbro_vector_view>& vectors) {
    if (leaves == 1) {
      const gabbro_vector_view& x = vectors[rng() % vectors.size()];
      Numbers values = download(x);
      const bool scalar = rng() % 3 == 0;
      terms.push_back(scalar ? scalar_at(x) : term(x));
      return scalar ? Numbers(values.size(), values.front()) : values;
    }
    const int left = 1 + static_cast<int>(rng() % static_cast<unsigned>(leaves - 1));
    Numbers a = grow(terms, left, vectors);
    const Numbers b = grow(terms, leaves - left, vectors);
    const auto choice = static_cast<int>(rng() % (leaves <= 6 ? 3 : 2));
    terms.push_back(term(GABBRO_TERM_ADD + choice));
    const bool negated = rng() % 4 == 0;
    if (negated) terms.push_back(term(GABBRO_TERM_NEGATE));
    for (std::size_t i = 0; i < a.size(); ++i) {
      const std::array outcomes{a[i] + b[i], a[i] - b[i], a[i] * b[i]};
      a[i] = outcomes[static_cast<std::size_t>(choice)] * (negated ? -1.0 : 1.0);
    }
    return a;
  }

  Queue queue = shared_queue();
  std::mt19937_64 rng{20261230};
  gabbro_type type = GetParam();
  bool complex = has_two_parts(type);
  bool single = type == GABBRO_FLOAT || type == GABBRO_COMPLEX_FLOAT;
  gabbro_type real_type = single ? GABBRO_FLOAT : GABBRO_DOUBLE;
  double epsilon = single ? eps<float> : eps<double>;

 private:
  std::vector<Vector<float>> floats_;
  std::vector<Vector<double>> doubles_;
};

INSTANTIATE_TEST_SUITE_P(Types, ExpressionValues,
                         testing::Values(GABBRO_FLOAT, GABBRO_DOUBLE, GABBRO_COMPLEX_FLOAT, GABBRO_COMPLEX_DOUBLE));

TEST_P(ExpressionValues, RandomTreesAreExactWhetherOrNotTheySplit) {
  constexpr Index n = 300;
  std::vector<gabbro_vector_view> vectors(14);
  for (std::size_t k = 0; k < vectors.size(); ++k) vectors[k] = upload(whole_numbers(n), k % 4 == 0 ? real_type : type);
  for (const int leaves : {1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 17, 20, 33, 70, 150}) {
    Terms terms;
    const Numbers expected = grow(terms, leaves, vectors);
    ASSERT_EQ(value_of(terms, n), expected) << leaves << " leaves";
  }
}

TEST_P(ExpressionValues, EachSizeWritesJustItsElements) {
  for (const Index n : {0, 1, 2, 63, 255, 257, 1024, 2049, emulated() ? 9001 : 400001}) {
    const Numbers x = whole_numbers(n + 2);
    const gabbro_vector_view all = upload(x);
    const gabbro_vector_view inner = part(all, 1, n);
    evaluate({term(inner), term(inner), term(GABBRO_TERM_MULTIPLY), scalar_at(all), term(GABBRO_TERM_ADD)}, inner);
    Numbers expected = x;
    for (std::size_t i = 1; i + 1 < x.size(); ++i) expected[i] = x[i] * x[i] + x[0];
    ASSERT_EQ(download(all), expected) << n;
  }
}

TEST_P(ExpressionValues, TheResultMayOverlapTheOperandsInAnyWay) {
  constexpr Index n = 2500;
  struct Placed {
    Index first;
    Index step;
  };
  const std::vector<Placed> places{{0, 1}, {1, 1}, {n - 1, -1}, {0, 2}, {1, 2}, {7, 0}};
  for (const Placed to : places) {
    if (to.step == 0) continue;
    for (const Placed from : places) {
      const Numbers x = whole_numbers(2 * n);
      const gabbro_vector_view all = upload(x);
      const gabbro_vector_view result = part(all, to.first, n, to.step);
      Terms terms{term(part(all, from.first, n, from.step)), term(result), term(GABBRO_TERM_SUBTRACT)};
      if (from.step == 0) terms.front() = scalar_at(terms.front().vector);
      evaluate(terms, result);
      Numbers expected = x;
      for (Index i = 0; i < n; ++i) {
        const auto place = static_cast<std::size_t>(to.first + i * to.step);
        expected[place] = x[static_cast<std::size_t>(from.first + i * from.step)] - x[place];
      }
      ASSERT_EQ(download(all), expected) << to.first << ':' << to.step << " from " << from.first << ':' << from.step;
    }
  }
}

struct Function {
  gabbro_term_kind kind;
  Number (*value)(Number a, Number b);
  bool takes_complex = true;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define OF(formula) [](Number a, [[maybe_unused]] Number b) -> Number { return formula; }
const std::vector<Function> functions{
    {GABBRO_TERM_ADD, OF(a + b)},
    {GABBRO_TERM_SUBTRACT, OF(a - b)},
    {GABBRO_TERM_MULTIPLY, OF(a* b)},
    {GABBRO_TERM_DIVIDE, OF(a / b)},
    {GABBRO_TERM_POW, OF(std::pow(a, b))},
    {GABBRO_TERM_MINIMUM, OF(std::min(a.real(), b.real())), false},
    {GABBRO_TERM_MAXIMUM, OF(std::max(a.real(), b.real())), false},
    {GABBRO_TERM_NEGATE, OF(-a)},
    {GABBRO_TERM_CONJ, OF(std::conj(a))},
    {GABBRO_TERM_REAL, OF(a.real())},
    {GABBRO_TERM_IMAG, OF(a.imag())},
    {GABBRO_TERM_ABS, OF(std::abs(a))},
    {GABBRO_TERM_SQRT, OF(std::sqrt(a))},
    {GABBRO_TERM_EXP, OF(std::exp(a))},
    {GABBRO_TERM_LOG, OF(std::log(a))},
    {GABBRO_TERM_LOG10, OF(std::log10(a))},
    {GABBRO_TERM_SIN, OF(std::sin(a))},
    {GABBRO_TERM_COS, OF(std::cos(a))},
    {GABBRO_TERM_TAN, OF(std::tan(a))},
    {GABBRO_TERM_SINH, OF(std::sinh(a))},
    {GABBRO_TERM_COSH, OF(std::cosh(a))},
    {GABBRO_TERM_TANH, OF(std::tanh(a))},
    {GABBRO_TERM_ASIN, OF(std::asin(a.real())), false},
    {GABBRO_TERM_ACOS, OF(std::acos(a.real())), false},
    {GABBRO_TERM_ATAN, OF(std::atan(a.real())), false},
    {GABBRO_TERM_FLOOR, OF(std::floor(a.real())), false},
    {GABBRO_TERM_CEIL, OF(std::ceil(a.real())), false},
};

// The right operand is also given as -(-b), which makes the kernel take the two in the other order.
TEST_P(ExpressionValues, FunctionsAgreeWithTheStandardLibrary) {
  constexpr Index n = 40;
  for (const Function& function : functions) {
    const gabbro_type as = function.takes_complex ? type : real_type;
    Numbers a = random_vector<Number>(rng, n);
    const bool positive =
        function.kind == GABBRO_TERM_POW || (function.kind >= GABBRO_TERM_SQRT && function.kind <= GABBRO_TERM_LOG10);
    for (Number& value : a) value = positive && !complex ? std::abs(value) : value;
    const gabbro_vector_view x = upload(a, as);
    const gabbro_vector_view y = upload(random_vector<Number>(rng, n), as);
    a = download(x);
    const Numbers b = download(y);
    const gabbro_term minus = term(GABBRO_TERM_NEGATE);
    const gabbro_term last = term(function.kind);
    const std::vector<Terms> ways =
        function.kind >= GABBRO_TERM_NEGATE
            ? std::vector<Terms>{{term(x), last}}
            : std::vector<Terms>{{term(x), term(y), last}, {term(x), term(y), minus, minus, last}};
    for (const Terms& terms : ways) {
      const Numbers got = value_of(terms, n);
      for (std::size_t i = 0; i < got.size(); ++i) {
        const Number expected = function.value(a[i], b[i]);
        ASSERT_LE(std::abs(got[i] - expected), 16 * epsilon * std::max(1.0, std::abs(expected))) << function.kind;
      }
    }
  }
}

TEST_P(ExpressionValues, RealValuesStayRealAtTheEdges) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const gabbro_term x = term(upload({-4, infinity, 0}, real_type));
  const gabbro_term root = term(GABBRO_TERM_SQRT);
  const gabbro_term times = term(GABBRO_TERM_MULTIPLY);
  EXPECT_TRUE(std::isnan(value_of({x, root}, 3)[0].real()));
  EXPECT_TRUE(std::isnan(value_of({x, root, x, term(GABBRO_TERM_MINIMUM)}, 3)[0].real()));
  EXPECT_TRUE(std::isnan(value_of({x, x, root, term(GABBRO_TERM_MAXIMUM)}, 3)[0].real()));
  EXPECT_EQ(value_of({x, x, times, x, times}, 3), (Numbers{-64, infinity, 0}));
}

TEST_P(ExpressionValues, FunctionsNeitherOverflowNorCrossTheirCuts) {
  const double huge = single ? 0x1.8p127 : 0x1.8p1023;
  Numbers values{huge, 1 / std::sqrt(huge), 1000};
  if (complex) values.insert(values.end(), {{huge, huge}, {-4, 0.0}, {-4, -0.0}, {-1000, 1}});
  const gabbro_vector_view x = upload(values);
  values = download(x);
  for (const gabbro_term_kind kind : {GABBRO_TERM_SQRT, GABBRO_TERM_LOG, GABBRO_TERM_TANH}) {
    const Numbers got = value_of({term(x), term(kind)}, x.size);
    for (std::size_t i = 0; i < got.size(); ++i) {
      // It is 1 or -1 to the last bit there, and libc++'s own overflows.
      const bool saturates = kind == GABBRO_TERM_TANH && std::abs(values[i].real()) > 100;
      const Number expected = saturates ? std::copysign(1.0, values[i].real())
                                        : std::ranges::find(functions, kind, &Function::kind)->value(values[i], 0);
      EXPECT_LE(std::abs(got[i] - expected), 16 * epsilon * std::abs(expected)) << kind << " of " << values[i];
    }
  }
}

TEST_P(ExpressionValues, BadTermsAreRefusedBeforeAnythingIsWritten) {
  const gabbro_vector_view x = upload({1, 2, 3});
  const auto refuses = [&](const Terms& terms, const char* words) {
    return refused(Status::invalid_argument, {"evaluate", words}, [&] { evaluate(terms, x); });
  };
  const gabbro_term add = term(GABBRO_TERM_ADD);
  gabbro_term unsized = term(x);
  unsized.size = 0;
  gabbro_term integers = term(x);
  integers.vector.type = GABBRO_INT32;
  gabbro_term wide = term(GABBRO_TERM_DENSE_PRODUCT);
  wide.dense = {type, x.data, 1, 2, 1, 1};
  EXPECT_TRUE(refuses({}, "at least one term"));
  EXPECT_TRUE(refuses({unsized}, "sizeof"));
  EXPECT_TRUE(refuses({term(x), unsized}, "terms[1].size"));
  EXPECT_TRUE(refuses({term(x), add}, "+ lacks an operand"));
  EXPECT_TRUE(refuses({term(x), term(x)}, "leave 2 values"));
  EXPECT_TRUE(refuses({term(x), term(1000)}, "1000 is no gabbro_term_kind"));
  EXPECT_TRUE(refuses({term(x), term(part(x, 0, 2)), add}, "3 and 2 elements"));
  EXPECT_TRUE(refuses({term(part(x, 0, 2))}, "2 elements, but the result has 3"));
  EXPECT_TRUE(refuses({integers}, "int32"));
  EXPECT_TRUE(refuses({term(x), wide}, "1 x 2 cannot multiply a vector of 3"));
  EXPECT_TRUE(refuses({scalar_at(x), wide}, "not a scalar"));
  EXPECT_TRUE(refuses({term(x), term(GABBRO_TERM_SPARSE_PRODUCT)}, "null"));
  if (complex) {
    EXPECT_TRUE(refuses({term(x), term(GABBRO_TERM_FLOOR)}, "floor takes only real"));
    EXPECT_TRUE(refused(Status::invalid_argument, {"the result is real"},
                        [&] { evaluate({term(x)}, upload({0, 0, 0}, real_type)); }));
  }
  EXPECT_EQ(download(x), (Numbers{1, 2, 3}));
}

TEST_P(ExpressionValues, TermsOfALaterReleaseAreReadWhileTheirNewMembersAreZero) {
  struct Grown {
    gabbro_term known;
    Index added = 0;
  };
  const gabbro_vector_view x = upload({1, 2});
  std::array terms{Grown{term(x)}, Grown{term(GABBRO_TERM_NEGATE)}};
  for (Grown& grown : terms) grown.known.size = sizeof(Grown);
  EXPECT_EQ(gabbro_evaluate(queue.handle(), &terms[0].known, 2, x), GABBRO_OK);
  terms[1].added = 1;
  EXPECT_EQ(gabbro_evaluate(queue.handle(), &terms[0].known, 2, x), GABBRO_INVALID_ARGUMENT);
  EXPECT_EQ(download(x), (Numbers{-1, -2}));
}

}  // namespace
}  // namespace gabbro::test
