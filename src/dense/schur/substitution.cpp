// All vectors advance together by a block of rows, so that products do most of the work. A pivot that is nearly zero is
// moved by a rounding error, and a vector is scaled down before it can overflow.
#include "dense/schur/substitution.hpp"

#include <algorithm>
#include <array>

#include "blas/level3.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl::dense::schur {
namespace {

constexpr Index block_rows = 32;

// No solved element is larger, so no sum overflows.
constexpr double largest_element = 0x1p300;

template <class T>
bool starts_pair(std::span<const Wide> values, Index k) {
  return !has_imaginary<T> && values[k].y > 0;
}

template <class T>
bool ends_pair(std::span<const Wide> values, Index k) {
  return k > 0 && starts_pair<T>(values, k - 1);
}

// One vector's rows from `first` up to `end`, which hold the right side, and then the solution.
template <class T>
class Segment {
 public:
  Segment(Square<T> t, std::span<const Wide> values, double epsilon, Square<T> vectors, Index col, Index first,
          Index end)
      : t_(t),
        values_(values),
        value_(values[col]),
        least_pivot_(fmax(epsilon * abs_sum(value_), negligible)),
        vectors_(vectors),
        col_(col),
        paired_(starts_pair<T>(values, col)),
        first_(first),
        end_(end) {}

  void solve() {
    for (Index i = first_; i < end_; ++i) {
      x(i) =
          paired_ ? Wide{real_part(vectors_(i, col_)), real_part(vectors_(i, col_ + 1))} : widened(vectors_(i, col_));
    }
    if (col_ < end_) start();
    for (Index k = std::min(col_, end_) - 1; k >= first_; --k) {
      if (ends_pair<T>(values_, k)) {
        solve_two(--k);
        eliminate(k + 1, k);
      } else {
        divide_row(k, shifted(k));
      }
      eliminate(k, k);
    }
    for (Index i = first_; i < end_; ++i) {
      vectors_(i, col_) = make<T>(x(i).x, x(i).y);
      if (paired_) vectors_(i, col_ + 1) = make<T>(x(i).y);
    }
  }

 private:
  Wide& x(Index i) { return rows_[i - first_]; }
  [[nodiscard]] Wide shifted(Index k) const { return widened(t_(k, k)) - value_; }
  [[nodiscard]] Wide safe(Wide pivot) const { return abs_sum(pivot) < least_pivot_ ? Wide{least_pivot_, 0} : pivot; }

  // The eigenvector of the value's own block, from the row with the larger element off the diagonal.
  void start() {
    const Index k = col_;
    x(k) = {1, 0};
    if (paired_) {
      const double half_gap = 0.5 * real_part(t_(k, k) - t_(k + 1, k + 1));
      const bool upper = abs_sum(t_(k, k + 1)) >= abs_sum(t_(k + 1, k));
      x(k + 1) = {1, 0};
      x(upper ? k + 1 : k) = upper ? Wide{-half_gap, value_.y} / real_part(t_(k, k + 1))
                                   : Wide{half_gap, value_.y} / real_part(t_(k + 1, k));
      eliminate(k + 1, k);
    }
    eliminate(k, k);
  }

  // Subtracts column k's terms from the rows before `end`.
  void eliminate(Index k, Index end) {
    const Wide weight = x(k);
    for (Index i = first_; i < end; ++i) {
      if constexpr (has_imaginary<T>) {
        x(i) -= mul(t_(i, k), weight);
      } else {
        x(i) -= t_(i, k) * weight;
      }
    }
  }

  void divide_row(Index k, Wide pivot) {
    pivot = safe(pivot);
    const double size = abs_sum(x(k));
    if (size <= largest_element * abs_sum(pivot)) {
      x(k) = divide(x(k), pivot);
      return;
    }
    const Wide solved = divide(x(k) / size, pivot / abs_sum(pivot));
    const double factor = abs_sum(pivot) / size;
    const Index end_col = col_ + (paired_ ? 2 : 1);
    for (Index j = col_; j < end_col; ++j) {
      for (Index i = 0; i < end_col; ++i) vectors_(i, j) = factor * vectors_(i, j);
    }
    for (Wide& element : rows_) element = factor * element;
    x(k) = solved;
  }

