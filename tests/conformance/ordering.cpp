// Orderings, the matching and equilibration.
#include <gabbro/ordering.hpp>
#include <gabbro/sparse_arithmetic.hpp>

#include "support/sparse_of_dense.hpp"
#include "support/triplets.hpp"

namespace gabbro::test {
namespace {

using Order = std::vector<Index>;

constexpr std::array all_orderings{Ordering::reverse_cuthill_mckee, Ordering::minimum_degree,
                                   Ordering::nested_dissection};

Order natural(Index n) {
  Order order(n);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

bool is_order(Order order, Index n) {
  std::sort(order.begin(), order.end());
  return order == natural(n);
}

// The places of the entries once the order is applied.
Triplets reordered(Triplets a, const Order& order) {
  Order place(a.rows);
  for (Index k = 0; k < a.rows; ++k) place.at(order[k]) = k;
  for (Index& row : a.row_indices) row = place[row];
  for (Index& col : a.col_indices) col = place[col];
  return a;
}

Index bandwidth(const Triplets& a) {
  Index most = 0;
  for (Index k = 0; k < a.size(); ++k) most = std::max(most, std::abs(a.row_indices[k] - a.col_indices[k]));
  return most;
}

// The entries below the diagonal in the Cholesky factor of A + A^T. A column passes its rows on to the first of them.
Index factor_entries(const Triplets& a) {
  std::vector<Order> below(a.rows);
  for (Index k = 0; k < a.size(); ++k) {
    const auto [first, last] = std::minmax(a.row_indices[k], a.col_indices[k]);
    if (first != last) below[first].push_back(last);
  }
  Order seen_in(a.rows, -1);
  Index count = 0;
  for (Index j = 0; j < a.rows; ++j) {
    Order& rows = below[j];
    std::erase_if(rows, [&](Index i) { return i == j || std::exchange(seen_in[i], j) == j; });
    count += std::ssize(rows);
    if (rows.empty()) continue;
    Order& heir = below[*std::min_element(rows.begin(), rows.end())];
    heir.insert(heir.end(), rows.begin(), rows.end());
  }
  return count;
}

class Orderings : public OnDevice<float> {
 protected:
  [[nodiscard]] SparseMatrix<float> matrix(const Triplets& a) const {
    return a.assemble(queue, std::vector<float>(a.size(), 1));
  }

  [[nodiscard]] Order order_of(const Triplets& a, Ordering kind) const {
    Order order(a.rows, -1);
    ordering(queue, matrix(a), kind, VectorView<Index>(order));
    return order;
  }

  Triplets shuffled(const Triplets& a) {
    Order order = natural(a.rows);
    for (Index k = 1; k < a.rows; ++k) std::swap(order[k], order[random_below(rng, k + 1)]);
    return reordered(a, order);
  }
};

// The emulated card runs a queue only when something waits for it, so a missing wait shows there every time.
TEST_F(Orderings, AnotherQueueSeesAnUpdate) {
  auto a = SparseMatrix<float>::from_triplets(queue, 1, 1, std::array{0}, std::array{0}, std::array{1.F});
  const Vector<float> values(queue, 1, 16.F);
  queue.finish();
  a.update(fresh_queue(), values);
  EXPECT_EQ(equilibrate(a).row_scale.to_host(), std::vector{0.25F});
}

TEST_F(Orderings, ArePermutationsAndRepeat) {
  Triplets clique{"clique", 230, 230};
  for (Index k = 0; k < clique.rows * clique.rows; k += emulated() ? 7 : 1) clique.add(k / 230, k % 230);
  for (const Triplets& a : {Triplets{"empty", 0, 0}, Triplets{"no entries", 300, 300}, diagonals("one", 1, 1, {0}),
                            clique, diagonals("chains", 900, 900, {3}), one_heavy_row(500),
                            scattered(rng, 700, 700, 500), scattered(rng, 600, 600, 3000), stencil(8)}) {
    for (const Ordering kind : all_orderings) {
      SCOPED_TRACE(a.name + ", ordering " + std::to_string(static_cast<int>(kind)));
      const Order order = order_of(a, kind);
      EXPECT_TRUE(is_order(order, a.rows));
      const std::vector<std::int32_t> on_device = ordering(matrix(a), kind).to_host();
      EXPECT_EQ(Order(on_device.begin(), on_device.end()), order);
    }
  }
}

TEST_F(Orderings, CuthillMcKeeFindsAHiddenBand) {
  const auto band_of = [&](const Triplets& tidy) {
    const Triplets a = shuffled(tidy);
    return bandwidth(reordered(a, order_of(a, Ordering::reverse_cuthill_mckee)));
  };
  EXPECT_EQ(band_of(diagonals("three chains, one triangle stored", 600, 600, {3})), 1);
  EXPECT_EQ(band_of(diagonals("band", 400, 400, {-3, -2, -1, 0, 1, 2, 3})), 3);
  EXPECT_LE(band_of(stencil(9)), 9 * 9);
}

TEST_F(Orderings, MinimumDegreeLeavesATreeWithoutFill) {
  Triplets tree{"tree", 800, 800};
  for (Index node = 1; node < tree.rows; ++node) tree.add(node, random_below(rng, node));
  for (const Triplets& a : {shuffled(tree), one_heavy_row(800)}) {
    EXPECT_EQ(factor_entries(reordered(a, order_of(a, Ordering::minimum_degree))), 799) << a.name;
  }
}

TEST_F(Orderings, AMeshFillsInFarLessThanItsBand) {
  const Triplets tidy = stencil(emulated() ? 12 : 18);
  const Triplets a = shuffled(tidy);
  const Index band = factor_entries(tidy);
  const Index by_degree = factor_entries(reordered(a, order_of(a, Ordering::minimum_degree)));
  const Index by_dissection = factor_entries(reordered(a, order_of(a, Ordering::nested_dissection)));
  EXPECT_LT(by_degree, band * 2 / 5);
  EXPECT_LT(by_dissection, emulated() ? band * 2 / 5 : by_degree);
}

TEST_F(Orderings, RefuseBadArguments) {
  const SparseMatrix<float> a = matrix(diagonals("square", 3, 3, {0}));
  Order order(3, -7);
  const auto invalid = [](const char* word, const auto& body) {
    return refused(Status::invalid_argument, {word}, body);
  };
  EXPECT_TRUE(invalid("square", [&] { (void)ordering(matrix(diagonals("wide", 3, 4, {0})), all_orderings[0]); }));
  EXPECT_TRUE(invalid("kind", [&] { ordering(queue, a, static_cast<Ordering>(0), VectorView<Index>(order)); }));
  EXPECT_TRUE(invalid("must have 3", [&] {
    ordering(queue, a, all_orderings[1], VectorView<Index>(Pointer<Index>(order.data()), 2));
  }));
  std::vector<float> scales(3);
  EXPECT_TRUE(invalid("col_scale", [&] { equilibrate(queue, a, scales, scales); }));
  const auto view = VectorView<Index>(order).c_view();
  EXPECT_EQ(gabbro_sparse_match(queue.handle(), a.handle(), &view, &view, nullptr, nullptr, nullptr),
            GABBRO_INVALID_ARGUMENT);
  EXPECT_EQ(gabbro_sparse_match(queue.handle(), a.handle(), nullptr, nullptr, &view, nullptr, nullptr),
            GABBRO_INVALID_ARGUMENT);
  EXPECT_EQ(order, Order(3, -7));
  EXPECT_EQ(gabbro_sparse_match(queue.handle(), a.handle(), nullptr, &view, nullptr, nullptr, nullptr), GABBRO_OK);
  EXPECT_EQ(order, natural(3));
}

TEST_F(Orderings, ResultsFitPermuteAndScale) {
  const Triplets pattern{"cycle", 3, 3, {0, 0, 1, 2}, {0, 1, 2, 0}};
  const SparseMatrix<float> a = pattern.assemble<float>(queue, {1e-3F, 4, -64, 0.25F});
  const Matching<float> m = match(a);
  EXPECT_TRUE(m.rank == 3 && m.unit_diagonal);
  const HostCsr<float> matched = permute(scale(a, m.row_scale, m.col_scale), m.row_order, m.col_order).to_host();
  EXPECT_EQ(matched.col_indices, (Order{0, 2, 1, 2}));
  for (const int k : {0, 2, 3}) EXPECT_NEAR(std::abs(matched.values[k]), 1, 1e-6);
  const Equilibration<float> e = equilibrate(a);
  EXPECT_EQ(scale(a, e.row_scale, e.col_scale).to_host().values[2], -1);
}

// Zero for an entry that counts as absent.
double size_of(Wide value) { return std::isfinite(value.real()) && std::isfinite(value.imag()) ? std::abs(value) : 0; }

// The most pairs, and with so many the largest sum of logarithms, over all ways to pair the rows from `row` on.
std::pair<Index, double> best_pairing(const Dense& a, Index row = 0, unsigned taken = 0) {
  if (row == a.rows) return {0, 0};
  auto best = best_pairing(a, row + 1, taken);
  for (Index j = 0; j < a.cols; ++j) {
    if ((taken >> j & 1U) != 0 || size_of(a(row, j)) == 0) continue;
    const auto rest = best_pairing(a, row + 1, taken | 1U << j);
    best = std::max(best, {rest.first + 1, rest.second + std::log(size_of(a(row, j)))});
  }
  return best;
}

class Scalings : public OnSparseOfDense {
 protected:
  struct Found {
    Order rows;
    Order cols;
    Dense row_scale;
    Dense col_scale;
    gabbro_matching_info info = detail::sized<gabbro_matching_info>();

    [[nodiscard]] double scaled(const Dense& a, Index i, Index j) const {
      return row_scale(i, 0).real() * size_of(a(i, j)) * col_scale(j, 0).real();
    }
  };

  [[nodiscard]] StoredMatrix reals(Index n) const {
    return {queue, kind_of(single() ? GABBRO_FLOAT : GABBRO_DOUBLE), Dense(n, 1), MatrixStorage::strided};
  }

  [[nodiscard]] Found matched(const Dense& a) const {
    Found found{Order(a.rows), Order(a.cols), {}, {}};
    const StoredMatrix of_rows = reals(a.rows);
    const StoredMatrix of_cols = reals(a.cols);
    const std::array views{VectorView<Index>(found.rows).c_view(), VectorView<Index>(found.cols).c_view(),
                           of_rows.c_vector(), of_cols.c_vector()};
    detail::check(gabbro_sparse_match(queue.handle(), sparse(a).get(), views.data(), &views[1], &views[2], &views[3],
                                      &found.info));
    found.row_scale = of_rows.download();
    found.col_scale = of_cols.download();
    return found;
  }

  // Scales that pass prove that no other pairing of a square matrix has a larger product.
  void expect_scaled(const Dense& a, const Found& found) const {
    ASSERT_TRUE(is_order(found.rows, a.rows) && is_order(found.cols, a.cols));
    EXPECT_TRUE(std::is_sorted(found.rows.begin(), found.rows.begin() + found.info.rank));
    const double slack = 4 * kind.eps + 1e-11;  // The prices are sums of logarithms.
    for (Index j = 0; j < a.cols; ++j) {
      for (Index i = 0; i < a.rows; ++i) ASSERT_LE(found.scaled(a, i, j), 1 + slack) << i << ", " << j;
    }
    for (Index k = 0; k < found.info.rank && found.info.unit_diagonal != 0; ++k) {
      ASSERT_NEAR(found.scaled(a, found.rows[k], found.cols[k]), 1, slack) << k;
    }
  }

  [[nodiscard]] Found equilibrated(const Dense& a, bool wide_indices = false) const {
    const StoredMatrix of_rows = reals(a.rows);
    const StoredMatrix of_cols = reals(a.cols);
    detail::check(gabbro_sparse_equilibrate(queue.handle(), sparse(a, wide_indices).get(), of_rows.c_vector(),
                                            of_cols.c_vector()));
    return {{}, {}, of_rows.download(), of_cols.download()};
  }

  static void expect_balanced(const std::vector<double>& largest, const Dense& scales) {
    for (Index k = 0; k < scales.rows; ++k) {
      const double scale = scales(k, 0).real();
      EXPECT_EQ(scale, largest[k] == 0 ? 1 : std::ldexp(1.0, std::ilogb(scale))) << k;
      EXPECT_TRUE(largest[k] == 0 || (largest[k] >= 0.5 && largest[k] < 2)) << k << ": " << largest[k];
    }
  }
};
GABBRO_FOR_EACH_KIND(Scalings);

TEST_P(Scalings, TheMatchingIsAsGoodAsBruteForce) {
  for (int trial = 0; trial < (queue.device().backend == Backend::cpu ? 250 : 15); ++trial) {
    SCOPED_TRACE(trial);
    const Index rows = random_below(rng, 8);
    Dense a = badly_scaled(speckled(rows, trial % 2 == 0 ? rows : random_below(rng, 8), 0.15 * (1 + trial % 4)), 9);
    if (trial % 7 == 0 && !a.values.empty()) a.values[rng() % a.values.size()] = trial % 3 == 0 ? NAN : INFINITY;
    const Found found = matched(a);
    const auto [rank, logarithm] = best_pairing(a);
    ASSERT_EQ(found.info.rank, rank);
    ASSERT_EQ(found.info.unit_diagonal, 1);
    expect_scaled(a, found);
    double sum = 0;
    for (Index k = 0; k < rank; ++k) sum += std::log(size_of(a(found.rows[k], found.cols[k])));
    if (rank == std::min(a.rows, a.cols)) {
      ASSERT_NEAR(sum, logarithm, 1e-10);
    }
  }
}

TEST_P(Scalings, TheMatchingOfALargerMatrixProvesItself) {
  constexpr Index n = 150;
  Dense a = speckled(n, n, 0.012);
  const Found deficient = matched(a);
  EXPECT_LT(deficient.info.rank, n);
  expect_scaled(a, deficient);
  for (Index i = 0; i < n; ++i) a(i, (7 * i + 3) % n) = draw();
  a = badly_scaled(a, 15);
  const Found full = matched(a);
  EXPECT_TRUE(full.info.rank == n && full.info.unit_diagonal == 1);
  expect_scaled(a, full);
}

TEST_P(Scalings, TheMatchingSaysWhenItsScalesWouldLeaveTheRange) {
  constexpr Index n = 90;
  Dense a = identity(n);
  for (Index i = 1; i < n; ++i) a(i - 1, i) = 0x1p30;
  const Found found = matched(a);
  EXPECT_EQ(found.cols, natural(n));
  EXPECT_EQ(found.info.unit_diagonal, 0);
  expect_scaled(a, found);
}

TEST_P(Scalings, EquilibrationBringsEachLineNearOne) {
  const int most = single() ? 28 : 240;
  Dense spoiled = badly_scaled(speckled(40, 90, 0.04), most);
  spoiled(3, 5) = NAN;
  spoiled(7, 0) = INFINITY;
  const Dense extreme = sparse_of({{kind.largest, 0}, {0, kind.least_normal}}).dense();
  for (const Dense& a : {badly_scaled(speckled(70, 30, 0.1), most), spoiled, extreme, Dense(0, 0), Dense(3, 0)}) {
    const Found found = equilibrated(a, a.rows == 70);
    std::vector<double> of_rows(a.rows);
    std::vector<double> of_cols(a.cols);
    for (Index j = 0; j < a.cols; ++j) {
      for (Index i = 0; i < a.rows; ++i) {
        of_rows[i] = std::max(of_rows[i], found.scaled(a, i, j));
        of_cols[j] = std::max(of_cols[j], found.scaled(a, i, j));
      }
    }
    expect_balanced(of_rows, found.row_scale);
    expect_balanced(of_cols, found.col_scale);
  }
  const Found hermitian = equilibrated(mirrored(badly_scaled(speckled(50, 50, 0.1), most), Triangle::lower));
  EXPECT_TRUE(identical(hermitian.row_scale, hermitian.col_scale));
}

}  // namespace
}  // namespace gabbro::test
