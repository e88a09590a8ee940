// The arithmetic of batches.hpp's host matrices.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "support/batches.hpp"

namespace gabbro::test {
namespace {

void check_shapes(bool fit) {
  if (!fit) throw std::logic_error("the test's matrices do not fit each other");
}

bool identical(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

// By parts, since the complex product's test for NaN is slow.
Wide times(Wide x, Wide y) {
  return {x.real() * y.real() - x.imag() * y.imag(), x.real() * y.imag() + x.imag() * y.real()};
}

// As std::abs, which is slow for guarding against squares that leave the range.
double modulus(Wide x) {
  if (x.imag() == 0) return std::abs(x.real());
  const double square = x.real() * x.real() + x.imag() * x.imag();
  return square > 1e-290 && square < 1e290 ? std::sqrt(square) : std::abs(x);
}

// A few neighbouring columns of a product's left factor, which one pass adds to a column of the result.
class Strip {
 public:
  static constexpr Index most = 4;

  Strip(const Dense& a, Index first, bool skips_zeros)
      : a_(&a), first_(first), width_(std::min(most, a.cols - first)), end_(a.rows), skips_zeros_(skips_zeros) {
    while (skips_zeros && top_ < end_ && is_zero_row(top_)) ++top_;
    while (skips_zeros && top_ < end_ && is_zero_row(end_ - 1)) --end_;
  }

  void add_product(const Wide* column, Wide* sum) const {
    const Wide* const factors = column + first_;
    const Wide* const a = &(*a_)(0, first_);
    const Index n = a_->rows;
    if (skips_zeros_ && std::all_of(factors, factors + width_, [](Wide x) { return x == Wide(0); })) return;
    if (width_ < most) {
      for (Index k = 0; k < width_; ++k) {
        for (Index i = top_; i < end_; ++i) sum[i] += times(a[i + k * n], factors[k]);
      }
      return;
    }
    const std::array x{factors[0], factors[1], factors[2], factors[3]};
    if (skips_zeros_ && std::ranges::all_of(x, [](Wide one) { return one.imag() == 0; })) {
      for (Index i = top_; i < end_; ++i) {
        sum[i] += a[i] * x[0].real() + a[i + n] * x[1].real() + a[i + 2 * n] * x[2].real() + a[i + 3 * n] * x[3].real();
      }
      return;
    }
    for (Index i = top_; i < end_; ++i) {
      sum[i] += times(a[i], x[0]) + times(a[i + n], x[1]) + times(a[i + 2 * n], x[2]) + times(a[i + 3 * n], x[3]);
    }
  }

 private:
  [[nodiscard]] bool is_zero_row(Index i) const {
    for (Index k = 0; k < width_; ++k) {
      if ((*a_)(i, first_ + k) != Wide(0)) return false;
    }
    return true;
  }

  const Dense* a_;
  Index first_;
  Index width_;
  Index top_ = 0;
  Index end_;
  bool skips_zeros_;
};

}  // namespace

Dense::Dense(Index height, Index width, Wide value) : rows(height), cols(width), values(height * width, value) {}
Dense::Dense(const Dense& other) = default;
Dense& Dense::operator=(const Dense& other) = default;

Dense Dense::block(Index first_row, Index first_col, Index height, Index width) const {
  check_shapes(first_row + height <= rows && first_col + width <= cols);
  Dense part(height, width);
  for (Index j = 0; j < width; ++j) {
    for (Index i = 0; i < height; ++i) part(i, j) = (*this)(first_row + i, first_col + j);
  }
  return part;
}

Dense identity(Index order) {
  Dense a(order, order);
  for (Index i = 0; i < order; ++i) a(i, i) = 1;
  return a;
}

Dense operator*(const Dense& a, const Dense& b) {
  check_shapes(a.cols == b.rows);
  Dense c(a.rows, b.cols);
  if (c.values.empty()) return c;
  // Most factors are triangles or real, but a zero must not hide a NaN.
  const bool skips_zeros = b.cols > 2 && all_finite(a) && all_finite(b);
  constexpr Index cached_columns = 32;
  std::vector<Strip> strips;
  for (Index first = 0; first < a.cols; first += cached_columns) {
    strips.clear();
    for (Index k = first; k < std::min(a.cols, first + cached_columns); k += Strip::most) {
      strips.emplace_back(a, k, skips_zeros);
    }
    for (Index j = 0; j < c.cols; ++j) {
      for (const Strip& strip : strips) strip.add_product(&b(0, j), &c(0, j));
    }
  }
  return c;
}

Dense operator*(Wide alpha, Dense a) {
  for (Wide& value : a.values) value = times(value, alpha);
  return a;
}

Dense operator+(Dense a, const Dense& b) {
  check_shapes(a.rows == b.rows && a.cols == b.cols);
  for (std::size_t k = 0; k < a.values.size(); ++k) a.values[k] += b.values[k];
  return a;
}

Dense operator-(Dense a, const Dense& b) {
  check_shapes(a.rows == b.rows && a.cols == b.cols);
  for (std::size_t k = 0; k < a.values.size(); ++k) a.values[k] -= b.values[k];
  return a;
}

Dense apply(Op op, const Dense& a) {
  if (op == Op::none) return a;
  Dense turned(a.cols, a.rows);
  constexpr Index tile = 16;
  for (Index left = 0; left < a.cols; left += tile) {
    for (Index i = 0; i < a.rows; ++i) {
      for (Index j = left; j < std::min(a.cols, left + tile); ++j) {
        turned(j, i) = op == Op::adjoint ? std::conj(a(i, j)) : a(i, j);
      }
    }
  }
  return turned;
}

Dense rounded(const Kind& kind, Dense a) {
  for (Wide& value : a.values) value = kind.round(value);
  return a;
}

Dense triangle_of(Dense a, Triangle triangle, Diagonal diagonal) {
  for (Index j = 0; j < a.cols; ++j) {
    for (Index i = 0; i < a.rows; ++i) {
      if (triangle == Triangle::lower ? i < j : i > j) a(i, j) = 0;
      if (i == j && diagonal == Diagonal::unit) a(i, j) = 1;
    }
  }
  return a;
}

Matrices only_triangle(Matrices all, Triangle triangle, Diagonal diagonal, double mark) {
  for (Dense& a : all) {
    for (Index j = 0; j < a.cols; ++j) {
      for (Index i = 0; i < a.rows; ++i) {
        const bool beyond = triangle == Triangle::lower ? i < j : i > j;
        if (beyond || (i == j && diagonal == Diagonal::unit)) a(i, j) = mark;
      }
    }
  }
  return all;
}

double norm1(const Dense& a) {
  double norm = 0;
  for (Index j = 0; j < a.cols; ++j) {
    double sum = 0;
    for (Index i = 0; i < a.rows; ++i) sum += modulus(a(i, j));
    if (std::isnan(sum)) return sum;
    norm = std::max(norm, sum);
  }
  return norm;
}

bool all_finite(const Dense& a) {
  return std::ranges::all_of(a.values, [](Wide x) { return std::isfinite(x.real()) && std::isfinite(x.imag()); });
}

bool identical(const Dense& a, const Dense& b) {
  return a.rows == b.rows && a.cols == b.cols && std::ranges::equal(a.values, b.values, [](Wide x, Wide y) {
           return identical(x.real(), y.real()) && identical(x.imag(), y.imag());
         });
}

bool identical(const Matrices& a, const Matrices& b) {
  return std::ranges::equal(a, b, [](const Dense& x, const Dense& y) { return identical(x, y); });
}

Index first_small_pivot(const Kind& kind, const Dense& lu) {
  const auto abs_sum = [](Wide x) { return std::abs(x.real()) + std::abs(x.imag()); };
  for (Index k = 0; k < std::min(lu.rows, lu.cols); ++k) {
    for (Index i = k + 1; i < lu.rows; ++i) {
      if (abs_sum(times(lu(i, k), lu(k, k))) > abs_sum(lu(k, k)) * (1 + 16 * kind.eps)) return k;
    }
  }
  return -1;
}

double test_ratio(const Kind& kind, const Dense& error, double scale, Index n) {
  const double size = norm1(error);
  if (size == 0) return 0;
  const double ratio = size / scale / (static_cast<double>(std::max<Index>(n, 1)) * kind.eps);
  return std::isnan(ratio) || std::isinf(scale) ? std::numeric_limits<double>::infinity() : ratio;
}

double solution_ratio(const Kind& kind, const Dense& a, const Dense& x, const Dense& b) {
  const Dense residual = a * x - b;
  const double norm = norm1(a);
  double worst = 0;
  for (Index j = 0; j < b.cols; ++j) {
    const double scale = norm * norm1(x.block(0, j, x.rows, 1));
    worst = std::max(worst, test_ratio(kind, residual.block(0, j, b.rows, 1), scale, a.cols));
  }
  return worst;
}

}  // namespace gabbro::test
