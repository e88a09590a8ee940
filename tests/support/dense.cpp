// The arithmetic of batches.hpp's host matrices.
#include <algorithm>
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

}  // namespace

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
  for (Index j = 0; j < c.cols; ++j) {
    for (Index k = 0; k < a.cols; ++k) {
      const double re = b(k, j).real();
      const double im = b(k, j).imag();
      // By parts, since the complex product's test for NaN is slow.
      for (Index i = 0; i < c.rows; ++i) {
        c(i, j) += Wide(a(i, k).real() * re - a(i, k).imag() * im, a(i, k).real() * im + a(i, k).imag() * re);
      }
    }
  }
  return c;
}

Dense operator*(Wide alpha, Dense a) {
  for (Wide& value : a.values) value *= alpha;
  return a;
}

Dense operator+(Dense a, const Dense& b) {
  check_shapes(a.rows == b.rows && a.cols == b.cols);
  for (std::size_t k = 0; k < a.values.size(); ++k) a.values[k] += b.values[k];
  return a;
}

Dense operator-(Dense a, const Dense& b) { return std::move(a) + Wide(-1) * b; }

Dense apply(Op op, const Dense& a) {
  if (op == Op::none) return a;
  Dense turned(a.cols, a.rows);
  for (Index j = 0; j < a.cols; ++j) {
    for (Index i = 0; i < a.rows; ++i) turned(j, i) = op == Op::adjoint ? std::conj(a(i, j)) : a(i, j);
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

double norm1(const Dense& a) {
  double norm = 0;
  for (Index j = 0; j < a.cols; ++j) {
    double sum = 0;
    for (Index i = 0; i < a.rows; ++i) sum += a(i, j).imag() == 0 ? std::abs(a(i, j).real()) : std::abs(a(i, j));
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
