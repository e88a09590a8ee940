// What the in-place LU, Cholesky, LDL^T and band routines compute.
#include <numeric>

#include "support/constants.hpp"
#include "support/factorizations.hpp"

namespace gabbro::test {
namespace {

constexpr std::array both_orders{MatrixStorage::by_columns, MatrixStorage::by_rows};

// By elimination on the host.
std::pair<Wide, double> reference_determinant(Dense a) {
  Wide sign = 1;
  double logarithm = 0;
  for (Index k = 0; k < a.cols; ++k) {
    Index best = k;
    for (Index i = k; i < a.rows; ++i) best = std::abs(a(i, k)) > std::abs(a(best, k)) ? i : best;
    for (Index j = k; j < a.cols; ++j) std::swap(a(k, j), a(best, j));
    sign *= a(k, k) / std::abs(a(k, k)) * (best == k ? 1.0 : -1.0);
    logarithm += std::log(std::abs(a(k, k)));
    for (Index i = k + 1; i < a.rows; ++i) {
      const Wide factor = a(i, k) / a(k, k);
      for (Index j = k + 1; j < a.cols; ++j) a(i, j) -= factor * a(k, j);
    }
  }
  return {sign, logarithm};
}

class DenseFactors : public OnFactorizers {
 protected:
  // Storages and ops take turns, and each type starts at another.
  MatrixStorage next_storage() { return nth_storage(storages_taken_++); }
  Op next_op() { return all_ops[ops_taken_++ % 3]; }

  void check_random(const Factorizer& how, Index rows, Index cols, MatrixStorage storage) {
    check(how, random_for(how, rows, cols), storage);
  }

  void check(const Factorizer& how, const Dense& given, MatrixStorage storage) {
    SCOPED_TRACE(testing::Message() << how << ", " << given.rows << " x " << given.cols << ", " << storage);
    const Factored f = factored(how, given, storage);
    EXPECT_EQ(f.info(), 0);
    expect_factors_of(given, f);
    if (given.rows == given.cols) expect_solves(given, f, next_op(), 1);
  }

  Dense conditioned(const Factorizer& how, Index n, double condition) {
    if (how.family == Family::cholesky) return definite(n, condition);
    return how.is_ldlt() ? indefinite(n, condition, how.mirror()) : with_condition(n, n, condition);
  }

  void expect_determinant(const Dense& given, const Factored& f) {
    const auto [sign, logarithm] = sign_and_logarithm(f);
    const auto [right_sign, right_logarithm] = reference_determinant(given);
    const double tolerance = most_ratio * static_cast<double>(given.rows) * kind.eps;
    EXPECT_LT(std::abs(sign - right_sign), tolerance);
    EXPECT_NEAR(logarithm, right_logarithm, tolerance + most_ratio * kind.eps * std::abs(right_logarithm));
  }

  [[nodiscard]] static std::array<Index, 3> inertia_of(const Factored& f) {
    std::array<Index, 3> counts{-1, -1, -1};
    detail::check(gabbro_hetrf_inertia(f.queue.handle(), f.triangle(), f.view, f.e.c_vector(),
                                       VectorView<Index>(counts).c_view()));
    return counts;
  }

  [[nodiscard]] bool on_cpu() const { return queue.device().backend == Backend::cpu; }

  // Of the real types and of the complex ones, one gets 0 and one gets 1.
  [[nodiscard]] std::size_t own_order() const { return (kind.eps == eps<float>) == kind.complex ? 1 : 0; }

