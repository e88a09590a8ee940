// A solve in single precision sees rounded data. This holds its x to the system that the files state.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <gabbro/blas.hpp>
#include <gabbro/solve.hpp>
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
  // `exact` lies on a CPU queue. The solver works on `queue`.
  Refiner(SparseMatrix<Wide<T>> exact, Queue queue, Solver<T> solver, const SolverOptions& options)
      : exact_(std::move(exact)), queue_(std::move(queue)), solver_(std::move(solver)), options_(options) {}

  // Makes the report speak of the exact system. An x that just misses the tolerance is improved if it can be.
  void settle(std::span<const Wide<T>> b, std::span<T> x, Report& report, const SolveOptions<T>& watch) {
    constexpr int most_rounds = 4;
    constexpr double within_reach = 100;
    const double tolerance = options_.tolerance;
    Residual r = residual_of(b, x);
    const bool refinable =
        report.converged() || (report.outcome == Outcome::stagnated && r.relative < within_reach * tolerance);
    if (refinable) report.outcome = Outcome::stagnated;

    for (int round = 0; refinable && round < most_rounds && r.relative > tolerance; ++round) {
      if (options_.max_iterations > 0 && report.iterations >= options_.max_iterations) break;
      const std::vector<T> better = corrected(x, r, report, watch);
      Residual next = residual_of(b, better);
      const bool improved = next.relative < r.relative;
      if (!improved) break;
      std::ranges::copy(better, x.begin());
      r = std::move(next);
      if (report.outcome == Outcome::cancelled) break;
    }
    conclude(report, r.relative, refinable);
  }

 private:
  struct Residual {
    std::vector<Wide<T>> values;
    double norm = 0;
    double relative = 0;
  };

  [[nodiscard]] double norm_of(std::span<const Wide<T>> values) const {
    double norm = 0;
    blas::nrm2(exact_.queue(), VectorView<const Wide<T>>(values), norm);
    return norm;
  }

  [[nodiscard]] Residual residual_of(std::span<const Wide<T>> b, std::span<const T> x) const {
    Residual r{.values = residual(exact_, std::vector<Wide<T>>(x.begin(), x.end()), b).to_host()};
    r.norm = norm_of(r.values);
    r.relative = r.norm == 0 ? 0 : r.norm / norm_of(b);
    return r;
  }

  // x + d, where A d = r. Scaling r to length 1 keeps it within the range of float.
  std::vector<T> corrected(std::span<const T> x, const Residual& r, Report& report, SolveOptions<T> options) {
    std::vector<T> unit(x.size());
    std::ranges::transform(r.values, unit.begin(), [&](Wide<T> value) { return static_cast<T>(value / r.norm); });
    options.tolerance = options_.tolerance / r.relative / 4;
    options.max_iterations = options_.max_iterations > 0 ? options_.max_iterations - report.iterations : 0;
    auto d = Vector<T>::uninitialized(queue_, std::ssize(x));
    const Report step = solver_.solve(Vector<T>(queue_, unit), d, options);
    report.iterations += step.iterations;
    report.solve_seconds += step.solve_seconds;
    if (step.outcome == Outcome::cancelled) report.outcome = step.outcome;

    std::vector<T> sum = d.to_host();
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = static_cast<T>(Wide<T>(x[i]) + r.norm * Wide<T>(sum[i]));
    return sum;
  }

  void conclude(Report& report, double relative, bool refined) const {
    report.residual = relative;
    if (relative <= options_.tolerance) {
      report.outcome = Outcome::converged;
      report.message = text("The true residual is ", relative, " after ", report.iterations, " iterations.");
    } else if (refined) {
      const std::string missed = text("Against the input's double-precision values the residual is ", relative,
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
  Queue queue_;
  Solver<T> solver_;
  SolverOptions options_;
};

}  // namespace gabbro::cli
