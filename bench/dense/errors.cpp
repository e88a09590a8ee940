#include "dense/errors.hpp"

#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "bound.hpp"

namespace gabbro::bench {
namespace {

template <class T>
class Check {
 public:
  Check(PanelReader& reader, const DenseArrays& arrays)
      : reader_(reader), arrays_(arrays), rows_(arrays.a.rows), cols_(arrays.a.cols), x_(cols_) {
    std::mt19937_64 random(cols_);
    std::uniform_real_distribution<double> uniform(-1, 1);
    for (Wide<T>& value : x_) value = uniform(random);
  }

  double product() {
    const Numbers known = multiply(arrays_.a, multiply(arrays_.b, x_));
    return at_most(sum_bound(), distance(multiply(arrays_.result, x_), known), "the error");
  }

  // Columns j and on settle element j of U x, which is all that L's column j needs.
  double lu() {
    Numbers ux(rows_);
    Numbers lux(rows_);
    std::vector<double> too_large(cols_);
    reader_.backwards<T>(arrays_.result, [&](const Panel<T>& panel) {
      panel.add_product(Region::upper, x_, ux);
      panel.add_product(Region::below_diagonal, ux, lux);
      panel.for_each_column(Region::below_diagonal, [&](Index j, Index first, Index count) {
        Index large = 0;
        const T* column = panel.column(j) + first;
        for (Index i = 0; i < count; ++i) large += std::norm(column[i]) > largest_square ? 1 : 0;
        too_large[j] = static_cast<double>(large);
      });
    });
    at_most(0, std::reduce(too_large.begin(), too_large.end()),
            "the count of multipliers too large for partial pivoting");
    for (Index i = 0; i < rows_; ++i) lux[i] += ux[i];

    Numbers known = multiply(arrays_.a, x_);
    const auto pivots = reader_.whole<std::int32_t>(arrays_.pivots);
    for (Index k = 0; k < cols_; ++k) {
      if (pivots[k] <= k || pivots[k] > rows_) throw std::runtime_error("a pivot is out of range");
      std::swap(known[k], known[pivots[k] - 1]);
    }
    return at_most(static_cast<double>(30 + cols_) * epsilon, distance(lux, known), "the backward error");
  }

  double cholesky() {
    Numbers lhx(rows_);
    Numbers llhx(rows_);
    reader_.backwards<T>(arrays_.result, [&](const Panel<T>& panel) {
      panel.add_adjoint_product(Region::lower, x_, lhx);
      panel.add_product(Region::lower, lhx, llhx);
    });
    Numbers known(rows_);
    reader_.backwards<T>(arrays_.a, [&](const Panel<T>& panel) {
      panel.add_product(Region::lower, x_, known);
      panel.add_adjoint_product(Region::below_diagonal, x_, known);
    });
    return at_most(sum_bound(), distance(llhx, known), "the backward error");
  }

  // I - tau v v^H is unitary if 2 Re tau = |tau|^2 |v|^2.
  double qr() {
    const auto tau = reader_.whole<T>(arrays_.tau);
    Numbers y(rows_);
    std::vector<double> defects(cols_);
    reader_.backwards<T>(arrays_.result, [&](const Panel<T>& panel) {
      panel.for_each_column(Region::below_diagonal, [&](Index j, Index first, Index count) {
        const double square = 1 + std::real(inner(panel.column(j) + first, panel.column(j) + first, count));
        defects[j] = std::abs(2 * std::real(Wide<T>(tau[j])) - std::norm(Wide<T>(tau[j])) * square);
      });
      panel.add_product(Region::upper, x_, y);
      for (Index j = panel.end() - 1; j >= panel.first(); --j) {
        const T* v = panel.column(j) + j + 1;
        const Wide<T> weight = -Wide<T>(tau[j]) * (y[j] + inner(v, y.data() + j + 1, rows_ - j - 1));
        y[j] += weight;
        add_multiple(v, weight, y.data() + j + 1, rows_ - j - 1);
      }
    });
    for (const double defect : defects) at_most(sum_bound(), defect, "a reflector's distance from unitary");
    return at_most(sum_bound(), distance(y, multiply(arrays_.a, x_)), "the backward error");
  }

