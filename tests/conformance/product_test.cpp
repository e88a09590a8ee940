// Sparse products in every storage, against sums in long double.
#include <cmath>

#include "support/constants.hpp"
#include "support/strided.hpp"
#include "support/triplets.hpp"

namespace gabbro::test {
namespace {

template <class T>
using Product = OnDevice<T>;
TYPED_TEST_SUITE(Product, Scalars, ScalarNames);

using ProductPlan = OnDevice<float>;

std::vector<SparseOptions> every_storage() {
  return {{.storage = Storage::automatic},        {.storage = Storage::csr},
          {.storage = Storage::sliced},           {.storage = Storage::sliced_deltas},
          {.storage = Storage::sliced_diagonals}, {.wide_indices = true}};
}

std::string describe(const Triplets& pattern, const SparseOptions& options) {
  return pattern.name + ", storage " + std::to_string(static_cast<int>(options.storage)) +
         (options.wide_indices ? ", wide" : "");
}

// It and its transpose fit every storage.
Triplets band() { return diagonals("band", 333, 301, {-40, -3, -1, 0, 1, 2, 17}); }

Triplets long_rows() {
  Triplets a{"long rows between empty ones", 7, 6007};
  for (const Index row : {1, 2, 5}) {
    for (Index col = row; col < a.cols; col += row == 2 ? 2 : 1) a.add(row, col);
  }
  return a;
}

struct Reference {
  std::vector<Exact> sums;
  std::vector<long double> magnitudes;
  std::vector<Index> lengths;
};

template <class T>
Reference reference(const Triplets& a, const std::vector<T>& values, Op op, const std::vector<T>& x) {
  const std::size_t size = op == Op::none ? a.rows : a.cols;
  Reference result{std::vector<Exact>(size), std::vector<long double>(size), std::vector<Index>(size)};
  for (Index k = 0; k < a.size(); ++k) {
    const Index to = op == Op::none ? a.row_indices[k] : a.col_indices[k];
    const Index from = op == Op::none ? a.col_indices[k] : a.row_indices[k];
    const Exact term = (op == Op::adjoint ? std::conj(exact(values[k])) : exact(values[k])) * exact(x[from]);
    result.sums[to] += term;
    result.magnitudes[to] += std::abs(term.real()) + std::abs(term.imag());
    ++result.lengths[to];
  }
  return result;
}

template <class T>
struct Call {
  Op op = Op::none;
  T alpha = 1;
  T beta = 0;  // If it is 0, y starts as NaN.
  bool factors_on_device = false;
  Index x_stride = 1;
  Index y_stride = 1;
};

// Random rounding errors grow as the root of a row's length. That bound is tight enough to show one lost term.
template <class T>
void check_product(std::mt19937_64& rng, const SparseMatrix<T>& a, const Triplets& pattern,
                   const std::vector<T>& values, const Call<T>& call) {
  const Queue& queue = a.queue();
  const auto x = random_vector<T>(rng, call.op == Op::none ? pattern.cols : pattern.rows);
  const Reference expected = reference(pattern, values, call.op, x);
  const auto before = random_vector<T>(rng, std::ssize(expected.sums));
  Strided<T> device_x(queue, x, call.x_stride);
  Strided<T> y(queue, call.beta == T(0) ? std::vector<T>(before.size(), number<T>(not_a_number)) : before,
               call.y_stride);
  if (call.factors_on_device) {
    multiply(queue, call.op, Scalar<T>(queue, call.alpha), a, device_x.view(), Scalar<T>(queue, call.beta), y.view());
  } else {
    multiply(queue, call.op, call.alpha, a, device_x.view(), call.beta, y.view());
  }
  const std::vector<T> after = y.values();
  for (std::size_t i = 0; i < after.size(); ++i) {
    const Exact kept = exact(call.beta) * exact(before[i]);
    const long double scale = std::abs(exact(call.alpha)) * expected.magnitudes[i] + std::abs(kept);
    ASSERT_LE(std::abs(exact(after[i]) - (exact(call.alpha) * expected.sums[i] + kept)),
              (4 + std::sqrt(expected.lengths[i])) * eps<T> * scale)
        << "element " << i << ", op " << static_cast<int>(call.op);
  }
}

TYPED_TEST(Product, MatchesTheReferenceOnEveryPattern) {
  using T = TypeParam;
  auto& rng = this->rng;
  const std::vector<Triplets> patterns{{"0 x 0", 0, 0},
                                       {"0 x 5", 0, 5},
                                       {"no entries", 70, 3},
                                       {"1 x 1", 1, 1, {0}, {0}},
                                       stencil(emulated() ? 9 : 19),
                                       canonical(scattered(rng, 65, 1001, 3000)),
                                       canonical(scattered(rng, 5003, 31, 90)),
                                       one_heavy_row(emulated() ? 2500 : 12'001),
                                       long_rows()};
  for (const Triplets& pattern : patterns) {
    const auto values = random_vector<T>(rng, pattern.size());
    for (const SparseOptions& options : every_storage()) {
      SCOPED_TRACE(describe(pattern, options));
      const auto a = pattern.assemble(this->queue, values, options);
      check_product<T>(rng, a, pattern, values, {});
      check_product<T>(rng, a, pattern, values, {Op::none, number<T>(-2, 1), number<T>(0.5, 3)});
      check_product<T>(rng, a, pattern, values, {Op::adjoint, number<T>(3, -1), number<T>(-1, 2)});
    }
  }
}

// A graph's columns, and its rows: of one entry, of a few, and longer than a warp's share. With `gaps`, some are empty.
Triplets graph(std::mt19937_64& rng, Index entries, bool gaps) {
  Triplets a{"graph", 0, 300'000};
  std::uniform_real_distribution<double> unit;
  while (a.size() < entries) {
    const Index row = a.rows;
    a.rows += gaps && row % 5 == 0 ? 3 : 1;
    const Index usual_length = row % 1000 < 200 ? 1 : 1 + random_below(rng, 12);
    const Index length = row % 4000 == 303 ? 9000 : usual_length;
    const Index widest_step = a.cols / length - 1;
    Index col = -1;
    for (Index k = 0; k < length; ++k) {
      const double u = unit(rng);
      col += 1 + static_cast<Index>(std::pow(u, 20) * static_cast<double>(widest_step));
      a.add(row, a.cols - 1 - col);
    }
  }
  return a;
}

TYPED_TEST(Product, MatchesTheReferenceOnAGraphWithHubs) {
  using T = TypeParam;
  const bool on_cuda = this->queue.device().backend == Backend::cuda;
  for (const bool gaps : {false, true}) {
    const Triplets pattern =
        graph(this->rng, on_cuda && this->queue.device().compute_units > 4 ? 3'000'000 : 70'000, gaps);
    auto values = random_vector<T>(this->rng, pattern.size());
    auto a = pattern.assemble(this->queue, values);
    const Index before = this->queue.counters().tuned_launches;
    const Index bytes = a.plan().bytes;
    check_product<T>(this->rng, a, pattern, values, {});
    if (on_cuda && this->queue.counters().tuned_launches > before + 2) {
      EXPECT_GE(bytes, 4 * pattern.size()) << "the plan looked for hubs, and found none";
    }
    std::ranges::reverse(values);
    a.update(values);
    check_product<T>(this->rng, a, pattern, values, {Op::none, number<T>(-2, 1), number<T>(0.5, 3), true});
  }
}

TYPED_TEST(Product, TakesEveryOpFactorAndStride) {
  using T = TypeParam;
  const Triplets pattern = band();
  const auto values = random_vector<T>(this->rng, pattern.size());
  const T alpha = number<T>(1.5, -2);
  const T beta = number<T>(-0.25, 1);
  for (const SparseOptions& options : every_storage()) {
    SCOPED_TRACE(describe(pattern, options));
    const auto a = pattern.assemble(this->queue, values, options);
    for (const Op op : {Op::none, Op::transpose, Op::adjoint}) {
      if (options.storage != Storage::automatic) {
        EXPECT_EQ(a.plan(op).storage, options.storage);
      }
      for (const Call<T>& call : {Call<T>{op, alpha, beta, true},
                                  {op, alpha, T(0), true, 1, -2},
                                  {op, T(1), T(1), false, -3, 1},
                                  {op, T(0), beta, false, 2, 3}}) {
        check_product(this->rng, a, pattern, values, call);
      }
    }
  }
}

TYPED_TEST(Product, SpreadsNonFiniteInputOnlyToRowsThatReferToIt) {
  using T = TypeParam;
  for (const Triplets& pattern : {band(), stencil(7), one_heavy_row(2500)}) {
    auto values = random_vector<T>(this->rng, pattern.size());
    values[0] = 0;  // A stored zero refers to x too.
    auto x = random_vector<T>(this->rng, pattern.cols);
    x.front() = x[100] = number<T>(not_a_number);
    x.back() = x[47] = number<T>(std::numeric_limits<double>::infinity());
    const auto finite = [](auto value) { return std::isfinite(std::real(value)) && std::isfinite(std::imag(value)); };
    const Reference expected = reference(pattern, values, Op::none, x);
    for (const SparseOptions& options : every_storage()) {
      Vector<T> y(this->queue, pattern.rows);
      multiply(pattern.assemble(this->queue, values, options), Vector<T>(this->queue, x).view(), y);
      const std::vector<T> result = y.to_host();
      for (Index row = 0; row < pattern.rows; ++row) {
        ASSERT_EQ(finite(result[row]), finite(expected.sums[row])) << describe(pattern, options) << ", row " << row;
      }
    }
  }
}

TYPED_TEST(Product, ToHostSeesAnUpdateOnAnotherQueue) {
  using T = TypeParam;
  const Triplets pattern = band();
  auto a = pattern.assemble(this->queue, std::vector<T>(pattern.size()));
  const Queue other = caching_queue();
  const Vector<T> values(other, pattern.size(), T(3));
  a.update(other, values);
  const std::vector<T> seen = a.to_host().values;
  EXPECT_EQ(seen, pattern.assemble(this->queue, values.to_host()).to_host().values);
}

TYPED_TEST(Product, FollowsUpdatesWithoutAllocatingOrWaiting) {
  using T = TypeParam;
  Triplets pattern = band();
  for (const Index row : {300, 0, 7}) pattern.add(row, row);
  for (const SparseOptions& options : every_storage()) {
    SCOPED_TRACE(describe(pattern, options));
    const Queue own = caching_queue();
    auto a = pattern.assemble(own, random_vector<T>(this->rng, pattern.size()), options);
    Vector<T> of_cols(own, pattern.cols);
    Vector<T> of_rows(own, 2 * pattern.rows);
    const auto step = [&](const Vector<T>& values) {
      a.update(values);
      multiply(a, of_cols, of_rows.view().slice(0, pattern.rows, 2));
      multiply(a, of_rows.view().slice(0, pattern.rows), of_cols, Op::adjoint);
    };
    step(Vector<T>(own, pattern.size(), T(9)));

    // Whole numbers, so that duplicates add up exactly.
    std::vector<T> values(pattern.size());
    for (T& value : values) value = number<T>(1 + this->rng() % 9, 1 + this->rng() % 9);
    const Vector<T> device_values(own, values);
    const Index allocations = own.pool_usage().driver_allocations;
    const Index waits = own.counters().waits;
    step(device_values);
    EXPECT_EQ(own.pool_usage().driver_allocations, allocations);
    EXPECT_EQ(own.counters().waits, waits);
    for (const Op op : {Op::none, Op::transpose}) check_product<T>(this->rng, a, pattern, values, {op});

    std::ranges::reverse(values);
    a.update(values);
    for (const Op op : {Op::none, Op::adjoint}) check_product<T>(this->rng, a, pattern, values, {op});
  }
}

TYPED_TEST(Product, GivesTheSameBitsTwice) {
  using T = TypeParam;
  for (const Triplets& pattern : {stencil(emulated() ? 8 : 20), long_rows()}) {
    const auto values = random_vector<T>(this->rng, pattern.size());
    const Vector<T> x(this->queue, random_vector<T>(this->rng, pattern.cols));
    const auto there_and_back = [&] {
      const auto a = pattern.assemble(this->queue, values);
      Vector<T> y(this->queue, pattern.rows);
      Vector<T> z(this->queue, pattern.cols);
      multiply(a, x, y);
      multiply(a, y, z, Op::adjoint);
      return z.to_host();
    };
    EXPECT_TRUE(identical(there_and_back(), there_and_back())) << pattern.name;
  }
}

// Each pair of entries gives (m + 1)(m - 1) - m m = -1, and in the working precision nothing but rounding.
TYPED_TEST(Product, ResidualSurvivesCancellation) {
  using T = TypeParam;
  const double m = std::ldexp(1.0, std::numeric_limits<Real<T>>::digits / 2 + 2);
  const T unit = is_complex<T> ? number<T>(0, 1) : T(1);
  for (const Index most_pairs : {3, 2501}) {
    Triplets pattern{"pairs", 70, 2 * most_pairs};
    std::vector<T> values;
    std::vector<T> expected;
    for (Index row = 0; row < pattern.rows; ++row) {
      const Index pairs = row % 32 == 5 ? most_pairs : row % 4;
      for (Index col = 0; col < 2 * pairs; ++col) {
        pattern.add(row, col);
        values.push_back(unit * number<T>(col % 2 == 0 ? m + 1 : -m));
      }
      expected.push_back(T(0.5) + unit * unit * number<T>(static_cast<double>(pairs)));
    }
    std::vector<T> x(pattern.cols);
    for (Index col = 0; col < pattern.cols; ++col) x[col] = unit * number<T>(col % 2 == 0 ? m - 1 : m);
    Strided<T> device_x(this->queue, x, -2);
    const Vector<T> b(this->queue, pattern.rows, T(0.5));
    for (const SparseOptions& options : every_storage()) {
      const auto a = pattern.assemble(this->queue, values, options);
      EXPECT_EQ(residual(a, device_x.view(), b).to_host(), expected) << describe(pattern, options);
    }
  }
}

TEST_F(ProductPlan, SuitsThePattern) {
  const auto chosen = [&](const Triplets& pattern) {
    return pattern.assemble(queue, std::vector<float>(pattern.size(), 1)).plan().storage;
  };
  EXPECT_EQ(chosen(stencil(emulated() ? 20 : 50)), Storage::sliced_diagonals);

  Triplets power_law{"power law", 3000, 3000};
  for (Index rank = 1; rank <= power_law.rows; ++rank) {
    const Index row = rank * 1237 % power_law.rows;
    for (Index k = 0; k < power_law.cols / rank; ++k) power_law.add(row, random_below(rng, power_law.cols));
  }
  EXPECT_EQ(chosen(power_law), Storage::csr);
}

TEST_F(ProductPlan, GrantsDeltasOnlyWhereTheyFit) {
  for (const Index distance : {32'767, 32'768, -32'767, -32'768}) {
    const Triplets pattern{"far", 32'800, 32'800, {distance < 0 ? -distance : 0}, {distance < 0 ? 0 : distance}};
    const std::vector<float> values{2};
    const auto a = pattern.assemble(queue, values, {.storage = Storage::sliced_deltas});
    EXPECT_EQ(a.plan().storage == Storage::sliced_deltas, std::abs(distance) < 32'768) << distance;
    check_product<float>(rng, a, pattern, values, {});
  }
}

// There y and its packed copy are parts of one block of the driver's.
TEST_F(ProductPlan, WritesAStridedResultInAReservedPool) {
  const Queue own = fresh_queue();
  own.reserve_pool(Index{1} << 22);
  const Triplets pattern = band();
  const auto values = random_vector<float>(rng, pattern.size());
  check_product<float>(rng, pattern.assemble(own, values), pattern, values, {.x_stride = 2, .y_stride = 2});
}

TEST_F(ProductPlan, RefusesWrongSizesAndOverlap) {
  const auto a = Triplets{"2 x 3", 2, 3, {0, 1}, {2, 0}}.assemble(queue, std::vector<float>{10, 20});
  Vector<float> all(queue, {1, 2, 3, 4, 5, 6});
  const auto part = [&](Index first, Index count, Index step = 1) { return all.view().slice(first, count, step); };
  constexpr Status invalid = Status::invalid_argument;
  EXPECT_TRUE(refused(invalid, {"multiply", "x has 2", "3"}, [&] { multiply(a, part(0, 2), part(4, 2)); }));
  EXPECT_TRUE(refused(invalid, {"y has 3", "2"}, [&] { multiply(a, part(0, 3), part(3, 3)); }));
  EXPECT_TRUE(refused(invalid, {"x has 3", "2"}, [&] { multiply(a, part(0, 3), part(4, 2), Op::transpose); }));
  EXPECT_TRUE(refused(invalid, {"overlap"}, [&] { multiply(a, part(0, 3), part(2, 2)); }));
  EXPECT_TRUE(refused(invalid, {"within y"},
                      [&] { multiply(queue, Op::none, all.view().at(5), a, part(0, 3), 0, part(4, 2)); }));
  EXPECT_TRUE(
      refused(invalid, {"residual", "b has 3"}, [&] { static_cast<void>(residual(a, part(0, 3), part(3, 3))); }));

  // Views that interleave do not overlap.
  multiply(a, part(0, 3, 2), part(1, 2, 2));
  EXPECT_EQ(all.to_host(), (std::vector<float>{1, 50, 3, 20, 5, 6}));
}

}  // namespace
}  // namespace gabbro::test
