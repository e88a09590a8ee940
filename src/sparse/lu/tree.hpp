// The analysis of a multifrontal LU: which unknowns are eliminated together, in one dense front, and in what order.
#pragma once

#include "sparse/lu/sparse_lu.hpp"
#include "sparse/ordering/graph.hpp"

namespace gabbro::impl::sparse_lu {

inline constexpr i32 none = -1;

// Rows and columns bear labels, their numbers in the order of elimination. Sizes are those without delayed pivots.
struct Front {
  i32 first = 0;  // Its pivots' labels follow this one.
  i32 pivots = 0;
  i32 border = 0;  // The later rows, and as many columns, that they update.
  i32 child = none;
  i32 sibling = none;
  i32 entries_end = 0;  // In Tree::entries.
};

struct Entry {
  i32 row;
  i32 col;
  i32 source;  // Among the matrix's values.
};

struct Tree {
  std::vector<i32> row_of_label;
  std::vector<i32> col_of_label;
  std::vector<Front> fronts;   // Each subtree is a run that ends with its root.
  std::vector<Entry> entries;  // By the front that needs them first.
  bool improved = false;

  [[nodiscard]] Index order() const { return std::ssize(row_of_label); }
  [[nodiscard]] std::span<const Entry> entries_of(i32 front) const {
    return {entries.data() + (front > 0 ? fronts[front - 1].entries_end : 0),
            entries.data() + fronts[front].entries_end};
  }
};

// For a square matrix whose pivots are expected at (i, column_of_row[i]).
Tree analyse(const HostPattern& a, std::span<const i32> column_of_row);

// Tries nested dissection, once, if the factorization takes long enough to repay that, and keeps the cheaper tree.
void improve(const HostPattern& a, Tree& tree);

LuCost cost_of(const Tree& tree, bool complex);

// In real arithmetic.
inline double elimination_flops(double pivots, double border) {
  return 2 * pivots * (pivots * pivots / 3 + pivots * border + border * border);
}

}  // namespace gabbro::impl::sparse_lu