 private:
  Index storages_taken_ = kind.type;
  Index ops_taken_ = kind.type;
};

GABBRO_FOR_EACH_KIND(DenseFactors);

TEST_P(DenseFactors, SmallOrders) {
  for (const Factorizer& how : factorizers()) {
    for (const Index n : {1, 2, 3, 8}) check_random(how, n, n, next_storage());
  }
}

TEST_P(DenseFactors, EveryStorageAndOp) {
  constexpr Index n = 70;
  for (const Factorizer& how : factorizers()) {
    const Dense given = random_for(how, n, n);
    for (int round = 0; round < size_for_device(1, on_cpu() ? 6 : 2, 6); ++round) {
      const MatrixStorage storage = next_storage();
      SCOPED_TRACE(testing::Message() << how << ", " << storage);
      const Factored f = factored(how, given, storage);
      EXPECT_EQ(f.info(), 0);
      expect_factors_of(given, f);
      const Matrices before = f.contents();
      for (const Op op : all_ops) expect_solves(given, f, op, round % 2 == 0 ? 3 : 19, next_storage());
      expect_inverts(given, f, next_storage());
      EXPECT_TRUE(identical(f.contents(), before));
    }
  }
}

TEST_P(DenseFactors, HardMatrices) {
  const Index n = size_for_device(12, 70, 300);
  std::vector<Factorizer> all = factorizers();
  all.push_back(band_of(n - 1, n - 1));
  for (const Factorizer& how : all) {
    if (how.family == Family::band && how.lower != n - 1) continue;
    const Dense easy = conditioned(how, n, 2);
    const double fall = 1 / std::sqrt(kind.eps);
    std::vector<double> low_rank = spectrum(n / 2, 10);
    low_rank.resize(n);
    struct Hard {
      const char* name;
      Dense given;
      bool may_fail = false;
    };
    const Dense steep = rounded(kind, graded(easy, fall, how.has_triangle() ? fall : 1 / fall));
    const std::vector<Hard> cases{
        {"condition sqrt(1 / eps)", conditioned(how, n, fall)},
        {"condition 1 / eps", conditioned(how, n, 1 / kind.eps), true},
        {"graded", how.has_triangle() ? mirrored(steep, Triangle::lower, how.mirror()) : steep},
        {"half rank", how.has_triangle() ? with_eigenvalues(low_rank, how.mirror()) : with_rank(n, n, n / 2), true},
        {"near overflow", near_overflow(kind, easy)},
        {"near underflow", near_underflow(kind, easy)}};
    for (const auto& [name, given, may_fail] : cases) {
      SCOPED_TRACE(testing::Message() << how << ", " << name);
      const Factored f = factored(how, given, next_storage());
      const Index info = f.info();
      EXPECT_TRUE(may_fail || info == 0) << info;
      if (info > 0 && how.family == Family::cholesky) {
        EXPECT_GT(info, n / 2);
        continue;
      }
      expect_factors_of(given, f);
      if (info > 0) continue;
      expect_solves(given, f, next_op(), 2);
      expect_inverts(given, f);
    }
  }
}

TEST_P(DenseFactors, RectangularAndTall) {
  using Shape = std::pair<Index, Index>;
  for (const auto& [rows, cols] : {Shape{1, 9}, {9, 1}, {37, 75}, {75, 37}, {150, 150}, {700, 40}}) {
    check_random({Family::lu}, rows, cols, next_storage());
    if (!emulated() && rows >= 150) check_random({Family::lu}, rows, cols, next_storage());
  }
  if (!emulated()) check_random({Family::lu}, 20'000, 19, next_storage());
  check_random({Family::cholesky, both_triangles[kind.type % 2]}, 150, 150, next_storage());
}

TEST_P(DenseFactors, Bands) {
  struct Band {
    Index rows, cols, lower, upper;
  };
  for (const Band band : {Band{9, 9, 0, 0},
                          {20, 20, 0, 4},
                          {20, 20, 4, 0},
                          {6, 6, 9, 11},
                          {30, 45, 3, 2},
                          {45, 30, 3, 2},
                          {1100, 1100, 1, 1},
                          {400, 400, 9, 11},
                          {140, 140, 1, 120},
                          {90, 150, 40, 50},
                          {150, 90, 50, 40},
                          {200, 200, 67, 30}}) {
    check_random(band_of(band.lower, band.upper), band.rows, band.cols, next_storage());
  }
}

TEST_P(DenseFactors, PackBandCopiesOnlyTheBand) {
  for (const Index rows : {5, 12}) {
    for (const Factorizer& how : {band_of(2, 3), band_of(0, 0), band_of(14, 20)}) {
      const Dense full = random_matrix(rows, 9);
      const Factored right(queue, kind, how, full);
      const Factored packed(queue, kind, how, Dense(rows, 9), next_storage());
      detail::check(gabbro_pack_band(queue.handle(), place(full, next_storage()).c_view(), packed.band()));
      EXPECT_TRUE(identical(packed.a.download(), right.a.download())) << how;
    }
  }
}

// A zero diagonal needs a pair at every step, so after a lone first element one straddles each panel's end.
TEST_P(DenseFactors, PairsCrossPanels) {
  const Index n = emulated() ? 69 : 141;
  for (const Factorizer& how : factorizers()) {
    if (!how.is_ldlt()) continue;
    Dense given = std::ldexp(1.0, -12) * random_for(how, n, n);
    std::vector<Index> order(n - 1);
    std::iota(order.begin(), order.end(), how.triangle == Triangle::lower ? 1 : 0);
    for (Index k = n - 2; k > 0; --k) std::swap(order[k], order[rng() % (k + 1)]);
    for (Index k = 0; k < n - 1; k += 2) given(order[k], order[k + 1]) = given(order[k + 1], order[k]) = 1;
    const Index lone = how.triangle == Triangle::lower ? 0 : n - 1;
    given(lone, lone) = 1;

    SCOPED_TRACE(how);
    const Factored f = factored(how, given, next_storage());
    EXPECT_EQ(f.info(), 0);
    EXPECT_EQ(std::ranges::count_if(f.pivot_list(), [](Index pivot) { return pivot < 0; }), n - 1);
    expect_factors_of(given, f);
    expect_solves(given, f, next_op(), 2);
    expect_determinant(given, f);
    if (how.family == Family::hermitian) {
      EXPECT_EQ(inertia_of(f), (std::array<Index, 3>{n / 2 + 1, n / 2, 0}));
    }
  }
}

// The emulated card has few units, so its blocks are narrow: LU's interchanges are confined to 128 columns at a time.
TEST_P(DenseFactors, SeveralBlocksOfInterchanges) {
  if (kind.type == GABBRO_FLOAT) check_random({Family::lu}, 263, 259, MatrixStorage::by_columns);
  if (kind.type == GABBRO_DOUBLE) check_random({Family::lu}, 131, 150, MatrixStorage::padded);
  if (kind.type == GABBRO_COMPLEX_FLOAT) check_random({Family::lu}, 131, 131, MatrixStorage::by_rows);
  if (kind.type == GABBRO_COMPLEX_DOUBLE) check_random({Family::lu}, 130, 140, MatrixStorage::padded_rows);
}

TEST_P(DenseFactors, LargeOrders) {
  if (emulated()) GTEST_SKIP() << "it would take too long";
  std::vector<Index> orders{on_cpu() ? 513 : 257};
  if (on_real_gpu()) orders = {33, 257, 385, 513, 1000};
  for (const Index n : orders) {
    for (const Family family : {Family::lu, Family::cholesky}) {
      const Dense given = random_for({family}, n, n);
      for (const MatrixStorage storage : both_orders) {
        check({family}, given, storage);
        if (family == Family::cholesky) check({family, Triangle::upper}, given, storage);
      }
    }
  }
  for (const MatrixStorage storage : both_orders) {
    check_random({Family::lu}, on_real_gpu() ? 40'000 : 1500, 70, storage);
    check_random({Family::lu}, 70, on_real_gpu() ? 3000 : 700, storage);
  }
}

// The host's share takes seconds, so the types deal the storages and the largest cases among them.
TEST_P(DenseFactors, LargestLu) {
  if (!on_real_gpu()) GTEST_SKIP() << "it needs a real GPU";
  const Index n = kind.complex ? 5001 : 4101;
  check_random({Family::lu}, 2049, 2049, both_orders[1 - own_order()]);
  check_random({Family::lu}, n, n, both_orders[own_order()]);
}

TEST_P(DenseFactors, LargestCholesky) {
  if (!on_real_gpu()) GTEST_SKIP() << "it needs a real GPU";
  Index n = 2049;
  if (kind.type == GABBRO_COMPLEX_FLOAT) n = 4101;
  if (kind.type == GABBRO_DOUBLE) n = 6201;
  check_random({Family::cholesky}, n, n, both_orders[own_order()]);
}

// Two blocks of interchanges, in columns that are longer than shared memory.
TEST_P(DenseFactors, LongestInterchanges) {
  if (!on_real_gpu() || kind.type != GABBRO_COMPLEX_DOUBLE) GTEST_SKIP() << "it needs a real GPU and the widest type";
  check_random({Family::lu}, 17'000, 2060, MatrixStorage::by_columns);
}

TEST_P(DenseFactors, LargeInversesAndSolves) {
  if (emulated()) GTEST_SKIP() << "it would take too long";
  const Index n = size_for_device(0, on_cpu() ? 290 : 150, kind.type == GABBRO_DOUBLE ? 1301 : 601);
  std::vector<Factorizer> all = factorizers();
  all.push_back(band_of(260, 20));
  for (const Factorizer& how : all) {
    SCOPED_TRACE(how);
    const Dense given = random_for(how, n, n);
    const Factored f = factored(how, given, on_real_gpu() ? next_storage() : MatrixStorage::padded);
    EXPECT_EQ(f.info(), 0);
    expect_factors_of(given, f);
    expect_solves(given, f, next_op(), on_real_gpu() ? 35 : 5, next_storage());
    expect_inverts(given, f, both_orders[kind.type % 2]);
  }
}

TEST_P(DenseFactors, OrderThreeWithManySides) {
  for (const Factorizer& how : factorizers()) {
    SCOPED_TRACE(how);
    const Dense given = random_for(how, 3, 3);
    expect_solves(given, factored(how, given), next_op(), emulated() ? 300 : 4096, next_storage());
  }
}

// Elements of 1 and -1 in random rows, also far enough apart for different groups.
TEST_P(DenseFactors, TheFirstRowWinsATie) {
  constexpr Index rows = 700;
  for (const Factorizer& how : {Factorizer{Family::lu}, band_of(rows - 1, 2)}) {
    Dense given(rows, 3);
    const std::vector<Index> first{5, 300, 650};
    for (Index j = 0; j < 3; ++j) {
      given(first[j], j) = -1;
      for (Index i = first[j] + 1 + j; i < rows; i += 7) given(i, j) = kind.complex ? Wide(0.5, -0.5) : 1;
    }
    given(first[1], 0) = given(first[2], 0) = given(first[2], 1) = 0;
    EXPECT_EQ(factored(how, given, next_storage()).pivot_list(), (std::vector<Index>{6, 301, 651})) << how;
  }
  Dense ones(4, 4, 1);
  for (Index k = 1; k < 4; ++k) ones(k, k) = 2;
  for (const Factorizer& how : {Factorizer{Family::lu}, band_of(3, 3), {Family::hermitian}}) {
    EXPECT_EQ(factored(how, ones).pivot_list(), (std::vector<Index>{1, 2, 3, 4})) << how;
  }
}

TEST_P(DenseFactors, TheFirstZeroPivotIsNamed) {
  const Index n = on_real_gpu() ? 1100 : 75;
  for (const Factorizer& how : factorizers()) {
    if (how.family == Family::cholesky) continue;
    SCOPED_TRACE(how);
    // Dominant diagonal elements keep LDL^T from moving the zeros.
    Dense given = random_for(how.is_ldlt() ? Factorizer{Family::cholesky} : how, n, n);
    if (how.is_ldlt()) given = mirrored(given, Triangle::lower, how.mirror());
    for (const Index k : {n - 7, n - 3}) {
      for (Index i = 0; i < n; ++i) given(i, k) = 0;
      for (Index j = 0; j < (how.is_ldlt() ? n : 0); ++j) given(k, j) = 0;
    }
    const Factored f = factored(how, given, next_storage());
    EXPECT_EQ(f.info(), how.triangle == Triangle::lower ? n - 6 : n - 2);
    expect_factors_of(given, f);
    EXPECT_EQ(sign_and_logarithm(f), std::pair(Wide(0), -std::numeric_limits<double>::infinity()));
    if (how.family == Family::hermitian) {
      EXPECT_EQ(inertia_of(f), (std::array<Index, 3>{n - 2, 0, 2}));
    }
    const StoredMatrix b = place(Dense(n, 1, 1));
    f.solve(Op::none, b.c_view());
    EXPECT_FALSE(all_finite(b.download()));

    EXPECT_EQ(factored(how, Dense(2, 2, 1)).info(), how.triangle == Triangle::lower ? 2 : 1);
  }
}

// Several groups share these panels, and the flaw lies in the last one's rows.
TEST_P(DenseFactors, AZeroOrANanInATallPanel) {
  Dense given = random_matrix(450, 5);
  std::fill_n(&given(0, 2), given.rows, 0);
  const Factored singular = factored({Family::lu}, given, next_storage());
  EXPECT_EQ(singular.info(), 3);
  expect_factors_of(given, singular);

  given = random_matrix(450, 5);
  given(440, 1) = not_a_number;
  const Factored spoilt = factored({Family::lu}, given, next_storage());
  EXPECT_FALSE(all_finite(spoilt.factors()));
  for (const Index pivot : spoilt.pivot_list()) EXPECT_TRUE(pivot >= 1 && pivot <= given.rows) << pivot;
}

// The first are too tall for a card's registers, and the last for its shared memory.
TEST_P(DenseFactors, PanelsThatOverflowTheChip) {
  if (queue.device().backend != Backend::cuda) GTEST_SKIP() << "it is for the tuned CUDA kernels";
  const Index units = queue.device().compute_units;
  const Index rows = 400 * units + 1;
  check_random({Family::lu}, rows, on_real_gpu() ? 150 : 37, next_storage());

  // Ties between groups, a column of zeros, and a pivot whose inverse overflows.
  Dense given(rows, 4);
  for (Index i = 700; i < rows; i += 7) given(i, 0) = 1;
  given(rows - 1, 2) = -kind.least_normal / 64;
  given(rows - 2, 2) = kind.least_normal / 128;
  given(3, 3) = given(rows - 3, 3) = 2;
  const Factored f = factored({Family::lu}, given, next_storage());
  EXPECT_EQ(f.pivot_list(), (std::vector<Index>{701, 2, rows, 4}));
  EXPECT_EQ(f.info(), 2);
  EXPECT_EQ(f.factors()(rows - 2, 2), Wide(-0.5));
  given(rows - 9, 1) = not_a_number;
  EXPECT_EQ(factored({Family::lu}, given, next_storage()).pivot_list()[1], rows - 8);

  check_random({Family::lu}, 30'000 * units / kind.bytes, 9, next_storage());
}

TEST_P(DenseFactors, CholeskyNamesTheFirstMinorThatFails) {
  const Index n = on_real_gpu() ? 1100 : 75;
  for (const Triangle triangle : both_triangles) {
    const Factorizer how{Family::cholesky, triangle};
    for (const Index k : {Index{0}, n - 7}) {
      Dense given = random_for(how, n, n);
      given(k, k) = 0;
      given(n - 2, n - 2) = -1;
      const Factored f = factored(how, given, next_storage());
      EXPECT_EQ(f.info(), k + 1);
      const Dense factors = f.factors();
      EXPECT_LE(factors(k, k).real(), 0);
      const Dense minor_factor = factors.block(0, 0, k, k);
      EXPECT_LT(probe_ratio(given.block(0, 0, k, k), f.product(minor_factor)), most_ratio);
      EXPECT_FALSE(std::isfinite(sign_and_logarithm(f).second));
    }
  }
}

TEST_P(DenseFactors, NanReachesTheResult) {
  const Index n = size_for_device(36, 70, 700);
  for (const Factorizer& how : factorizers()) {
    for (const Index k : {Index{0}, n - 2}) {
      SCOPED_TRACE(testing::Message() << how << ", column " << k);
      Dense given = random_for(how, n, n);
      given(k + 1, k) = not_a_number;
      if (how.has_triangle()) given(k, k + 1) = not_a_number;
      const Factored f = factored(how, given, next_storage());
      EXPECT_FALSE(all_finite(f.factors()));
      if (how.family == Family::cholesky) {
        EXPECT_EQ(f.info(), k + 2);
      }
      EXPECT_TRUE(!how.is_ldlt() || f.info() > 0);
      for (const Index pivot : how.family == Family::cholesky ? std::vector<Index>() : f.pivot_list()) {
        EXPECT_TRUE(pivot != 0 && std::abs(pivot) <= n) << pivot;
      }
      const StoredMatrix b = place(Dense(n, 1, 1));
      f.solve(next_op(), b.c_view());
      EXPECT_FALSE(all_finite(b.download()));
    }
  }
}

// The inverse of such a pivot overflows. The multipliers are exact.
TEST_P(DenseFactors, SubnormalPivots) {
  const double tiny = kind.least_normal / 64;
  const StoredMatrix probe = place(Dense(1, 1, tiny));
  with_type(kind, [&]<class T>(T) { blas::scal(queue, 0.5, probe.view<T>().col(0)); });
  if (probe.download()(0, 0) == Wide(0)) GTEST_SKIP() << "the device flushes subnormal numbers to zero";

  for (const Factorizer& how : factorizers()) {
    SCOPED_TRACE(how);
    Dense given(2, 2, tiny / 2);
    given(0, 0) = given(1, 1) = tiny;
    const Factored f = factored(how, given);
    EXPECT_EQ(f.info(), 0);
    const Dense factors = f.factors();
    const double ratio = how.family == Family::cholesky ? std::sqrt(tiny) / 2 : 0.5;
    EXPECT_NEAR((how.triangle == Triangle::lower ? factors(1, 0) : factors(0, 1)).real(), ratio, 4 * kind.eps * ratio);
    const StoredMatrix b = place(Dense(2, 1, 1.5 * tiny));
    f.solve(Op::none, b.c_view());
    EXPECT_LT(norm1(b.download() - Dense(2, 1, 1)), 1000 * kind.eps);
  }
}

// Bunch and Kaufman's bound for the diagonal element underflows, and 0 must not pass it.
TEST_P(DenseFactors, AZeroIsNoPivotBesideTinyElements) {
  const double small = std::sqrt(kind.least_normal) * kind.eps;
  Dense given(3, 3);
  given(1, 0) = given(0, 1) = small;
  given(2, 1) = given(1, 2) = 1;
  given(2, 2) = 1;
  const Factored f = factored({Family::hermitian}, rounded(kind, given));
  EXPECT_EQ(f.info(), 0);
  EXPECT_EQ(inertia_of(f), (std::array<Index, 3>{2, 1, 0}));
}

TEST_P(DenseFactors, DeterminantsAndInertia) {
  const Index n = emulated() ? 11 : 41;
  for (const Factorizer& how : factorizers()) {
    const Dense easy = how.family == Family::band ? random_for(how, n, n) : conditioned(how, n, 10);
    for (const Dense& given : {easy, near_overflow(kind, easy), near_underflow(kind, easy)}) {
      SCOPED_TRACE(testing::Message() << how << ", norm " << norm1(given));
      const Factored f = factored(how, given, next_storage());
      expect_determinant(given, f);
      if (how.family == Family::hermitian) {
        EXPECT_EQ(inertia_of(f), (std::array<Index, 3>{n - (n + 1) / 3, (n + 1) / 3, 0}));
      }
    }
  }
}

// More elements than one group takes, whose product is far out of range.
TEST_P(DenseFactors, DeterminantOfALongDiagonal) {
  const Index n = emulated() ? 1001 : 70'001;
  Factored f(queue, kind, band_of(0, 0), Dense(1, 1));
  f.rows = n;
  f.a = place(Dense(1, n, -8));
  f.view = f.a.c_view();
  f.pivots = place_integers(Dense(n, 1));
  f.factor();
  const auto [sign, logarithm] = sign_and_logarithm(f);
  EXPECT_EQ(sign, Wide(-1));
  EXPECT_NEAR(logarithm / std::log(8.0) / static_cast<double>(n), 1, 4 * kind.eps);
}

}  // namespace
}  // namespace gabbro::test
