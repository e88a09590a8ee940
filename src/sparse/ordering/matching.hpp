// Pairs rows with columns so that large entries can be put on the diagonal.
#pragma once

#include "sparse/ordering/graph.hpp"

namespace gabbro::impl {

// No entry of diag(row_scale) A diag(col_scale) exceeds 1 in magnitude, and the matched ones are 1.
struct Matching {
  Index rank = 0;                  // The number of pairs, which is the structural rank of the nonzero entries.
  std::vector<i32> column_of_row;  // -1 for a row that has none.
  std::vector<i32> row_of_column;  // Likewise.
  std::vector<double> row_scale;
  std::vector<double> col_scale;
  // False if that needs scales out of range. They then only make each row's and column's largest magnitude 1.
  bool unit_pairs = true;

  // For a square matrix: pairs the rows and columns that are left over, in order, which gives two permutations.
  void complete();
};

// As many pairs as can be. If they cover all rows or all columns, the product of their magnitudes is the largest.
// Entries that are zero or not finite count as absent.
Matching maximum_product_matching(const HostPattern& a, std::span<const double> magnitudes,
                                  double largest_scale = 1e300);

template <class T>
Matching maximum_product_matching(const HostSparse<T>& a, double largest_scale = 1e300) {
  std::vector<double> magnitudes(a.values.size());
  for (std::size_t k = 0; k < magnitudes.size(); ++k) {
    magnitudes[k] = has_imaginary<T> ? std::hypot(double{real_part(a.values[k])}, double{imag_part(a.values[k])})
                                     : std::fabs(double{real_part(a.values[k])});
  }
  return maximum_product_matching(pattern_of(a), magnitudes, largest_scale);
}

}  // namespace gabbro::impl