  // Elimination with pivoting in the block of order 2 at k.
  void solve_two(Index k) {
    std::array upper{shifted(k), widened(t_(k, k + 1))};
    std::array lower{widened(t_(k + 1, k)), shifted(k + 1)};
    if (abs_sum(lower[0]) > abs_sum(upper[0])) {
      std::swap(upper, lower);
      std::swap(x(k), x(k + 1));
    }
    const Wide multiplier = divide(lower[0], safe(upper[0]));
    x(k + 1) -= mul(multiplier, x(k));
    divide_row(k + 1, lower[1] - mul(multiplier, upper[1]));
    x(k) -= mul(upper[1], x(k + 1));
    divide_row(k, upper[0]);
  }

  Square<T> t_;
  std::span<const Wide> values_;
  Wide value_;
  double least_pivot_;
  Square<T> vectors_;
  Index col_;
  bool paired_;
  Index first_;
  Index end_;
  std::array<Wide, block_rows + 1> rows_{};
};

template <class T>
void shrink(Square<T> x, Index first_col, Index end_col) {
  double size = 0;
  for (Index j = first_col; j < end_col; ++j) {
    for (Index i = 0; i < end_col; ++i) size = larger(size, abs_sum(x(i, j)));
  }
  const double factor = 1 / size;
  for (Index j = first_col; j < end_col; ++j) {
    for (Index i = 0; i < end_col; ++i) x(i, j) = factor * x(i, j);
  }
}

template <class T>
OwnedSquare<T> right_vectors(Queue& host, Square<T> t, std::span<const Wide> values, double epsilon) {
  const Index n = t.order;
  OwnedSquare<T> vectors(n);
  const Square<T> x = vectors.all();
  for (Index end = n; end > 0;) {
    Index first = std::max<Index>(end - block_rows, 0);
    if (ends_pair<T>(values, first)) --first;
    const Index groups = cpu_groups_for(host, (n - first) * block_rows * block_rows);
    launch_on_cpu(host, groups, [&](HostGroup group) {
      const Index end_col = first + share_begin(n - first, group.id + 1, groups);
      for (Index j = first + share_begin(n - first, group.id, groups); j < end_col; ++j) {
        if (!ends_pair<T>(values, j)) Segment<T>(t, values, epsilon, x, j, first, end).solve();
      }
    });
    subtract_product(host, t.view().block(0, first, first, end - first),
                     x.view().block(first, first, end - first, n - first), x.view().block(0, first, first, n - first));
    end = first;
  }
  for (Index j = 0; j < n; ++j) {
    if (!ends_pair<T>(values, j)) shrink(x, j, j + (starts_pair<T>(values, j) ? 2 : 1));
  }
  return vectors;
}

}  // namespace

// T's left vectors are the right ones of its adjoint, which is upper triangular in the reverse order. Reversing a
// pair's columns gives i times the conjugate vector, which is the one that is wanted.
template <class T>
OwnedSquare<T> eigenvectors_of_form(Queue& host, Side side, Square<T> t, std::span<const Wide> values, double epsilon) {
  if (side == Side::right) return right_vectors(host, t, values, epsilon);
  const Index last = t.order - 1;
  OwnedSquare<T> reversed(t.order);
  const Square<T> r = reversed.all();
  std::vector<Wide> conjugates(t.order);
  for (Index j = 0; j <= last; ++j) {
    conjugates[j] = conjugate(values[last - j]);
    for (Index i = 0; i <= std::min(j + 1, last); ++i) r(i, j) = conjugate(t(last - j, last - i));
  }
  OwnedSquare<T> vectors = right_vectors<T>(host, r, conjugates, epsilon);
  const Square<T> x = vectors.all();
  std::reverse(x.data, &x(last, last) + 1);
  return vectors;
}

template OwnedSquare<double> eigenvectors_of_form(Queue&, Side, Square<double>, std::span<const Wide>, double);
template OwnedSquare<Wide> eigenvectors_of_form(Queue&, Side, Square<Wide>, std::span<const Wide>, double);

}  // namespace gabbro::impl::dense::schur
