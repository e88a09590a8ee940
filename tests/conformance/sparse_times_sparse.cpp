// The product of two sparse matrices, on rows of every length that the kernels tell apart. The values are small whole
// numbers, so that each result is exact.
#include <gabbro/sparse_arithmetic.h>

#include <map>

#include "support/sparse_factors.hpp"

namespace gabbro::test {
namespace {

struct Rows {
  Index cols = 0;
  std::vector<std::map<Index, Wide>> rows{};

  bool operator==(const Rows&) const = default;
};

Rows operator*(const Rows& a, const Rows& b) {
  Rows c{b.cols};
  for (const auto& row : a.rows) {
    auto& sums = c.rows.emplace_back();
    for (const auto& [k, left] : row) {
      for (const auto& [j, right] : b.rows[k]) sums[j] += left * right;
    }
  }
  return c;
}

class SparseTimesSparse : public OnSparseFactors {
 protected:
  // The rows take these lengths in turn, less any repeats. Their columns are multiples of the stride.
  Rows random_rows(Index rows, Index cols, const std::vector<Index>& lengths, Index stride = 1) {
    const auto whole = [&] { return static_cast<double>(rng() % 5) - 2; };
    Rows a{cols};
    for (Index i = 0; i < rows; ++i) {
      auto& row = a.rows.emplace_back();
      for (Index k = 0; k < lengths[i % lengths.size()]; ++k) {
        row[static_cast<Index>(rng() % (cols / stride)) * stride] = kind.round({whole(), whole()});
      }
    }
    return a;
  }

  [[nodiscard]] SparseHandle upload(const Rows& a, bool wide_indices = false) const {
    Sparse entries;
    for (Index i = 0; i < std::ssize(a.rows); ++i) {
      for (const auto& [j, value] : a.rows[i]) entries.add(i, j, value);
    }
    const auto options = detail::to_c(SparseOptions{.wide_indices = wide_indices});
    SparseHandle handle;
    detail::check(gabbro_sparse_from_triplets(queue.handle(), std::ssize(a.rows), a.cols,
                                              VectorView<const Index>(entries.rows).c_view(),
                                              VectorView<const Index>(entries.cols).c_view(),
                                              place(entries.column_of_values()).c_vector(), &options, handle.out()));
    return handle;
  }

  [[nodiscard]] HostCsr<Wide> multiplied(const SparseHandle& a, const SparseHandle& b) const {
    SparseHandle c;
    detail::check(gabbro_sparse_multiply_sparse(queue.handle(), a.get(), b.get(), c.out()));
    HostCsr<Wide> wide;
    with_type(kind, [&]<class T>(T) {
      const HostCsr<T> csr = SparseMatrix<T>(queue, c).to_host();
      wide = {csr.rows, csr.cols, csr.row_offsets, csr.col_indices, {csr.values.begin(), csr.values.end()}};
    });
    return wide;
  }

  void expect_right(const Rows& a, const Rows& b, bool wide_indices = false) const {
    const HostCsr<Wide> c = multiplied(upload(a, wide_indices), upload(b));
    Rows found{c.cols};
    for (Index i = 0; i < c.rows; ++i) {
      auto& row = found.rows.emplace_back();
      for (Index k = c.row_offsets[i]; k < c.row_offsets[i + 1]; ++k) {
        ASSERT_TRUE(row.empty() || row.rbegin()->first < c.col_indices[k]) << "row " << i << " is not sorted";
        row.emplace_hint(row.end(), c.col_indices[k], c.values[k]);
      }
    }
    EXPECT_TRUE(found == a * b) << a.rows.size() << " x " << a.cols << " x " << b.cols;
  }
};
GABBRO_FOR_EACH_KIND(SparseTimesSparse);

TEST_P(SparseTimesSparse, ShortAndMiddlingRows) {
  expect_right(random_rows(301, 200, {0, 3, 7, 1}), random_rows(200, 150, {5, 0, 2}));
  expect_right(random_rows(70, 200, {27, 0, 9}), random_rows(200, 400, {27, 4}), true);
}

TEST_P(SparseTimesSparse, RowsThatOutgrowEachTable) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  for (const Index longest : {12, 60, 400}) {
    expect_right(random_rows(9, 500, {2, longest, 0, 9}), random_rows(500, 1 << 20, {60, 1, 130}));
  }
  expect_right(random_rows(40, 30, {4}), random_rows(30, 5000, {3, 900}));
}

TEST_P(SparseTimesSparse, ManyTermsForFewEntries) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  expect_right(random_rows(5, 3000, {2500, 1}), random_rows(3000, 3, {2}));
  expect_right(random_rows(30, 100, {40}), random_rows(100, 1 << 22, {30}, 1 << 16));
}

TEST_P(SparseTimesSparse, MoreTermsThanItHoldsAtOnce) {
  if (emulated() || kind.type != GABBRO_FLOAT) GTEST_SKIP() << "it is large, and the same for every type";
  expect_right(random_rows(1200, 2000, {100}), random_rows(2000, 300, {24}));
}

TEST_P(SparseTimesSparse, NothingToMultiply) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  expect_right(random_rows(0, 4, {0}), random_rows(4, 3, {2}));
  expect_right(random_rows(3, 0, {0}), random_rows(0, 3, {0}));
  expect_right(random_rows(3, 4, {2}), random_rows(4, 0, {0}));
  expect_right(random_rows(3, 4, {0}), random_rows(4, 3, {2}));
  expect_right(random_rows(3, 4, {2}, 4), random_rows(4, 3, {0, 2}));
}

TEST_P(SparseTimesSparse, GivesTheSameBitsTwice) {
  if (spared()) GTEST_SKIP() << "float and complex double stand for all";
  const SparseHandle a = assemble(scattered(emulated() ? 60 : 600, 25));
  EXPECT_EQ(multiplied(a, a).values, multiplied(a, a).values);
}

}  // namespace
}  // namespace gabbro::test