  // |r| / (|A| |x| + |b|), or for least squares |A^H r| / (|A| (|A| |x| + |b|)), with Frobenius's norm.
  double solution(bool least_squares) {
    const auto x = reader_.whole<T>(arrays_.x);
    const auto b = reader_.whole<T>(arrays_.rhs);
    const Numbers wide_x(x.begin(), x.end());
    Numbers r(rows_);
    for (Index i = 0; i < rows_; ++i) r[i] = -Wide<T>(b[i]);
    const double b_length = length(r);
    std::vector<double> squares(cols_);
    reader_.backwards<T>(arrays_.a, [&](const Panel<T>& panel) {
      panel.add_product(Region::all, wide_x, r);
      panel.for_each_column(Region::all, [&](Index j, Index /*first*/, Index count) {
        squares[j] = std::real(inner(panel.column(j), panel.column(j), count));
      });
    });
    const double a_length = std::sqrt(std::reduce(squares.begin(), squares.end()));
    double error = length(r);
    if (least_squares) {
      Numbers normal(cols_);
      reader_.backwards<T>(arrays_.a,
                           [&](const Panel<T>& panel) { panel.add_adjoint_product(Region::all, r, normal); });
      error = length(normal) / a_length;
    }
    return at_most(30 * epsilon, error / (a_length * length(wide_x) + b_length), "the backward error");
  }

 private:
  using Numbers = std::vector<Wide<T>>;
  static constexpr double epsilon = std::numeric_limits<Real<T>>::epsilon();

  // Complex pivots are chosen by |re| + |im|.
  static constexpr auto largest_square =
      static_cast<Real<T>>((std::is_floating_point_v<T> ? 1 : 2) * (1 + 16 * epsilon));

  // Rounding errors of random signs grow as the root of their number.
  [[nodiscard]] double sum_bound() const { return (30 + 4 * std::sqrt(static_cast<double>(rows_))) * epsilon; }

  Numbers multiply(const gabbro_matrix_view& a, const Numbers& x) {
    Numbers y(rows_);
    reader_.backwards<T>(a, [&](const Panel<T>& panel) { panel.add_product(Region::all, x, y); });
    return y;
  }

  static double length(const Numbers& x) { return std::sqrt(std::real(inner(x.data(), x.data(), std::ssize(x)))); }

  static double distance(Numbers found, const Numbers& known) {
    add_multiple(known.data(), Wide<T>(-1), found.data(), std::ssize(known));
    return length(found) / length(known);
  }

  PanelReader& reader_;
  const DenseArrays& arrays_;
  Index rows_, cols_;
  Numbers x_;
};

template <class T>
double check_as(PanelReader& reader, const DenseWork& work, const DenseArrays& arrays) {
  Check<T> check(reader, arrays);
  if (work.multiplies()) return check.product();
  if (work.routine == DenseRoutine::geqrf) return check.qr();
  const std::int32_t info = reader.whole<std::int32_t>(arrays.info).front();
  if (info != 0) throw std::runtime_error("info is " + std::to_string(info));
  return work.routine == DenseRoutine::getrf ? check.lu() : check.cholesky();
}

}  // namespace

double check_dense(PanelReader& reader, const DenseWork& work, const DenseArrays& arrays) {
  if (work.solves()) return Check<double>(reader, arrays).solution(work.routine == DenseRoutine::lstsq);
  if (!work.complex()) return (work.single() ? check_as<float> : check_as<double>)(reader, work, arrays);
  return (work.single() ? check_as<std::complex<float>> : check_as<std::complex<double>>)(reader, work, arrays);
}

}  // namespace gabbro::bench
