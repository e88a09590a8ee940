// For testing least squares: a fixture that calls it, and errors measured in extended precision.
#pragma once

#include <gabbro/least_squares.h>

#include <cmath>

#include "support/matrices.hpp"

namespace gabbro::test {

struct Fit : gabbro_lstsq_report {
  Dense x;
};

class OnLeastSquares : public OnMatrices {
 protected:
  // Each call stores its operands in another way. It fails the test if A or B changes.
  Fit fit(const Dense& a, const Dense& b, gabbro_lstsq_path first_path = GABBRO_LSTSQ_AUTO, double threshold = 0) {
    const StoredMatrix matrix = place(a, nth_storage(turn));
    const StoredMatrix sides = place(b, nth_storage(turn / 2));
    const StoredMatrix x = place(Dense(a.cols, b.cols, NAN), nth_storage(turn / 3));
    ++turn;
    const Matrices before{matrix.download(), sides.download()};
    const gabbro_lstsq_options options{sizeof options, threshold, first_path, 0};
    auto report = detail::sized<gabbro_lstsq_report>();
    EXPECT_EQ(gabbro_lstsq(queue.handle(), matrix.c_view(), sides.c_view(), x.c_view(), &options, &report), GABBRO_OK)
        << gabbro_last_error();
    EXPECT_TRUE(identical(Matrices{matrix.download(), sides.download()}, before));
    return {report, x.download()};
  }

  Index turn = 0;
};

// Householder's QR of a tall matrix of full rank, in long double. Sizes are those for columns of length 1, so that a
// short column's error is not hidden behind a long one's.
class ExactLeastSquares {
 public:
  ExactLeastSquares(const Dense& a, const Dense& b) : a_(widened(a)), b_(widened(b)) {
    for (Column& column : a_) {
      lengths_.push_back(length(column));
      for (Exact& value : column) value /= lengths_.back();
    }
    Columns both = a_;
    both.insert(both.end(), b_.begin(), b_.end());
    triangularize(both, a_.size());
    for (Column& column : both) column.resize(a_.size());
    r_.assign(both.begin(), both.begin() + a.cols);
    x_.assign(both.begin() + a.cols, both.end());
    for (Column& x : x_) {
      for (std::size_t k = x.size(); k-- > 0;) {
        x[k] /= r_[k][k];
        for (std::size_t i = 0; i < k; ++i) x[i] -= r_[k][i] * x[k];
      }
    }
  }

  // The largest relative error of a column.
  [[nodiscard]] double forward_error(const Dense& x) const {
    double worst = 0;
    for (Index j = 0; j < x.cols; ++j) {
      Column error = scaled(x, j);
      for (std::size_t i = 0; i < error.size(); ++i) error[i] -= x_[j][i];
      worst = worse(worst, length(error) / length(x_[j]));
    }
    return worst;
  }

  // The least change of A that makes a column exact, over |A|_F, for the worst column. Karlson and Walden's
  // |(A^H A + mu^2 I)^-1/2 A^H r| / |x| with mu = |r| / |x| is within a factor of sqrt(2) of it.
  [[nodiscard]] double backward_error(const Dense& solutions) const {
    const std::size_t n = a_.size();
    double worst = 0;
    for (Index j = 0; j < solutions.cols; ++j) {
      const Column x = scaled(solutions, j);
      Column r = b_[j];
      for (std::size_t k = 0; k < n; ++k) subtract(a_[k], x[k], r, 0);
      Columns damped = r_;
      for (std::size_t k = 0; k < n; ++k) {
        damped[k].resize(2 * n);
        damped[k][n + k] = length(r) / length(x);
      }
      triangularize(damped, n);
      Column y;
      for (std::size_t k = 0; k < n; ++k) y.push_back((dot(a_[k], r, 0) - dot(damped[k], y, 0)) / conj(damped[k][k]));
      worst = worse(worst, length(y) / length(x) / std::sqrt(static_cast<long double>(n)));
    }
    return worst;
  }

 private:
  using Column = std::vector<Exact>;
  using Columns = std::vector<Column>;

  static double worse(double worst, long double error) {
    return std::isnan(error) ? INFINITY : std::max(worst, static_cast<double>(error));
  }

  static Columns widened(const Dense& a) {
    Columns columns;
    for (Index j = 0; j < a.cols; ++j) columns.emplace_back(&a(0, j), &a(0, j) + a.rows);
    return columns;
  }

  [[nodiscard]] Column scaled(const Dense& x, Index j) const {
    Column column;
    for (Index i = 0; i < x.rows; ++i) column.push_back(exact(x(i, j)) * lengths_[i]);
    return column;
  }

  // Over y's elements from `first` on.
  static Exact dot(const Column& x, const Column& y, std::size_t first) {
    Exact sum = 0;
    for (std::size_t i = first; i < y.size(); ++i) sum += conj(x[i]) * y[i];
    return sum;
  }

  static void subtract(const Column& x, Exact weight, Column& y, std::size_t first) {
    for (std::size_t i = first; i < y.size(); ++i) y[i] -= x[i] * weight;
  }

  static long double length(const Column& x, std::size_t first = 0) { return std::sqrt(dot(x, x, first).real()); }

  static void triangularize(Columns& a, std::size_t steps) {
    for (std::size_t k = 0; k < steps; ++k) {
      Column v = a[k];
      const Exact phase = v[k] == Exact(0) ? 1 : v[k] / std::abs(v[k]);
      v[k] += phase * length(v, k);
      const long double half_squares = dot(v, v, k).real() / 2;
      for (std::size_t j = k; j < a.size(); ++j) subtract(v, dot(v, a[j], k) / half_squares, a[j], k);
      std::fill(a[k].begin() + static_cast<Index>(k) + 1, a[k].end(), 0);
    }
  }

  Columns a_;
  Columns b_;
  std::vector<long double> lengths_;
  Columns r_;
  Columns x_;
};

}  // namespace gabbro::test
