#include "precond/incomplete/threshold_lu.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <queue>

#include "sparse/ordering/matching.hpp"
#include "sparse/ordering/ordering.hpp"

namespace gabbro::impl {
namespace {

// The diagonal entry is the pivot if it has this share of the largest in its row of U. A refresh asks for less.
constexpr double pivot_share = 0.1;
constexpr double refreshed_pivot_share = 1e-4;

// A row may spend this part of the entries that the rows before it have saved.
constexpr double savings_share = 1.0 / 16;

template <class T>
ScaledOrder by_largest_in_row(const HostSparse<T>& a, std::vector<i32> order, double largest_scale) {
  ScaledOrder rows{std::move(order), {}};
  for (const i32 row : rows.order) {
    double largest = 1 / largest_scale;
    for (i32 k = a.offsets[row]; k < a.offsets[row + 1]; ++k) largest = std::max(largest, abs_sum(a.values[k]));
    rows.scales.push_back(1 / largest);
  }
  return rows;
}

// Large entries go to the diagonal and are scaled to 1, and then rows and columns are ordered alike for little fill.
template <class T>
void arrange(const HostSparse<T>& a, double largest_scale, ThresholdLu<T>& factors) {
  Matching matching = maximum_product_matching(a);
  matching.complete();
  std::vector<i32> matched(a.columns.size());
  std::ranges::transform(a.columns, matched.begin(), [&](i32 column) { return matching.row_of_column[column]; });
  factors.rows.order = minimum_degree(graph_of({a.rows, a.cols, a.offsets, matched}));
  for (const i32 row : factors.rows.order) {
    factors.rows.scales.push_back(matching.row_scale[row]);
    factors.columns.order.push_back(matching.column_of_row[row]);
    factors.columns.scales.push_back(matching.col_scale[matching.column_of_row[row]]);
  }
  const auto fits = [&](double scale) { return scale <= largest_scale && scale >= 1 / largest_scale; };
  if (std::ranges::all_of(factors.rows.scales, fits) && std::ranges::all_of(factors.columns.scales, fits)) return;
  factors.rows = by_largest_in_row(a, std::move(factors.rows.order), largest_scale);
  std::ranges::fill(factors.columns.scales, 1);
}

// The matrix's rows as the factors number and scale them.
template <class T>
class Arranged {
 public:
  Arranged(const HostSparse<T>& a, const ThresholdLu<T>& factors)
      : a_(a), factors_(factors), places_(inverse_of(factors.columns.order)) {}

  // Calls visit(column, value) for each entry, and returns the row's norm, which is its largest magnitude.
  template <class Visit>
  [[nodiscard]] double for_row(i32 row, const Visit& visit) const {
    const i32 old = factors_.rows.order[row];
    double norm = 0;
    for (i32 k = a_.offsets[old]; k < a_.offsets[old + 1]; ++k) {
      const i32 column = places_[a_.columns[k]];
      const T value = factors_.rows.scales[row] * a_.values[k] * factors_.columns.scales[column];
      norm = std::max(norm, abs_sum(value));
      visit(column, value);
    }
    return norm;
  }

 private:
  const HostSparse<T>& a_;
  const ThresholdLu<T>& factors_;
  std::vector<i32> places_;
};

// Row by row. Columns keep the names that they came with, while pivoting changes their places.
template <class T>
class Elimination {
 public:
  Elimination(const HostSparse<T>& a, const ThresholdRules& rules, ThresholdLu<T>& factors)
      : a_(a, factors), rules_(rules), factors_(factors), n_(a.rows), work_(n_), seen_in_(n_, -1), name_at_(n_) {
    std::iota(name_at_.begin(), name_at_.end(), 0);
    place_of_ = name_at_;
  }

  void run() {
    for (row_ = 0; row_ < n_; ++row_) {
      const double norm = a_.for_row(row_, [&](i32 name, T value) {
        touch(name) = value;
        savings_ += rules_.fill_factor;
        allowance_ += rules_.fill_factor;
      });
      eliminate(rules_.drop_tolerance * norm);
      const T pivot = take_pivot(norm);
      keep(pivot, rules_.drop_tolerance * std::min(norm, abs_sum(pivot)));
    }
    finish();
  }

