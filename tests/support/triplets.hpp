// Sparse matrices as lists of entries on the host: the patterns that tests use, and a reference to compare with.
#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "support/fixture.hpp"

namespace gabbro::test {

struct Triplets {
  std::string name;
  Index rows = 0;
  Index cols = 0;
  std::vector<Index> row_indices = {};  // NOLINT(readability-redundant-member-init): lets an initialiser omit it
  std::vector<Index> col_indices = {};  // NOLINT(readability-redundant-member-init)

  [[nodiscard]] Index size() const { return std::ssize(row_indices); }

  // Leaves out an entry that lies outside the matrix.
  void add(Index row, Index col) {
    if (row < 0 || row >= rows || col < 0 || col >= cols) return;
    row_indices.push_back(row);
    col_indices.push_back(col);
  }

  // For entries that are in the order of their rows.
  [[nodiscard]] std::vector<Index> row_offsets() const {
    std::vector<Index> offsets(rows + 1);
    for (const Index row : row_indices) ++offsets[row + 1];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    return offsets;
  }

  template <class T>
  [[nodiscard]] SparseMatrix<T> assemble(const Queue& queue, const std::vector<T>& values,
                                         const SparseOptions& options = {}) const {
    return SparseMatrix<T>::from_triplets(queue, rows, cols, row_indices, col_indices, values, options);
  }
};

inline Index random_below(std::mt19937_64& rng, Index limit) { return static_cast<Index>(rng() >> 1) % limit; }

// In no order, and with whatever duplicates chance brings.
inline Triplets scattered(std::mt19937_64& rng, Index rows, Index cols, Index count) {
  Triplets a{"scattered " + std::to_string(rows) + " x " + std::to_string(cols), rows, cols};
  for (Index k = 0; k < count; ++k) {
    const Index row = random_below(rng, rows);
    a.add(row, random_below(rng, cols));
  }
  return a;
}

inline Triplets diagonals(std::string name, Index rows, Index cols, const std::vector<Index>& distances) {
  Triplets a{std::move(name), rows, cols};
  for (Index row = 0; row < rows; ++row) {
    for (const Index distance : distances) a.add(row, row + distance);
  }
  return a;
}

// Seven points on a cube of this side.
inline Triplets stencil(Index side) {
  Triplets a{"stencil", side * side * side, side * side * side};
  for (Index row = 0; row < a.rows; ++row) {
    for (const Index step : {side * side, side, Index{1}}) {
      if (row / step % side > 0) a.add(row, row - step);
    }
    a.add(row, row);
    for (const Index step : {Index{1}, side, side * side}) {
      if (row / step % side < side - 1) a.add(row, row + step);
    }
  }
  return a;
}

// The diagonal, and a full row in the middle.
inline Triplets one_heavy_row(Index order) {
  Triplets a{"one row with half of the entries", order, order};
  for (Index row = 0; row < order; ++row) {
    const bool heavy = row == order / 2;
    for (Index col = heavy ? 0 : row; col < (heavy ? order : row + 1); ++col) a.add(row, col);
  }
  return a;
}

// Sorted by row and column, with duplicates summed in the order given.
template <class T>
std::pair<Triplets, std::vector<T>> canonical(const Triplets& given, const std::vector<T>& values) {
  std::map<std::pair<Index, Index>, T> entries;
  for (Index k = 0; k < given.size(); ++k) {
    const auto [entry, is_new] = entries.try_emplace({given.row_indices[k], given.col_indices[k]}, values[k]);
    if (!is_new) entry->second += values[k];
  }
  Triplets pattern{given.name, given.rows, given.cols};
  std::vector<T> sums;
  for (const auto& [place, sum] : entries) {
    pattern.add(place.first, place.second);
    sums.push_back(sum);
  }
  return {pattern, sums};
}

inline Triplets canonical(const Triplets& given) { return canonical(given, std::vector<float>(given.size())).first; }

template <class T>
bool identical(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

}  // namespace gabbro::test
