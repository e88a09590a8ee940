#include "reference.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <future>
#include <limits>
#include <stdexcept>
#include <thread>

namespace gabbro::bench {
namespace {

using Complex = std::complex<double>;

// The results of work(first, last) on even shares of [0, count), a thread for each.
template <class Work>
auto in_parallel(Index count, Work work) {
  constexpr Index least_share = 4096;
  const Index processors = std::max(1U, std::thread::hardware_concurrency());
  const Index shares = std::clamp<Index>(count / least_share, 1, processors);
  std::vector<std::future<decltype(work(count, count))>> results;
  results.reserve(static_cast<std::size_t>(shares));
  for (Index share = 0; share < shares; ++share) {
    results.push_back(std::async(std::launch::async, work, count * share / shares, count * (share + 1) / shares));
  }
  for (const auto& result : results) result.wait();
  return results;
}

// Page faults cost more than the download that follows, unless all processors share them.
template <class T>
HostArray<T> faulted_in(Index count) {
  HostArray<T> array(new T[static_cast<std::size_t>(count)]);
  in_parallel(count, [&](Index first, Index last) {
    for (Index i = first; i < last; i += Index{4096 / sizeof(T)}) array[i] = T{};
  });
  return array;
}

// SplitMix64 of the position, so that the vector does not depend on the number of threads.
double uniform(Index position) {
  std::uint64_t bits = (static_cast<std::uint64_t>(position) + 20'240'607) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return (static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-52) - 1;
}

// A sum of products that carries the rounding error of every step along.
template <class T>
class CompensatedSum {
 public:
  void add(double a, double b) {
    const double product = a * b;
    const double sum = high_ + product;
    const double absorbed = sum - high_;
    low_ += std::fma(a, b, -product) + ((high_ - (sum - absorbed)) + (product - absorbed));
    high_ = sum;
  }
  [[nodiscard]] double value() const { return high_ + low_; }

 private:
  double high_ = 0;
  double low_ = 0;
};

template <>
class CompensatedSum<Complex> {
 public:
  void add(Complex a, Complex b) {
    real_.add(a.real(), b.real());
    real_.add(-a.imag(), b.imag());
    imag_.add(a.real(), b.imag());
    imag_.add(a.imag(), b.real());
  }
  [[nodiscard]] Complex value() const { return {real_.value(), imag_.value()}; }

 private:
  CompensatedSum<double> real_;
  CompensatedSum<double> imag_;
};

template <class T>
struct RowDefect {
  T value;           // (A x - y)[row]
  double magnitude;  // (|A| |x|)[row]
};

template <class T>
RowDefect<T> row_defect(const HostMatrix<T>& a, Index row, std::span<const T> x, T y, Index last_col = INT32_MAX) {
  CompensatedSum<T> sum;
  double magnitude = 0;
  for (Index k = a.offsets[row]; k < a.offsets[row + 1] && a.columns[k] <= last_col; ++k) {
    sum.add(a.values[k], x[a.columns[k]]);
    magnitude += std::abs(a.values[k]) * std::abs(x[a.columns[k]]);
  }
  sum.add(T{-1}, y);
  return {sum.value(), magnitude};
}

void require_size(std::size_t size, Index expected) {
  if (static_cast<Index>(size) != expected) throw std::invalid_argument("a vector does not fit the matrix");
}

// Unlike std::max, it keeps a NaN.
double worse(double a, double b) { return std::isnan(a) || a > b ? a : b; }

ProductError worse(ProductError a, ProductError b) { return {worse(a.error, b.error), a.correct && b.correct}; }

constexpr ProductError wrong_pattern{std::numeric_limits<double>::infinity(), false};

template <class T>
ProductError judged(RowDefect<T> defect, Index roundings) {
  const double error = defect.value == T{} ? 0 : std::abs(defect.value) / defect.magnitude;
  return {error, error <= static_cast<double>(roundings) * std::numeric_limits<double>::epsilon()};
}

// Each thread gets a copy of `judge`, so that may hold workspace.
template <class Judge>
ProductError worst_row(Index rows, const Judge& judge) {
  auto shares = in_parallel(rows, [&](Index first, Index last) {
    Judge own = judge;
    ProductError share;
    for (Index row = first; row < last; ++row) share = worse(share, own(row));
    return share;
  });
  ProductError whole;
  for (auto& share : shares) whole = worse(whole, share.get());
  return whole;
}

template <class T>
struct EntryOfSquare {
  CompensatedSum<T> sum;
  double magnitude = 0;
  Index terms = 0;
};

template <class T>
ProductError judge_row_of_square(const HostMatrix<T>& a, const HostMatrix<T>& c, Index row,
                                 std::vector<EntryOfSquare<T>>& entries) {
  const Index first = c.offsets[row];
  const Index last = c.offsets[row + 1];
  if (first < 0 || last < first || last > c.nnz) return wrong_pattern;
  const std::span<const std::int32_t> columns(c.columns.get() + first, c.columns.get() + last);
  if (std::ranges::adjacent_find(columns, std::greater_equal{}) != columns.end()) return wrong_pattern;
  entries.assign(columns.size(), {});
  for (Index k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
    const Index middle = a.columns[k];
    auto place = columns.begin();
    for (Index l = a.offsets[middle]; l < a.offsets[middle + 1]; ++l) {
      place = std::lower_bound(place, columns.end(), a.columns[l]);
      if (place == columns.end() || *place != a.columns[l]) return wrong_pattern;
      EntryOfSquare<T>& entry = entries[place - columns.begin()];
      entry.sum.add(a.values[k], a.values[l]);
      entry.magnitude += std::abs(a.values[k]) * std::abs(a.values[l]);
      ++entry.terms;
    }
  }
  ProductError worst;
  for (Index k = first; k < last; ++k) {
    EntryOfSquare<T>& entry = entries[k - first];
    if (entry.terms == 0) return wrong_pattern;
    entry.sum.add(T{-1}, c.values[k]);
    worst = worse(worst, judged<T>({entry.sum.value(), entry.magnitude}, entry.terms + 2));
  }
  return worst;
}

}  // namespace

template <class T>
HostMatrix<T>::HostMatrix(Index row_count, Index col_count, Index entry_count)
    : rows(row_count),
      cols(col_count),
      nnz(entry_count),
      offsets(faulted_in<std::int32_t>(rows + 1)),
      columns(faulted_in<std::int32_t>(nnz)),
      values(faulted_in<T>(nnz)) {}

template <class T>
Reference<T>::Reference(HostMatrix<T> matrix) : a_(std::move(matrix)), random_(static_cast<std::size_t>(a_.cols)) {
  in_parallel(a_.cols, [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) {
      if constexpr (is_complex<T>) {
        random_[i] = {uniform(2 * i), uniform((2 * i) + 1)};
      } else {
        random_[i] = uniform(i);
      }
    }
  });
}

