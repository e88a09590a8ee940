// Shortest augmenting paths, by Dijkstra's search on the costs less the prices, as Duff and Koster have it.
#include "sparse/ordering/assignment.hpp"

#include <algorithm>
#include <limits>

namespace gabbro::impl {
namespace {

constexpr i32 none = -1;
constexpr double far = std::numeric_limits<double>::infinity();

class Search {
 public:
  Search(const HostSparse<double>& costs, Assignment& assignment)
      : a_(costs), at_(assignment), columns_(costs.cols), closed_starts_{0} {}

  // Pairs what costs nothing beyond the prices. The diagonal comes first, so that ties leave a matrix as it is.
  void start_greedily() {
    for (const bool only_diagonal : {true, false}) {
      for (i32 i = 0; i < a_.rows; ++i) {
        for (i32 k = a_.offsets[i]; k < a_.offsets[i + 1] && at_.column_of_row[i] == none; ++k) {
          const i32 j = a_.columns[k];
          if ((only_diagonal && j != i) || at_.row_of_column[j] != none || slack(i, k) > 0) continue;
          at_.column_of_row[i] = j;
          at_.row_of_column[j] = i;
        }
      }
    }
  }

  void augment_from(i32 root) {
    shortest_ = far;
    scan(root, 0);
    for (std::size_t next = 0; next < settled_.size() || settle_nearest(); ++next) {
      const i32 j = settled_[next];
      if (columns_[j].distance >= shortest_) break;
      scan(at_.row_of_column[j], columns_[j].distance);
    }
    if (shortest_ < far) {
      reprice(root);
      flip_path();
    } else {
      close_settled();
    }
    for (const i32 j : touched_) {
      columns_[j].distance = far;
      columns_[j].settled = columns_[j].closed_set != none;
    }
    touched_.clear();
    settled_.clear();
    heap_.clear();
  }

  // Searches ignored the closed sets, whose prices may now be too high. A set's rows lead only to earlier sets.
  void reprice_closed_sets() {
    if (closed_.empty()) return;
    std::vector<double> excess(closed_starts_.size() - 1);
    const auto note_excess = [&](i32 i) {
      for (i32 k = a_.offsets[i]; k < a_.offsets[i + 1]; ++k) {
        const i32 set = columns_[a_.columns[k]].closed_set;
        if (set != none) excess[set] = std::max(excess[set], -slack(i, k));
      }
    };
    for (i32 j = 0; j < a_.cols; ++j) {
      if (at_.row_of_column[j] != none && columns_[j].closed_set == none) note_excess(at_.row_of_column[j]);
    }
    for (Index set = std::ssize(excess) - 1; set >= 0; --set) {
      for (Index k = closed_starts_[set]; k < closed_starts_[set + 1]; ++k) {
        at_.col_price[closed_[k]] -= excess[set];
        at_.row_price[at_.row_of_column[closed_[k]]] += excess[set];
      }
      for (Index k = closed_starts_[set]; k < closed_starts_[set + 1]; ++k) note_excess(at_.row_of_column[closed_[k]]);
    }
  }

 private:
  struct Column {
    double distance = far;
    i32 from = none;  // The row before it on the shortest path.
    i32 closed_set = none;
    bool settled = false;
  };

  [[nodiscard]] double slack(i32 i, i32 k) const {
    return a_.values[k] - at_.row_price[i] - at_.col_price[a_.columns[k]];
  }

  void scan(i32 i, double distance) {
    for (i32 k = a_.offsets[i]; k < a_.offsets[i + 1]; ++k) {
      const i32 j = a_.columns[k];
      Column& column = columns_[j];
      const double through = distance + std::max(0.0, slack(i, k));
      if (column.settled || through >= std::min(column.distance, shortest_)) continue;
      if (column.distance == far) touched_.push_back(j);
      column.distance = through;
      column.from = i;
      if (at_.row_of_column[j] == none) {
        shortest_ = through;
        end_ = j;
      } else if (through == distance) {  // Ties are common, and need no heap.
        settle(j);
      } else {
        heap_.emplace_back(-through, j);
        std::push_heap(heap_.begin(), heap_.end());
      }
    }
  }

  void settle(i32 j) {
    columns_[j].settled = true;
    settled_.push_back(j);
  }

