// Sparse matrices of any shape as maps on the host, for tests of the C API with the element type as a value. Their
// values are small whole numbers, so that results are exact.
#pragma once

#include <algorithm>
#include <map>
#include <utility>

#include "support/sparse_factors.hpp"
#include "support/triplets.hpp"

namespace gabbro::test {

struct Entries {
  Index rows = 0;
  Index cols = 0;
  std::map<std::pair<Index, Index>, Wide> at{};

  bool operator==(const Entries&) const = default;
};

inline std::ostream& operator<<(std::ostream& out, const Entries& a) {
  return out << a.rows << " x " << a.cols << " with " << a.at.size() << " entries";
}

inline Dense column_of(std::vector<Wide> values) {
  Dense column(std::ssize(values), 1);
  column.values = std::move(values);
  return column;
}

class OnSparseEntries : public OnSparseFactors {
 protected:
  // Each variant of a kernel is slow to build on OpenCL, so off the CPU only one type tries 64-bit indices.
  [[nodiscard]] std::vector<bool> widths() const {
    if (queue.device().backend == Backend::cpu || on_real_gpu()) return {false, true};
    return {kind.type == GABBRO_COMPLEX_DOUBLE};
  }

  Wide whole() {
    const auto re = static_cast<double>(random_below(rng, 7) - 3);
    return kind.round({re, static_cast<double>(random_below(rng, 5) - 2)});
  }

  Dense whole_matrix(Index rows, Index cols) {
    Dense a(rows, cols);
    for (Wide& value : a.values) value = whole();
    return a;
  }

  Entries entries_of(const Triplets& pattern) {
    Entries a{pattern.rows, pattern.cols};
    for (Index k = 0; k < pattern.size(); ++k) a.at[{pattern.row_indices[k], pattern.col_indices[k]}] = whole();
    return a;
  }

  Entries random_entries(Index rows, Index cols, Index count) {
    return entries_of(test::scattered(rng, rows, cols, count));
  }

  [[nodiscard]] SparseHandle upload(const Entries& a, const SparseOptions& options = {}) const {
    Sparse list;
    // In reverse, so that the matrix's order is not that of its assembly.
    std::for_each(a.at.rbegin(), a.at.rend(),
                  [&](const auto& entry) { list.add(entry.first.first, entry.first.second, entry.second); });
    return assemble(a.rows, a.cols, list, options);
  }

  // It fails the test unless the rows are sorted and free of duplicates.
  [[nodiscard]] Entries download(const SparseHandle& handle) const {
    HostCsr<Wide> csr;
    with_type(kind, [&]<class T>(T) {
      const HostCsr<T> typed = SparseMatrix<T>(queue, handle).to_host();
      csr = {typed.rows, typed.cols, typed.row_offsets, typed.col_indices, {typed.values.begin(), typed.values.end()}};
    });
    Entries a{csr.rows, csr.cols};
    EXPECT_EQ(csr.row_offsets.front(), 0);
    EXPECT_EQ(csr.row_offsets.back(), std::ssize(csr.values));
    for (Index row = 0; row < a.rows; ++row) {
      for (Index k = csr.row_offsets[row]; k < csr.row_offsets[row + 1]; ++k) {
        EXPECT_TRUE(k == csr.row_offsets[row] || csr.col_indices[k - 1] < csr.col_indices.at(k));
        a.at[{row, csr.col_indices.at(k)}] = csr.values.at(k);
      }
    }
    return a;
  }
};

}  // namespace gabbro::test