template <class T>
std::vector<T> Reference<T>::row_sums() const {
  const std::vector<T> ones(static_cast<std::size_t>(a_.cols), T{1});
  std::vector<T> sums(static_cast<std::size_t>(a_.rows));
  in_parallel(a_.rows, [&](Index first, Index last) {
    for (Index row = first; row < last; ++row) sums[row] = row_defect<T>(a_, row, ones, T{}).value;
  });
  return sums;
}

template <class T>
std::vector<T> Reference<T>::inverse_diagonal() const {
  std::vector<T> inverse(static_cast<std::size_t>(a_.rows));
  in_parallel(a_.rows, [&](Index first, Index last) {
    for (Index row = first; row < last; ++row) {
      for (Index k = a_.offsets[row]; k < a_.offsets[row + 1]; ++k) {
        if (a_.columns[k] == row) inverse[row] = T{1} / a_.values[k];
      }
    }
  });
  return inverse;
}

template <class T>
ProductError Reference<T>::check_product(std::span<const T> y) const {
  require_size(y.size(), a_.rows);
  return worst_row(a_.rows, [&](Index row) {
    return judged(row_defect(a_, row, random(), y[row]), Index{a_.offsets[row + 1]} - a_.offsets[row] + 2);
  });
}

template <class T>
ProductError Reference<T>::check_lower_solve(std::span<const T> x) const {
  require_size(x.size(), a_.rows);
  require_size(x.size(), a_.cols);
  return worst_row(a_.rows, [&](Index row) {
    // A complex reciprocal and the product with it round several times.
    return judged(row_defect(a_, row, x, random_[row], row), Index{a_.offsets[row + 1]} - a_.offsets[row] + 6);
  });
}

template <class T>
ProductError Reference<T>::check_square(const HostMatrix<T>& c) const {
  if (a_.rows != a_.cols || c.rows != a_.rows || c.cols != a_.cols) return wrong_pattern;
  if (c.offsets[0] != 0 || c.offsets[c.rows] != c.nnz) return wrong_pattern;
  return worst_row(a_.rows, [&, entries = std::vector<EntryOfSquare<T>>()](Index row) mutable {
    return judge_row_of_square(a_, c, row, entries);
  });
}

template <class T>
double Reference<T>::residual(std::span<const T> b, std::span<const T> x) const {
  require_size(b.size(), a_.rows);
  require_size(x.size(), a_.cols);
  struct Squares {
    double r = 0;
    double b = 0;
  };
  auto shares = in_parallel(a_.rows, [&](Index first, Index last) {
    Squares share;
    for (Index row = first; row < last; ++row) {
      share.r += std::norm(row_defect(a_, row, x, b[row]).value);
      share.b += std::norm(b[row]);
    }
    return share;
  });
  Squares whole;
  for (auto& future : shares) {
    const Squares share = future.get();
    whole = {whole.r + share.r, whole.b + share.b};
  }
  return std::sqrt(whole.r / whole.b);
}

template struct HostMatrix<double>;
template struct HostMatrix<Complex>;
template class Reference<double>;
template class Reference<Complex>;

}  // namespace gabbro::bench