  bool settle_nearest() {
    while (!heap_.empty()) {
      std::pop_heap(heap_.begin(), heap_.end());
      const i32 j = heap_.back().second;
      heap_.pop_back();
      if (columns_[j].settled) continue;
      settle(j);
      return true;
    }
    return false;
  }

  void reprice(i32 root) {
    at_.row_price[root] += shortest_;
    for (const i32 j : settled_) {
      const double gain = std::max(0.0, shortest_ - columns_[j].distance);
      at_.col_price[j] -= gain;
      at_.row_price[at_.row_of_column[j]] += gain;
    }
  }

  void flip_path() {
    for (i32 j = end_; j != none;) {
      const i32 i = columns_[j].from;
      at_.row_of_column[j] = i;
      j = std::exchange(at_.column_of_row[i], j);
    }
  }

  // No path will ever lead through these columns. Searching them again would take quadratic time.
  void close_settled() {
    for (const i32 j : settled_) columns_[j].closed_set = static_cast<i32>(closed_starts_.size() - 1);
    closed_.insert(closed_.end(), settled_.begin(), settled_.end());
    closed_starts_.push_back(std::ssize(closed_));
  }

  const HostSparse<double>& a_;
  Assignment& at_;
  std::vector<Column> columns_;
  std::vector<i32> touched_;
  std::vector<i32> settled_;  // By distance.
  std::vector<std::pair<double, i32>> heap_;
  double shortest_ = far;  // To a free column,
  i32 end_ = none;         // which is this one.
  std::vector<i32> closed_;
  std::vector<Index> closed_starts_;
};

// Half of each diagonal cost is a proof for the diagonal of any definite matrix, and keeps its symmetry.
bool take_diagonal(const HostSparse<double>& a, Assignment& assignment) {
  std::vector<double> halves(a.rows);
  for (i32 i = 0; i < a.rows; ++i) {
    const auto end = a.columns.begin() + a.offsets[i + 1];
    const auto found = std::find(a.columns.begin() + a.offsets[i], end, i);
    if (found == end) return false;
    halves[i] = a.values[found - a.columns.begin()] / 2;
  }
  for (i32 i = 0; i < a.rows; ++i) {
    for (i32 k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      if (a.values[k] < halves[i] + halves[a.columns[k]]) return false;
    }
  }
  for (i32 i = 0; i < a.rows; ++i) assignment.column_of_row[i] = assignment.row_of_column[i] = i;
  assignment.row_price = assignment.col_price = halves;
  return true;
}

}  // namespace

void raise_row_prices(const HostSparse<double>& costs, Assignment& assignment) {
  for (i32 i = 0; i < costs.rows; ++i) {
    double least = far;
    for (i32 k = costs.offsets[i]; k < costs.offsets[i + 1]; ++k) {
      least = std::min(least, costs.values[k] - assignment.col_price[costs.columns[k]]);
    }
    assignment.row_price[i] = least < far ? least : 0;
  }
}

void raise_col_prices(const HostSparse<double>& costs, Assignment& assignment) {
  std::vector<double>& prices = assignment.col_price;
  prices.assign(costs.cols, far);
  for (i32 i = 0; i < costs.rows; ++i) {
    for (i32 k = costs.offsets[i]; k < costs.offsets[i + 1]; ++k) {
      prices[costs.columns[k]] = std::min(prices[costs.columns[k]], costs.values[k] - assignment.row_price[i]);
    }
  }
  std::replace(prices.begin(), prices.end(), far, 0.0);
}

Assignment cheapest_assignment(const HostSparse<double>& costs) {
  Assignment assignment{std::vector<i32>(costs.rows, none), std::vector<i32>(costs.cols, none),
                        std::vector<double>(costs.rows), std::vector<double>(costs.cols)};
  const bool square = costs.rows == costs.cols;
  if (square && take_diagonal(costs, assignment)) return assignment;
  raise_row_prices(costs, assignment);
  // Where some columns will stay free, the proof needs them all to start at one price.
  if (square) raise_col_prices(costs, assignment);

  Search search(costs, assignment);
  search.start_greedily();
  for (i32 i = 0; i < costs.rows; ++i) {
    if (assignment.column_of_row[i] == none) search.augment_from(i);
  }
  search.reprice_closed_sets();
  return assignment;
}

}  // namespace gabbro::impl
