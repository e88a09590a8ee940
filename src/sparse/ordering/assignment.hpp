// The assignment problem on a sparse pattern with no more rows than columns.
#pragma once

#include "sparse/narrow.hpp"

namespace gabbro::impl {

// The prices prove it cheapest: row_price[i] + col_price[j] is at most the cost of (i, j), and equal for a pair.
struct Assignment {
  std::vector<i32> column_of_row;  // -1 for none.
  std::vector<i32> row_of_column;
  std::vector<double> row_price;
  std::vector<double> col_price;
};

// As many pairs as can be, and of least total cost if every row gets one.
Assignment cheapest_assignment(const HostSparse<double>& costs);

// These raise each price as far as the costs allow. That of an empty row or column becomes 0.
void raise_row_prices(const HostSparse<double>& costs, Assignment& assignment);
void raise_col_prices(const HostSparse<double>& costs, Assignment& assignment);

}  // namespace gabbro::impl
