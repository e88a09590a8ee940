// A solve in single precision sees rounded data. This holds its x to the system that the files state.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <gabbro/blas.hpp>
#include <gabbro/solve.hpp>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "text.hpp"

namespace gabbro::cli {

// T in double precision.
template <class T>
using Wide = std::conditional_t<is_complex<T>, std::complex<double>, double>;

template <class T>
class Refiner {
 public:
  // `exact` lies on a CPU queue.
  Refiner(SparseMatrix<Wide<T>> exact, Solver<T> solver, const SolverOptions& options, bool direct)
      : exact_(std::move(exact)), solver_(std::move(solver)), options_(options), direct_(direct) {
    if (direct) blas::nrm2(exact_.queue(), exact_.values(), a_norm_);
  }

  // Makes the report speak of the exact system. An x that just misses the tolerance is improved if it can be.
  void settle(std::span<const Wide<T>> b, std::span<T> x, Report& report, const SolveOptions<T>& watch) {
    constexpr int most_rounds = 4;
    constexpr double within_reach = 100;
    const double tolerance = options_.tolerance;
    Residual r = residual_of(b, x);
    const Outcome if_missed = direct_ ? Outcome::precision_limit : Outcome::stagnated;
    const bool refinable = report.converged() || (report.outcome == if_missed && r.least() < within_reach * tolerance);
    if (refinable) report.outcome = report.singular ? Outcome::singular : if_missed;

    for (int round = 0; refinable && round < most_rounds && r.least() > tolerance; ++round) {
      if (options_.max_iterations > 0 && report.iterations >= options_.max_iterations) break;
      const std::vector<T> better = corrected(x, r, report, watch);
      Residual next = residual_of(b, better);
      const bool improved = next.least() < r.least();
      if (!improved) break;
      std::ranges::copy(better, x.begin());
      r = std::move(next);
      if (report.outcome == Outcome::cancelled) break;
    }
    conclude(report, r, refinable);
  }

 private:
  struct Residual {
    std::vector<Wide<T>> values;
    double norm = 0;
    double relative = 0;
    double normal = std::nan("");  // Only of least squares.
    double backward_error = 0;

    [[nodiscard]] double least() const { return std::fmin(relative, normal); }
  };

  [[nodiscard]] double norm_of(std::span<const Wide<T>> values) const {
    double norm = 0;
    blas::nrm2(exact_.queue(), VectorView<const Wide<T>>(values), norm);
    return norm;
  }

  [[nodiscard]] Residual residual_of(std::span<const Wide<T>> b, std::span<const T> x) const {
    const std::vector<Wide<T>> wide(x.begin(), x.end());
    Residual r{.values = residual(exact_, wide, b).to_host()};
    r.norm = norm_of(r.values);
    if (exact_.rows() != exact_.cols()) r.normal = normal_residual(r);
    if (r.norm == 0) return r;
    r.relative = r.norm / norm_of(b);
    r.backward_error = std::fmin(r.norm / (a_norm_ * norm_of(wide) + norm_of(b)), r.normal);
    return r;
  }

  [[nodiscard]] double normal_residual(const Residual& r) const {
    if (r.norm == 0 || a_norm_ == 0) return 0;
    std::vector<Wide<T>> unit = r.values;
    for (Wide<T>& value : unit) value /= r.norm;
    std::vector<Wide<T>> product(static_cast<std::size_t>(exact_.cols()));
    multiply(exact_, unit, product, Op::adjoint);
    return norm_of(product) / a_norm_;
  }

  // x + d, where A d = r. Scaling r to length 1 keeps it within the range of float.
  std::vector<T> corrected(std::span<const T> x, const Residual& r, Report& report, SolveOptions<T> options) {
    std::vector<T> unit(r.values.size());
    std::ranges::transform(r.values, unit.begin(), [&](Wide<T> value) { return static_cast<T>(value / r.norm); });
    options.tolerance = options_.tolerance / r.relative / 4;
    options.max_iterations = options_.max_iterations > 0 ? options_.max_iterations - report.iterations : 0;
    auto d = Vector<T>::uninitialized(solver_.queue(), std::ssize(x));
    const Report step = solver_.solve(Vector<T>(solver_.queue(), unit), d, options);
    report.iterations += step.iterations + (direct_ ? 1 : 0);
    report.solve_seconds += step.solve_seconds;
    if (step.outcome == Outcome::cancelled) report.outcome = step.outcome;

    std::vector<T> sum = d.to_host();
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = static_cast<T>(Wide<T>(x[i]) + r.norm * Wide<T>(sum[i]));
    return sum;
  }

  void conclude(Report& report, const Residual& r, bool refined) const {
    const bool rectangular = !std::isnan(r.normal);
    const std::string standing = text(r.relative, rectangular ? text(" and the normal residual ", r.normal) : "");
    report.residual = r.relative;
    report.normal_residual = r.normal;
    // The solver has a tighter bound for least squares, which the data's rounding adds to.
    const double tighter = report.backward_error + std::numeric_limits<float>::epsilon();
    if (direct_) report.backward_error = rectangular ? std::fmin(r.backward_error, tighter) : r.backward_error;
    if (r.least() <= options_.tolerance) {
      report.outcome = Outcome::converged;
      report.message = text("The true residual is ", standing, " after ", report.iterations, " iterations.");
    } else if (refined) {
      const std::string missed = text("Against the input's double-precision values the residual is ", standing,
                                      ", above the tolerance of ", options_.tolerance, ". ");
      if (report.outcome == Outcome::cancelled) {
        report.message = missed + "The solve was cancelled.";
      } else if (report.iterations == options_.max_iterations && report.iterations > 0) {
        report.outcome = Outcome::not_converged;
        report.message = missed + "Raise --max-iters, or use --precision double.";
      } else {
        report.message = missed + "Single precision gets no closer; use --precision double, or a larger --tol.";
      }
    }
  }

  SparseMatrix<Wide<T>> exact_;
  Solver<T> solver_;
  SolverOptions options_;
  bool direct_;
  double a_norm_ = 0;  // Frobenius's, for a direct method.
};

}  // namespace gabbro::cli