 private:
  struct Entry {
    i32 name;
    T value;
  };
  struct Candidate {
    double size;
    i32 name;
  };

  T& touch(i32 name) {
    if (std::exchange(seen_in_[name], row_) == row_) return work_[name];
    if (place_of_[name] < row_) {
      pending_.push(place_of_[name]);
    } else {
      upper_.push_back(name);
    }
    return work_[name] = T{};
  }

  // An entry beside a small pivot counts by its multiplier.
  void eliminate(double least) {
    while (!pending_.empty()) {
      const i32 place = pending_.top();
      pending_.pop();
      const i32 name = name_at_[place];
      const T pivot = entries_[diagonal_[place]].value;
      const double size = abs_sum(work_[name]) / std::min(1.0, abs_sum(pivot));
      if (!(size > least)) continue;
      const T multiplier = work_[name] = divide(work_[name], pivot);
      candidates_.push_back({size, name});
      for (i32 k = diagonal_[place] + 1; k < offsets_[place + 1]; ++k) {
        T& target = touch(entries_[k].name);
        target = mul_add(-multiplier, entries_[k].value, target);
      }
    }
  }

  T take_pivot(double norm) {
    const i32 usual = name_at_[row_];
    const double own = abs_sum(touch(usual));
    const i32 largest = *std::ranges::max_element(upper_, {}, [&](i32 name) { return abs_sum(work_[name]); });
    if (own < pivot_share * abs_sum(work_[largest])) {
      std::swap(name_at_[row_], name_at_[place_of_[largest]]);
      std::swap(place_of_[usual], place_of_[largest]);
    }
    const T pivot = work_[name_at_[row_]];
    // A singular matrix leaves a pivot of many rounding errors.
    if (abs_sum(pivot) > 256 * epsilon_of<T> * norm) return pivot;
    return make<T>(norm > 0 ? std::clamp(rules_.drop_tolerance, 1e-8, 1.0) * norm : 1);
  }

  void keep(T pivot, double least) {
    const i32 pivot_name = name_at_[row_];
    for (const i32 name : upper_) {
      const double size = abs_sum(work_[name]);
      if (name != pivot_name && size > least) candidates_.push_back({size / std::min(1.0, abs_sum(pivot)), name});
    }
    const double room = std::exchange(allowance_, 0);
    const double most = std::max(0.0, room - 1 + savings_share * (savings_ - room));
    if (static_cast<double>(candidates_.size()) > most) {
      const auto end = candidates_.begin() + static_cast<Index>(most);
      std::ranges::nth_element(candidates_, end, [](const Candidate& x, const Candidate& y) {
        return x.size > y.size || (x.size == y.size && x.name < y.name);
      });
      candidates_.erase(end, candidates_.end());
    }
    if (std::ssize(entries_) + std::ssize(candidates_) + 1 >= std::numeric_limits<i32>::max()) {
      fail(Status::unsupported, "the factors pass 2^31 entries; lower fill_factor, or raise drop_tolerance");
    }
    const auto append = [&](bool lower) {
      for (const Candidate& kept : candidates_) {
        if ((place_of_[kept.name] < row_) == lower) entries_.push_back({kept.name, work_[kept.name]});
      }
    };
    append(true);
    diagonal_.push_back(static_cast<i32>(entries_.size()));
    entries_.push_back({pivot_name, pivot});
    append(false);
    offsets_.push_back(static_cast<i32>(entries_.size()));
    savings_ -= static_cast<double>(candidates_.size() + 1);
    candidates_.clear();
    upper_.clear();
  }

