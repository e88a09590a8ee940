#include "spectral/errors.hpp"

#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <random>

#include "bound.hpp"

namespace gabbro::bench {
namespace {

using Complex = std::complex<double>;
using Numbers = std::vector<double>;

constexpr Index most_sampled = 128;

template <class T>
double distance(std::vector<T> found, const std::vector<T>& known) {
  add_multiple(known.data(), T(-1), found.data(), std::ssize(known));
  return std::sqrt(std::real(inner(found.data(), found.data(), std::ssize(found))));
}

// Never zero.
template <class T>
double largest(const std::vector<T>& values) {
  double most = std::numeric_limits<double>::min();
  for (const T& value : values) most = std::max(most, std::abs(value));
  return most;
}

template <class T>
std::vector<T> scaled(std::vector<T> x, const std::vector<T>& factors) {
  std::ranges::transform(x, factors, x.begin(), std::multiplies{});
  return x;
}

class Check {
 public:
  // With random signs |E x| estimates E's norm, and with no small element it misses no column.
  Check(PanelReader& reader, const SpectralWork& work)
      : reader_(reader),
        bound_(50 * static_cast<double>(work.rows) * std::numeric_limits<double>::epsilon()),
        x_(work.cols) {
    std::mt19937_64 random(work.cols);
    std::uniform_real_distribution<double> uniform(-1, 1);
    for (double& value : x_) {
      const double drawn = uniform(random);
      value = drawn + std::copysign(0.5, drawn);
    }
  }

  [[nodiscard]] const SpectralErrors& worst() const { return worst_; }

  void symmetric(const gabbro_matrix_view& a, const Numbers& values, const gabbro_matrix_view& v) {
    const Numbers vx = multiply(v, x_);
    Numbers avx(a.rows);
    reader_.backwards<double>(a, [&](const Panel<double>& panel) {
      panel.add_product(Region::lower, vx, avx);
      panel.add_adjoint_product(Region::below_diagonal, vx, avx);
    });
    judge_residual(distance(avx, multiply(v, scaled(x_, values))) / largest(values));
    judge_orthogonality(v, vx);
  }

  void singular(const SpectralArrays& arrays) {
    const Numbers values = reader_.whole<double>(arrays.values);
    if (!std::ranges::is_sorted(values, std::greater{}) || values.back() < 0) {
      throw std::runtime_error("the values do not descend, or one is negative");
    }
    const Numbers vx = multiply(arrays.right, x_);
    judge_residual(distance(multiply(arrays.a, vx), multiply(arrays.left, scaled(x_, values))) / largest(values));
    judge_orthogonality(arrays.right, vx);
    judge_orthogonality(arrays.left, multiply(arrays.left, x_));
  }

  // The trace shows a pair that was given twice, and the lengths a vector of zeros.
  void general(const SpectralArrays& arrays) {
    const auto values = reader_.whole<Complex>(arrays.values);
    const std::vector<Complex> x(x_.begin(), x_.end());
    const std::vector<Complex> vx = multiply(arrays.right, x);
    std::vector<Complex> avx(x.size());
    double trace = 0;
    reader_.backwards<double>(arrays.a, [&](const Panel<double>& panel) {
      for (Index j = panel.first(); j < panel.end(); ++j) {
        trace += panel.column(j)[j];
        for (Index i = 0; i < arrays.a.rows; ++i) avx[i] += panel.column(j)[i] * vx[j];
      }
    });
    judge_residual(distance(avx, multiply(arrays.right, scaled(x, values))) / largest(values));
    at_most(bound_, std::abs(std::reduce(values.begin(), values.end()) - trace) / largest(values),
            "the distance of the values' sum from the trace");
    reader_.backwards<Complex>(arrays.right, [&](const Panel<Complex>& panel) {
      for (Index j = panel.first(); j < panel.end(); ++j) {
        const double square = std::real(inner(panel.column(j), panel.column(j), arrays.a.rows));
        at_most(bound_, std::abs(square - 1), "the error of a vector's length");
      }
    });
  }

 private:
  template <class T>
  std::vector<T> multiply(const gabbro_matrix_view& a, const std::vector<T>& x) {
    std::vector<T> y(a.rows);
    reader_.backwards<T>(a, [&](const Panel<T>& panel) { panel.add_product(Region::all, x, y); });
    return y;
  }

  void judge_residual(double residual) {
    worst_.residual = std::max(worst_.residual, at_most(bound_, residual, "the residual"));
  }

  void judge_orthogonality(const gabbro_matrix_view& q, const Numbers& qx) {
    Numbers back(q.cols);
    reader_.backwards<double>(q, [&](const Panel<double>& panel) { panel.add_adjoint_product(Region::all, qx, back); });
    const double loss = at_most(bound_, distance(back, x_), "the loss of orthogonality");
    worst_.orthogonality = std::max(worst_.orthogonality, loss);
  }

  PanelReader& reader_;
  double bound_;
  Numbers x_;
  SpectralErrors worst_;
};

gabbro_matrix_view problem_of(const gabbro_matrix_view& batch, Index k) {
  const Index n = batch.rows;
  return MatrixView<const double>(Pointer<const double>(batch.data) + k * n * n, n, n).c_view();
}

// Every problem's values must ascend. The rest is checked on the first problem, the last and some between.
void check_symmetric(Check& check, const Numbers& values, const SpectralWork& work, const SpectralArrays& arrays) {
  const Index n = work.cols;
  for (Index k = 0; k < std::ssize(values); ++k) {
    if (!std::isfinite(values[k]) || (k % n > 0 && values[k] < values[k - 1])) {
      throw std::runtime_error("the values do not ascend, or one is not finite");
    }
  }
  const Index sampled = std::min(work.count, most_sampled);
  for (Index s = 0; s < sampled; ++s) {
    const Index k = s * (work.count - 1) / std::max<Index>(sampled - 1, 1);
    check.symmetric(problem_of(arrays.a, k), Numbers(values.begin() + k * n, values.begin() + (k + 1) * n),
                    problem_of(arrays.right, k));
  }
}

}  // namespace

SpectralErrors check_spectral(PanelReader& reader, const SpectralWork& work, const SpectralArrays& arrays) {
  for (const std::int32_t info : reader.whole<std::int32_t>(arrays.info)) {
    if (info != 0) throw std::runtime_error("info is " + std::to_string(info));
  }
  Check check(reader, work);
  if (work.routine == SpectralRoutine::gesvd) {
    check.singular(arrays);
  } else if (work.routine == SpectralRoutine::geev) {
    check.general(arrays);
  } else {
    check_symmetric(check, reader.whole<double>(arrays.values), work, arrays);
  }
  return check.worst();
}

}  // namespace gabbro::bench
