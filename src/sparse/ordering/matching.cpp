// With -log |a| for costs, the cheapest assignment has the largest product, and its prices are the scales' logarithms.
#include "sparse/ordering/matching.hpp"

#include <algorithm>

#include "sparse/ordering/assignment.hpp"
#include "sparse/ordering/transpose.hpp"

namespace gabbro::impl {
namespace {

HostSparse<double> costs_of(const HostPattern& a, std::span<const double> magnitudes) {
  HostSparse<double> costs{a.rows, a.cols, {0}, {}, {}};
  costs.columns.reserve(magnitudes.size());
  costs.values.reserve(magnitudes.size());
  for (i32 row = 0; row < a.rows; ++row) {
    for (i32 k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      if (magnitudes[k] == 0 || !std::isfinite(magnitudes[k])) continue;
      costs.columns.push_back(a.columns[k]);
      costs.values.push_back(-std::log(magnitudes[k]));
    }
    costs.offsets.push_back(static_cast<i32>(costs.columns.size()));
  }
  return costs;
}

// Moves a constant from the rows' prices to the columns', so that the largest magnitude is least, and returns that.
double centre(Assignment& prices) {
  if (prices.row_price.empty()) return 0;
  const auto [least_row, most_row] = std::minmax_element(prices.row_price.begin(), prices.row_price.end());
  const auto [least_col, most_col] = std::minmax_element(prices.col_price.begin(), prices.col_price.end());
  const double above = std::max(*most_row, -*least_col);
  const double below = std::min(*least_row, -*most_col);
  for (double& price : prices.row_price) price -= (above + below) / 2;
  for (double& price : prices.col_price) price += (above + below) / 2;
  return (above - below) / 2;
}

std::vector<double> scales_of(std::vector<double> prices, double limit) {
  for (double& price : prices) price = std::exp(std::clamp(price, -limit, limit));
  return prices;
}

}  // namespace

Matching maximum_product_matching(const HostPattern& a, std::span<const double> magnitudes, double largest_scale) {
  const bool tall = a.rows > a.cols;
  const HostSparse<double> costs = tall ? host_transpose(costs_of(a, magnitudes)) : costs_of(a, magnitudes);
  Assignment assignment = cheapest_assignment(costs);
  const auto tighten = [&] {
    raise_row_prices(costs, assignment);
    raise_col_prices(costs, assignment);
    return centre(assignment);
  };
  const double limit = std::log(largest_scale);
  const bool fits = tighten() <= limit;
  if (!fits) {
    std::fill(assignment.col_price.begin(), assignment.col_price.end(), 0.0);
    tighten();
  }

  const auto paired = [](i32 column) { return column >= 0; };
  Matching matching{.rank = std::count_if(assignment.column_of_row.begin(), assignment.column_of_row.end(), paired),
                    .column_of_row = std::move(assignment.column_of_row),
                    .row_of_column = std::move(assignment.row_of_column),
                    .row_scale = scales_of(std::move(assignment.row_price), limit),
                    .col_scale = scales_of(std::move(assignment.col_price), limit),
                    .unit_pairs = fits};
  if (tall) {
    std::swap(matching.column_of_row, matching.row_of_column);
    std::swap(matching.row_scale, matching.col_scale);
  }
  return matching;
}

void Matching::complete() {
  i32 column = 0;
  for (i32 row = 0; row < std::ssize(column_of_row); ++row) {
    if (column_of_row[row] >= 0) continue;
    while (row_of_column[column] >= 0) ++column;
    column_of_row[row] = column;
    row_of_column[column] = row;
  }
}

}  // namespace gabbro::impl