  void finish() {
    for (Entry& entry : entries_) entry.name = place_of_[entry.name];
    for (i32 row = 0; row < n_; ++row) {
      std::ranges::sort(entries_.begin() + offsets_[row], entries_.begin() + offsets_[row + 1], {}, &Entry::name);
    }
    factors_.lu = {n_, n_, std::move(offsets_), std::vector<i32>(entries_.size()), std::vector<T>(entries_.size())};
    std::ranges::transform(entries_, factors_.lu.columns.begin(), &Entry::name);
    std::ranges::transform(entries_, factors_.lu.values.begin(), &Entry::value);
    const ScaledOrder named = factors_.columns;
    for (i32 place = 0; place < n_; ++place) {
      factors_.columns.order[place] = named.order[name_at_[place]];
      factors_.columns.scales[place] = named.scales[name_at_[place]];
    }
  }

  Arranged<T> a_;
  ThresholdRules rules_;
  ThresholdLu<T>& factors_;
  Index n_;
  i32 row_ = 0;
  double allowance_ = 0;  // This row's own entries.
  double savings_ = 0;    // With those.
  std::vector<T> work_;
  std::vector<i32> seen_in_;
  std::vector<i32> name_at_;
  std::vector<i32> place_of_;
  std::priority_queue<i32, std::vector<i32>, std::greater<>> pending_;
  std::vector<i32> upper_;
  std::vector<Candidate> candidates_;
  std::vector<Entry> entries_;
  std::vector<i32> offsets_{0};
  std::vector<i32> diagonal_;
};

template <class T>
double weigh_left_out(const Arranged<T>& a, const HostSparse<T>& lu) {
  std::vector<i32> seen_in(lu.rows, -1);
  double total = 0;
  for (i32 row = 0; row < lu.rows; ++row) {
    for (i32 k = lu.offsets[row]; k < lu.offsets[row + 1]; ++k) seen_in[lu.columns[k]] = row;
    double squares = 0;
    const double norm = a.for_row(row, [&](i32 column, T value) {
      if (seen_in[column] != row) squares += abs_squared(value);
    });
    if (squares > 0) total += squares / norm / norm;
  }
  return total;
}

}  // namespace

template <class T>
ThresholdLu<T> threshold_lu(const HostSparse<T>& a, const ThresholdRules& rules) {
  ThresholdLu<T> factors;
  arrange(a, rules.largest_scale, factors);
  Elimination<T>(a, rules, factors).run();
  factors.left_out = weigh_left_out(Arranged<T>(a, factors), factors.lu);
  return factors;
}

// Whatever falls outside the pattern lands in elements of `work` that are cleared before they are read.
template <class T>
bool refactor(const HostSparse<T>& a, ThresholdLu<T>& factors) {
  const Arranged<T> arranged(a, factors);
  HostSparse<T>& lu = factors.lu;
  if (!(weigh_left_out(arranged, lu) <= 4 * factors.left_out + 0.01)) return false;
  std::vector<T> work(lu.rows);
  std::vector<i32> diagonal(lu.rows);
  for (i32 row = 0; row < lu.rows; ++row) {
    const i32 end = lu.offsets[row + 1];
    for (i32 k = lu.offsets[row]; k < end; ++k) work[lu.columns[k]] = T{};
    const double norm = arranged.for_row(row, [&](i32 column, T value) { work[column] = value; });
    i32 at = lu.offsets[row];
    for (; lu.columns[at] < row; ++at) {
      const i32 pivot = lu.columns[at];
      const T multiplier = lu.values[at] = divide(work[pivot], lu.values[diagonal[pivot]]);
      for (i32 k = diagonal[pivot] + 1; k < lu.offsets[pivot + 1]; ++k) {
        work[lu.columns[k]] = mul_add(-multiplier, lu.values[k], work[lu.columns[k]]);
      }
    }
    diagonal[row] = at;
    double least = epsilon_of<T> * norm;
    for (; at < end; ++at) {
      lu.values[at] = work[lu.columns[at]];
      least = std::max(least, refreshed_pivot_share * abs_sum(lu.values[at]));
    }
    if (!(abs_sum(work[row]) > least)) return false;
  }
  return true;
}

#define INSTANTIATE(T)                                                               \
  template ThresholdLu<T> threshold_lu(const HostSparse<T>&, const ThresholdRules&); \
  template bool refactor(const HostSparse<T>&, ThresholdLu<T>&);
INSTANTIATE(double)
INSTANTIATE(Complex<double>)

}  // namespace gabbro::impl
