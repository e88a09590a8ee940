#include "support/matrices.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

namespace gabbro::test {
namespace {

constexpr std::int32_t sentinel = 0x7FF8DEAD;

Index words_of(const Kind& kind) { return kind.bytes / Index{sizeof(std::int32_t)}; }

// Calls body with a value of the type of an element's parts.
template <class Body>
void with_part(const Kind& kind, const Body& body) {
  if (kind.type == GABBRO_INT32) return body(std::int32_t{});
  if (kind.eps < eps<float>) return body(double{});
  body(float{});
}

// A strip of this many columns is quick to read both by columns and by rows.
constexpr Index strip_width = 16;

template <class Body>
void in_strips(Index rows, Index cols, Index width, const Body& body) {
  for (Index left = 0; left < cols; left += width) {
    const Index right = std::min(cols, left + width);
    for (Index i = 0; i < rows; ++i) {
      for (Index j = left; j < right; ++j) body(i, j);
    }
  }
}

// Calls body(i, j, the element's first word).
template <class Body>
void for_each_element(const gabbro_matrix_view& view, std::int32_t* first, Index words, const Body& body) {
  const Index width = std::abs(view.row_stride) <= std::abs(view.col_stride) ? 1 : strip_width;
  in_strips(view.rows, view.cols, width,
            [&](Index i, Index j) { body(i, j, first + (i * view.row_stride + j * view.col_stride) * words); });
}

// A Q for a random unitary Q, which the generator's state and the width decide: rounds of rotations of random pairs.
Dense mix_columns(Dense a, bool complex, std::mt19937_64 rng) {
  std::vector<Index> order(a.cols);
  std::iota(order.begin(), order.end(), Index{0});
  const auto rounds = static_cast<int>(std::bit_width(order.size())) + 4;
  for (int round = 0; round < rounds && a.rows > 0; ++round) {
    for (std::size_t k = order.size(); k > 1; --k) std::swap(order[k - 1], order[rng() % k]);
    for (Index k = 0; k + 1 < a.cols; k += 2) {
      const double angle = std::numbers::pi / 4 + random_number<double>(rng) / 2;
      const double phase = std::numbers::pi * (complex ? random_number<double>(rng) : static_cast<double>(rng() % 2));
      const double c = std::cos(angle);
      const double re = std::sin(angle) * std::cos(phase);
      const double im = complex ? std::sin(angle) * std::sin(phase) : 0;
      Wide* const x = &a(0, order[k]);
      Wide* const y = &a(0, order[k + 1]);
      for (Index i = 0; i < a.rows; ++i) {
        const Wide u = x[i];
        const Wide v = y[i];
        x[i] = c * u + re * v + im * Wide(-v.imag(), v.real());
        y[i] = c * v - re * u + im * Wide(-u.imag(), u.real());
      }
    }
  }
  return a;
}

Dense with_diagonal(Index rows, Index cols, const std::vector<double>& values) {
  Dense a(rows, cols);
  for (Index k = 0; k < std::ssize(values); ++k) a(k, k) = values[k];
  return a;
}

Dense scaled_to(const Kind& kind, Dense a, double size) {
  double largest = 0;
  for (const Wide x : a.values) largest = std::max({largest, std::abs(x.real()), std::abs(x.imag())});
  if (largest == 0) return a;
  const int shift = std::ilogb(size) - std::ilogb(largest);
  for (Wide& x : a.values) x = {std::ldexp(x.real(), shift), std::ldexp(x.imag(), shift)};
  return rounded(kind, std::move(a));
}

}  // namespace

std::ostream& operator<<(std::ostream& out, MatrixStorage storage) {
  constexpr std::array names{"by_columns", "by_rows", "padded", "padded_rows", "strided", "reversed"};
  return out << names.at(static_cast<std::size_t>(storage));
}

StoredMatrix::StoredMatrix(const Queue& queue, const Kind& kind, const Dense& a, MatrixStorage storage)
    : kind_(kind), words_(queue, 0) {
  const bool by_rows = storage == MatrixStorage::by_rows || storage == MatrixStorage::padded_rows;
  const Index gap = storage >= MatrixStorage::padded ? 3 : 0;
  const Index step = storage == MatrixStorage::strided ? 2 : 1;
  const Index leading = (by_rows ? a.cols : a.rows) * step + gap;
  view_ = {kind.type, {}, a.rows, a.cols, by_rows ? leading : step, by_rows ? step : leading};
  start_ = gap;
  if (storage == MatrixStorage::reversed) {
    if (!a.values.empty()) start_ += a.rows - 1 + (a.cols - 1) * leading;
    view_.row_stride = -1;
    view_.col_stride = -leading;
  }

  const Index each = words_of(kind);
  std::vector<std::int32_t> words((gap + leading * (by_rows ? a.rows : a.cols)) * each, sentinel);
  with_part(kind, [&]<class Part>(Part /*type*/) {
    for_each_element(view_, words.data() + start_ * each, each, [&](Index i, Index j, std::int32_t* element) {
      const std::array parts{static_cast<Part>(a(i, j).real()), static_cast<Part>(a(i, j).imag())};
      kind.complex ? std::memcpy(element, parts.data(), sizeof parts)
                   : std::memcpy(element, parts.data(), sizeof(Part));
    });
  });
  words_ = Vector<std::int32_t>(queue, words);
  view_.data = (words_.data() + start_ * each).address();
}

Dense StoredMatrix::download() const {
  const Index each = words_of(kind_);
  std::vector<std::int32_t> words = words_.to_host();
  Dense a(view_.rows, view_.cols);
  with_part(kind_, [&]<class Part>(Part /*type*/) {
    for_each_element(view_, words.data() + start_ * each, each, [&](Index i, Index j, std::int32_t* element) {
      std::array<Part, 2> parts{};
      kind_.complex ? std::memcpy(parts.data(), element, sizeof parts)
                    : std::memcpy(parts.data(), element, sizeof(Part));
      a(i, j) = Wide(parts[0], parts[1]);
      std::fill_n(element, each, sentinel);
    });
  });
  EXPECT_EQ(std::ranges::count(words, sentinel), std::ssize(words)) << "something outside the matrix was written";
  return a;
}

std::vector<double> spectrum(Index count, double condition) {
  std::vector<double> values(count, 1);
  for (Index k = 1; k < count; ++k) {
    values[k] = std::pow(condition, -static_cast<double>(k) / static_cast<double>(count - 1));
  }
  return values;
}

Dense graded(Dense a, double row_fall, double col_fall) {
  const std::vector<double> row_scales = spectrum(a.rows, row_fall);
  const std::vector<double> col_scales = spectrum(a.cols, col_fall);
  for (Index j = 0; j < a.cols; ++j) {
    for (Index i = 0; i < a.rows; ++i) a(i, j) *= row_scales[i] * col_scales[j];
  }
  return a;
}

Dense near_overflow(const Kind& kind, Dense a) { return scaled_to(kind, std::move(a), kind.largest * kind.eps / 4); }

Dense near_underflow(const Kind& kind, Dense a) {
  return scaled_to(kind, std::move(a), kind.least_normal / kind.eps * 4);
}

Dense mirrored(Dense a, Triangle triangle, Op op) {
  in_strips(a.rows, a.cols, strip_width, [&](Index i, Index j) {
    if (i == j && op == Op::adjoint) a(j, j) = a(j, j).real();
    if (i <= j) return;
    const Wide given = triangle == Triangle::lower ? a(i, j) : a(j, i);
    // A real number keeps its imaginary part of +0.
    (triangle == Triangle::lower ? a(j, i) : a(i, j)) = op == Op::adjoint && given.imag() != 0 ? conj(given) : given;
  });
  return a;
}

Dense OnMatrices::with_singular_values(Index rows, Index cols, const std::vector<double>& values) {
  const Dense right = mix_columns(with_diagonal(rows, cols, values), kind.complex, std::mt19937_64(rng()));
  const Dense both = mix_columns(apply(Op::transpose, right), kind.complex, std::mt19937_64(rng()));
  return rounded(kind, apply(Op::transpose, both));
}

Dense OnMatrices::with_condition(Index rows, Index cols, double condition) {
  return with_rank(rows, cols, std::min(rows, cols), condition);
}

Dense OnMatrices::with_rank(Index rows, Index cols, Index rank, double condition) {
  return with_singular_values(rows, cols, spectrum(rank, condition));
}

Dense OnMatrices::with_eigenvalues(const std::vector<double>& values, Op op) {
  const Index n = std::ssize(values);
  const std::mt19937_64 same(rng());
  const Dense half = mix_columns(with_diagonal(n, n, values), kind.complex, same);
  return rounded(kind, mirrored(mix_columns(apply(op, half), kind.complex, same), Triangle::lower, op));
}

Dense OnMatrices::definite(Index order, double condition) { return with_eigenvalues(spectrum(order, condition)); }

Dense OnMatrices::indefinite(Index order, double condition, Op op) {
  std::vector<double> values = spectrum(order, condition);
  for (Index k = 1; k < order; k += 3) values[k] = -values[k];
  return with_eigenvalues(values, op);
}

double OnMatrices::probe_ratio(const Dense& a, const ProductWith& f) {
  const Dense x = random_matrix(a.cols, 2);
  return test_ratio(kind, a * x - f(x), norm1(a), a.cols);
}

}  // namespace gabbro::test
