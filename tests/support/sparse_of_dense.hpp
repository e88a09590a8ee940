// For testing sparse routines on small matrices of any shape, which the test holds as dense ones.
#pragma once

#include "support/sparse_factors.hpp"

namespace gabbro::test {

// The nonzero elements, by columns.
inline Sparse entries_of(const Dense& a) {
  Sparse entries{.n = a.rows};
  for (Index j = 0; j < a.cols; ++j) {
    for (Index i = 0; i < a.rows; ++i) {
      if (a(i, j) != 0.0) entries.add(i, j, a(i, j));
    }
  }
  return entries;
}

class OnSparseOfDense : public OnSparseFactors {
 protected:
  [[nodiscard]] SparseHandle sparse(const Dense& a, bool wide_indices = false) const {
    return assemble(a.rows, a.cols, entries_of(a), {.wide_indices = wide_indices});
  }

  // Each element is nonzero with this chance.
  Dense speckled(Index rows, Index cols, double chance) {
    Dense a(rows, cols);
    for (Wide& value : a.values) {
      if (static_cast<double>(rng() % 1000) < 1000 * chance) value = draw();
    }
    return a;
  }

  // Each row and column is multiplied by a power of two whose exponent is at most this in magnitude.
  Dense badly_scaled(Dense a, int most) {
    const auto power = [&] { return std::ldexp(1.0, static_cast<int>(rng() % (2 * most + 1)) - most); };
    std::vector<double> of_rows(a.rows);
    std::generate(of_rows.begin(), of_rows.end(), power);
    for (Index j = 0; j < a.cols; ++j) {
      const double of_column = power();
      for (Index i = 0; i < a.rows; ++i) a(i, j) *= of_rows[i] * of_column;
    }
    return a;
  }

  [[nodiscard]] bool single() const { return kind.eps > 1e-10; }
};

}  // namespace gabbro::test
