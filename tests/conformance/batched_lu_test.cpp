// Batched LU: its factors and pivots, and all that is solved with them.
#include "support/batched_cases.hpp"

namespace gabbro::test {
namespace {

using std::int32_t;

Index pivot_row(const Dense& pivots, Index k) { return static_cast<Index>(pivots(k, 0).real()) - 1; }

void swap_rows(Dense& a, Index first, Index second) {
  for (Index j = 0; j < a.cols; ++j) std::swap(a(first, j), a(second, j));
}

double abs_sum(Wide value) { return std::abs(value.real()) + std::abs(value.imag()); }

// The textbook's pivots, up to the first choice that rounding could change.
std::vector<Index> clear_pivots(Dense a, double margin) {
  std::vector<Index> rows;
  for (Index k = 0; k < std::min(a.rows, a.cols); ++k) {
    Index best = k;
    for (Index i = k; i < a.rows; ++i) best = abs_sum(a(i, k)) > abs_sum(a(best, k)) ? i : best;
    for (Index i = k; i < a.rows; ++i) {
      if (i != best && abs_sum(a(i, k)) >= (1 - margin) * abs_sum(a(best, k))) return rows;
    }
    rows.push_back(best);
    swap_rows(a, k, best);
    for (Index i = k + 1; i < a.rows; ++i) {
      const Wide multiplier = a(i, k) / a(k, k);
      for (Index j = k + 1; j < a.cols; ++j) a(i, j) -= multiplier * a(k, j);
    }
  }
  return rows;
}

struct Outcome {
  Matrices lu;
  Matrices pivots;
  Matrices x;
  Infos info;
};

enum class Way : unsigned char { two_calls, gesv, solve };
constexpr Way all_ways[] = {Way::two_calls, Way::gesv, Way::solve};

class BatchedLu : public OnSquareBatches {
 protected:
  void getrf(const StoredBatch& a, const StoredBatch& pivots, batched::Info info,
             Pivoting pivoting = Pivoting::partial) {
    with_type(kind, [&]<class T>(T) {
      batched::getrf(queue, a.view<T>(), pivots.view<int32_t>(), info, {.pivoting = pivoting});
    });
  }

  Outcome factor(const Matrices& given, BatchStorage storage = BatchStorage::packed,
                 Pivoting pivoting = Pivoting::partial) {
    const StoredBatch a = store(given, storage);
    const StoredBatch pivots = store_integers(room_for_pivots(given), storage);
    auto info = unset_info(std::ssize(given));
    getrf(a, pivots, info, pivoting);
    return {a.download(), pivots.download(), {}, info.to_host()};
  }

  Outcome solve(Way way, const Matrices& given, const Matrices& sides, BatchStorage storage = BatchStorage::packed,
                Op op = Op::none, Pivoting pivoting = Pivoting::partial) {
    const StoredBatch a = store(given, storage);
    const StoredBatch b = store(sides, storage);
    const StoredBatch pivots = store_integers(room_for_pivots(given), storage);
    auto info = unset_info(std::ssize(given));
    const batched::Options options{.pivoting = pivoting};
    batched::Vectors<int32_t> written;
    batched::Vectors<const int32_t> read;
    if (pivoting == Pivoting::partial) {
      written = pivots.view<int32_t>();
      read = pivots.view<const int32_t>();
    }
    with_type(kind, [&]<class T>(T) {
      if (way == Way::gesv) return batched::gesv(queue, a.view<T>(), written, b.view<T>(), info, options);
      if (way == Way::solve) return batched::solve(queue, a.view<T>(), b.view<T>(), info, options);
      batched::getrf(queue, a.view<T>(), written, info, options);
      info = unset_info(info.size());
      batched::getrs(queue, op, a.view<T>(), read, b.view<T>(), info, options);
    });
    return {a.download(), pivots.download(), b.download(), info.to_host()};
  }

  void expect_factors(Dense a, const Dense& lu, const Dense& pivots) const {
    const Index n = std::min(a.rows, a.cols);
    for (Index k = 0; k < n; ++k) {
      ASSERT_TRUE(pivot_row(pivots, k) >= k && pivot_row(pivots, k) < a.rows) << "pivot " << k;
      swap_rows(a, k, pivot_row(pivots, k));
    }
    const Dense l = triangle_of(lu.block(0, 0, a.rows, n), Triangle::lower, Diagonal::unit);
    const Dense u = triangle_of(lu.block(0, 0, n, a.cols), Triangle::upper);
    ASSERT_LT(test_ratio(kind, l * u - a, norm1(a), a.cols), most_ratio);
  }

  void expect_factored(const Matrices& given, const Outcome& out) const {
    EXPECT_EQ(out.info, Infos(given.size(), 0));
    for (std::size_t k = 0; k < given.size() && !HasFailure(); ++k) {
      SCOPED_TRACE("problem " + std::to_string(k));
      expect_factors(given[k], out.lu[k], out.pivots[k]);
      EXPECT_EQ(first_small_pivot(kind, out.lu[k]), -1);
      if (k > 1 || given[k].values.size() > 5000) continue;
      const std::vector<Index> rows = clear_pivots(given[k], 1e4 * kind.eps);
      for (Index i = 0; i < std::ssize(rows); ++i) ASSERT_EQ(pivot_row(out.pivots[k], i), rows[i]) << "pivot " << i;
    }
  }

  static std::vector<Index> sample_orders() { return {2, 7, 12, 32, 45, emulated() ? 66 : 131}; }
};

GABBRO_FOR_EACH_KIND(BatchedLu);

TEST_P(BatchedLu, FactorsSquareMatrices) {
  for (const Case& c : square_cases(queue)) {
    SCOPED_TRACE(c);
    const Matrices a = general_matrices(c);
    expect_factored(a, factor(a, c.storage));
  }
}

TEST_P(BatchedLu, FactorsRectangularMatrices) {
  const std::vector<std::pair<Index, Index>> shapes{{520, 20}, {1030, 20}, {20, 150}, {1, 9}, {9, 1},   {6, 4}, {3, 7},
                                                    {32, 5},   {5, 33},    {70, 41},  {0, 3}, {38, 67}, {3, 0}};
  const std::vector<BatchStorage> all = storages();
  std::size_t turn = 0;
  Matrices mixed;
  for (const auto& [rows, cols] : shapes) {
    SCOPED_TRACE(std::to_string(rows) + " x " + std::to_string(cols));
    const Matrices a = random_matrices(emulated() && rows > 100 ? 1 : 3, rows, cols);
    expect_factored(a, factor(a));
    if (rows < 100 || !emulated()) expect_factored(a, factor(a, all[++turn % all.size()]));
    if (rows < 100) mixed.push_back(a[0]);
  }
  expect_factored(mixed, factor(mixed, BatchStorage::variable));
  expect_factored(mixed, factor(mixed, BatchStorage::variable_row_major));
}

TEST_P(BatchedLu, TakesTheFirstOfEqualPivots) {
  for (const Index n : {4, 8, 31, 50, 300}) {
    Matrices a = random_matrices(2, n, std::min<Index>(n, 50));
    // The last has the largest modulus, but not the largest sum of parts.
    a[0](1, 0) = kind.complex ? Wide(2, -2) : Wide(-4);
    a[0](n - 2, 0) = 4;
    a[0](n - 1, 0) = 3.5;
    for (Index i = 0; i < n; ++i) a[1](i, 0) = i % 2 == 0 ? 1 : -1;
    const Outcome out = factor(a);
    expect_factored(a, out);
    EXPECT_EQ(pivot_row(out.pivots[0], 0), 1) << n;
    EXPECT_EQ(pivot_row(out.pivots[1], 0), 0) << n;
  }
}

TEST_P(BatchedLu, SolvesEachWay) {
  std::size_t turn = 0;
  for (const Case& c : square_cases(queue)) {
    SCOPED_TRACE(c);
    const Matrices a = general_matrices(c);
    const Matrices b = right_hand_sides(c);
    // The emulator takes one of the five variants for each case.
    for (std::size_t variant = 0; variant < 5 && !HasFailure(); ++variant) {
      if (emulated() && variant != turn % 5) continue;
      SCOPED_TRACE("variant " + std::to_string(variant));
      const Way way = variant < 3 ? Way::two_calls : all_ways[variant - 2];
      const Op op = variant < 3 ? all_ops[variant] : Op::none;
      const Outcome out = solve(way, a, b, c.storage, op);
      EXPECT_EQ(out.info, Infos(a.size(), 0));
      expect_solved(a, out.x, b, op);
      if (way == Way::gesv && c.orders[0] < 100) expect_factors(a[0], out.lu[0], out.pivots[0]);
      if (way == Way::solve) {
        EXPECT_TRUE(identical(out.lu, a));
      }
    }
    ++turn;
  }
}

TEST_P(BatchedLu, SolvesForManyRightHandSides) {
  const std::vector<std::pair<Index, Index>> shapes{{3, 4096}, {20, 2}, {20, 40}, {66, 2}, {66, 5}, {66, 40}};
  for (const auto& [n, sides] : shapes) {
    SCOPED_TRACE(std::to_string(sides) + " sides of order " + std::to_string(n));
    const Matrices a = random_matrices(2, n, n);
    const Matrices b = random_matrices(2, n, sides);
    for (const Way way : all_ways) {
      const Op op = way == Way::two_calls ? Op::adjoint : Op::none;
      expect_solved(a, solve(way, a, b, BatchStorage::packed, op).x, b, op);
    }
  }
}

TEST_P(BatchedLu, DoesWithoutPivotingOnRequest) {
  for (const Index n : sample_orders()) {
    SCOPED_TRACE(n);
    Matrices a = definite_matrices({{n, n}, BatchStorage::packed});
    // Partial pivoting would take this row first.
    for (Index j = 0; j < n; ++j) a[0](n - 1, j) *= 64;
    a[0](n - 1, 0) = kind.round(2.0 * a[0](0, 0));
    const Outcome out = factor(a, BatchStorage::padded, Pivoting::none);
    for (Index k = 0; k < n; ++k) ASSERT_EQ(pivot_row(out.pivots[0], k), k);
    expect_factors(a[0], out.lu[0], out.pivots[0]);

    const Matrices b = random_matrices(2, n, 2);
    a[1](0, 0) = 0;
    for (const Way way : all_ways) {
      const Outcome solved = solve(way, a, b, BatchStorage::packed, Op::none, Pivoting::none);
      EXPECT_EQ(solved.info, (Infos{0, 1}));
      EXPECT_LT(solution_ratio(kind, a[0], solved.x[0], b[0]), most_ratio);
      EXPECT_TRUE(identical(solved.x[1], b[1]));
    }
  }
}

TEST_P(BatchedLu, ASingularOrNanMatrixLeavesItsNeighboursAlone) {
  for (const Index n : sample_orders()) {
    SCOPED_TRACE(n);
    const Matrices healthy = random_matrices(5, n, n);
    const Matrices b = random_matrices(5, n, 1);
    Matrices a = healthy;
    a[1] = Dense(n, n, 1);
    for (Index i = 0; i < n; ++i) a[2](i, n / 2) = 0;
    // Only zero multipliers stand between this NaN and the diagonal.
    a[3] = identity(n);
    a[3](0, n - 1) = not_a_number;
    for (const Way way : all_ways) {
      const Outcome expected = solve(way, healthy, b);
      const Outcome out = solve(way, a, b);
      EXPECT_EQ(out.info, (Infos{0, 2, static_cast<int32_t>(n / 2 + 1), 0, 0}));
      EXPECT_TRUE(identical(out.x, {expected.x[0], b[1], b[2], out.x[3], expected.x[4]}));
      EXPECT_FALSE(all_finite(out.x[3]));
      if (way == Way::solve) continue;
      EXPECT_TRUE(identical(out.lu[4], expected.lu[4]));
      EXPECT_TRUE(std::isnan(out.lu[3](n - 1, n - 1).real()));
      expect_factors(a[1], out.lu[1], out.pivots[1]);
      expect_factors(a[2], out.lu[2], out.pivots[2]);
    }
  }
}

TEST_P(BatchedLu, NanAnywhereReachesTheResultOrTheStatus) {
  for (const Index n : {3, 17, 40}) {
    Matrices a = random_matrices(5, n, n);
    a[0](0, 0) = a[1](n - 1, 0) = a[2](n - 1, n - 1) = a[3](1, n / 2) = not_a_number;
    a[4] = Dense(n, n, not_a_number);
    const Outcome out = solve(Way::gesv, a, random_matrices(5, n, 1));
    for (std::size_t k = 0; k < a.size(); ++k) {
      EXPECT_TRUE(out.info[k] > 0 || (out.info[k] == 0 && !all_finite(out.x[k]))) << n << ", " << k;
    }
  }
}

TEST_P(BatchedLu, CopesWithTinyAndHugeScales) {
  for (const Index n : {3, 16, 40}) {
    for (const double scale : {kind.least_normal / kind.eps, kind.largest / 8192}) {
      SCOPED_TRACE(testing::Message() << "order " << n << " times " << scale);
      const Matrices a = scaled(kind, definite_matrices({{n, n}, BatchStorage::packed}), scale);
      const Matrices b = scaled(kind, random_matrices(2, n, 1), scale);
      expect_factored(a, factor(a));
      for (const Way way : all_ways) expect_solved(a, solve(way, a, b).x, b);
    }
  }
}

TEST_P(BatchedLu, DividesByAPivotThatIsTooSmallToInvert) {
  const double tiny = kind.least_normal / 64;
  Vector<float> probe(queue, 1, std::numeric_limits<float>::min());
  blas::scal(queue, 0.25, probe);
  if (probe.to_host()[0] == 0) GTEST_SKIP() << "the device has no subnormal numbers";
  for (const Index n : {2, 20, 40}) {
    Dense a = identity(n);
    a(0, 0) = tiny;
    a(1, 0) = tiny / 2;
    const Matrices b{a.block(0, 0, n, 1)};
    const Outcome out = factor({a});
    EXPECT_EQ(out.info, Infos{0});
    EXPECT_EQ(out.lu[0](1, 0), Wide(0.5)) << n;
    for (const Way way : all_ways) EXPECT_EQ(solve(way, {a}, b).x[0].values, identity(n).block(0, 0, n, 1).values) << n;
  }
}

// The diagonal's square is out of range, and the solution is near an end of it.
TEST_P(BatchedLu, DividesWhereverTheQuotientIsInRange) {
  const int range = std::ilogb(kind.largest);
  for (const Index n : {2, 20, 40}) {
    for (const int sign : {1, -1}) {
      for (const Index sides : {1, 5}) {
        SCOPED_TRACE(testing::Message() << "order " << n << ", sign " << sign << ", " << sides << " sides");
        const double diagonal = std::ldexp(1.0, sign * (range / 2 + 2));
        const double solution = std::ldexp(1.0625, -sign * (range - 5));
        const Matrices a{diagonal * identity(n)};
        const Matrices b{Dense(n, sides, diagonal * solution)};
        for (const Way way : all_ways) EXPECT_EQ(solve(way, a, b).x[0].values, Dense(n, sides, solution).values);
      }
    }
  }
}

TEST_P(BatchedLu, FactorsAShiftedMatrix) {
  for (const BatchStorage storage : storages()) {
    for (const Index n : {5, 21, 37}) {
      SCOPED_TRACE(testing::Message() << storage << ", order " << n);
      const Matrices j = general_matrices({{n, storage >= BatchStorage::variable ? n / 2 : n, n}, storage});
      const Dense gamma = random_matrix(3, 1);
      const Index stride = n == 21 ? 0 : 1;
      const StoredBatch gammas = store({gamma});
      const StoredBatch jacobians = store(j, storage);
      const StoredBatch lu = store(scaled(kind, j, not_a_number), storage);
      const StoredBatch pivots = store_integers(room_for_pivots(j), storage);
      auto info = unset_info(3);
      with_type(kind, [&]<class T>(T) {
        batched::getrf_shifted(queue, VectorView<T>(gammas.view<T>().data(), 3, stride), jacobians.view<T>(),
                               lu.view<T>(), pivots.view<int32_t>(), info);
      });
      Matrices shifted;
      for (Index k = 0; k < 3; ++k) shifted.push_back(identity(j[k].rows) - gamma(k * stride, 0) * j[k]);
      expect_factored(shifted, {lu.download(), pivots.download(), {}, info.to_host()});
      EXPECT_TRUE(identical(jacobians.download(), j));
    }
  }
}

TEST_P(BatchedLu, Inverts) {
  const std::vector<BatchStorage> all = storages();
  for (std::size_t turn = 0; turn < all.size(); ++turn) {
    const BatchStorage storage = all[turn];
    const Index n = sample_orders()[turn % sample_orders().size()];
    SCOPED_TRACE(testing::Message() << storage << ", order " << n);
    Matrices a = general_matrices({{n, n, storage >= BatchStorage::variable ? n / 2 : n}, storage});
    a[1] = Dense(n, n, 1);
    const Matrices before = scaled(kind, a, 3);
    const StoredBatch lu = store(a, storage);
    const StoredBatch pivots = store_integers(room_for_pivots(a), storage);
    const StoredBatch inverse = store(before, storage);
    getrf(lu, pivots, unset_info(3).view());
    auto info = unset_info(3);
    with_type(kind, [&]<class T>(T) {
      batched::getri(queue, lu.view<T>(), pivots.view<int32_t>(), inverse.view<T>(), info);
    });
    const Matrices x = inverse.download();
    EXPECT_EQ(info.to_host(), (Infos{0, 2, 0}));
    EXPECT_TRUE(identical(x[1], before[1]));
    expect_solved({a[0], a[2]}, {x[0], x[2]}, {identity(n), identity(a[2].rows)});
  }
}

TEST_P(BatchedLu, FindsDeterminantsOfAnySize) {
  // Triangles with two rows swapped, whose determinants are known.
  const auto with_diagonal = [&](const std::vector<Wide>& diagonal) {
    const Index n = std::ssize(diagonal);
    Dense a = triangle_of(random_matrix(n, n), Triangle::upper);
    for (Index k = 0; k < n; ++k) a(k, k) = diagonal[k];
    if (n > 1) swap_rows(a, 0, n - 1);
    return a;
  };
  const Wide unit = kind.complex ? Wide(0, 1) : Wide(1);
  const double big = 1 / (kind.least_normal * 256);
  const double infinity = std::numeric_limits<double>::infinity();
  const Matrices a{with_diagonal({2, -3.0 * unit, 5}),
                   with_diagonal({big, big, big, 3, 1 / big, 1 / big, 1 / big}),
                   with_diagonal({big, big, -big}),
                   with_diagonal({1 / big, 1 / big}),
                   Dense(3, 3, 1),
                   Dense()};
  const std::vector<Wide> determinants{30.0 * unit, -3, infinity, 0, 0, 1};
  const std::vector<Wide> signs{unit, -1, 1, -1, 0, 1};
  const std::vector<double> logarithms{std::log(30), std::log(3), 3 * std::log(big), -2 * std::log(big), -infinity, 0};

  for (const BatchStorage storage : variable_storages()) {
    SCOPED_TRACE(storage);
    const StoredBatch lu = store(a, storage);
    const StoredBatch pivots = store_integers(room_for_pivots(a), storage);
    getrf(lu, pivots, unset_info(6).view());
    const StoredBatch results = store({Dense(2, 6)});
    auto info = unset_info(6);
    auto log_info = unset_info(6);
    std::vector<double> found;
    with_type(kind, [&]<class T>(T) {
      const MatrixView<T> both(results.view<T>().data(), 2, 6);
      Vector<Real<T>> logarithm(queue, 6);
      batched::determinant(queue, lu.view<T>(), pivots.view<int32_t>(), both.row(0), info);
      batched::log_determinant(queue, lu.view<T>(), pivots.view<int32_t>(), both.row(1), logarithm, log_info);
      for (const Real<T> value : logarithm.to_host()) found.push_back(value);
    });
    EXPECT_EQ(info.to_host(), (Infos{0, 0, 0, 0, 2, 0}));
    EXPECT_EQ(log_info.to_host(), info.to_host());
    const Dense values = results.download()[0];
    for (Index k = 0; k < 6; ++k) {
      EXPECT_EQ(values(0, k), determinants[k]) << k;
      EXPECT_LE(std::abs(values(1, k) - signs[k]), 4 * kind.eps) << k;
      EXPECT_TRUE(found[k] == logarithms[k] || std::abs(found[k] / logarithms[k] - 1) < 8 * kind.eps)
          << k << ": " << found[k];
    }
  }
}

}  // namespace
}  // namespace gabbro::test
