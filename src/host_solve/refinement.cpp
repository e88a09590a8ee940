#include "host_solve/refinement.hpp"

#include <algorithm>
#include <cmath>

#include "krylov/margins.hpp"
#include "solve/report.hpp"

namespace gabbro::impl::host {
namespace {

constexpr int most_steps = 60;
constexpr int most_idle_steps = 4;  // In which the residual has not halved.
constexpr std::size_t most_directions = 20;

// What a correction is asked to gain. Single precision often cannot give more on a smooth residual.
constexpr double least_reduction = 1e-3;
constexpr double least_squares_reduction = 1e-6;

// A plain step that leaves more of the residual than this has stalled.
constexpr double slow_reduction = 0.1;

// Its norm may overflow all the same.
template <class T>
bool all_finite(const std::vector<T>& x) {
  return std::ranges::all_of(
      x, [](T value) { return std::isfinite(std::real(value)) && std::isfinite(std::imag(value)); });
}

template <class T>
class Refinement {
 public:
  Refinement(System<T>& system, Corrector<T>& corrector, const Goal& goal, std::vector<T> b, std::vector<T>& x)
      : system_(system),
        corrector_(corrector),
        goal_(goal),
        limits_(goal.request.options),
        adjoint_(limits_.op != GABBRO_OP_NONE),
        normal_goal_(limits_.tolerance * share_of_normal_tolerance(std::ssize(b), std::ssize(x))),
        b_(std::move(b)),
        x_(x) {}

  solve::Result run() {
    begin();
    double mark = distance(r_);
    for (int step = 0, idle = 0; step < most_steps; ++step) {
      // Even a solved system goes to the device once, so that the report can name a method.
      const bool solved = met(r_);
      std::vector<T> d = correction(solved ? std::vector<T>(b_.size()) : r_.values, step);
      if (!solved) advance(std::move(d));
      result_.history.back() = relative(r_.norm);
      const bool halved = distance(r_) <= mark / 2;
      if (halved) mark = distance(r_);
      idle = halved ? 0 : idle + 1;
      if (met(r_) || capped() || !worth_another(idle)) break;
    }
    conclude();
    return std::move(result_);
  }

 private:
  struct Direction {
    std::vector<T> d;
    std::vector<T> image;  // A d. The images are orthonormal.
  };

  void begin() {
    const double whole = system_.norm(b_);
    const double removed = system_.project(!adjoint_, b_);
    removed_ = whole > 0 ? removed / whole : 0;
    b_norm_ = system_.norm(b_);
    // What is left of a b that lay in the null space is only rounding.
    if (std::isfinite(whole) && b_norm_ <= 2 * std::numeric_limits<double>::epsilon() * whole) {
      std::ranges::fill(b_, T{});
      std::ranges::fill(x_, T{});
      b_norm_ = 0;
    }
    system_.project(adjoint_, x_);
    r_ = residual_of(x_);
    result_.history.push_back(relative(r_.norm));
  }

  [[nodiscard]] double relative(double norm) const { return norm == 0 ? 0 : norm / b_norm_; }
  [[nodiscard]] double target() const { return std::max(limits_.tolerance * b_norm_, limits_.absolute_tolerance); }
  [[nodiscard]] double distance(const Residual<T>& r) const { return std::fmin(relative(r.norm), r.normal); }
  [[nodiscard]] Index iterations() const { return std::ssize(result_.history) - 1; }
  [[nodiscard]] bool capped() const { return limits_.max_iterations > 0 && iterations() >= limits_.max_iterations; }
  [[nodiscard]] bool direct() const { return !std::isnan(latest_.backward_error); }

  [[nodiscard]] bool met(const Residual<T>& r) const {
    return std::isfinite(r.norm) && std::isfinite(b_norm_) && (r.norm <= target() || r.normal <= normal_goal_);
  }

  [[nodiscard]] bool worth_another(int idle) const {
    const gabbro_outcome outcome = latest_.outcome;
    if (outcome == GABBRO_CANCELLED || outcome == GABBRO_NOT_CONVERGED) return false;
    // An iteration that stagnates costs a whole solve each time.
    const bool affordable = outcome == GABBRO_CONVERGED || direct() || goal_.last_chance;
    return idle <= (accelerates() && affordable && !directions_.empty() ? most_idle_steps : 0);
  }

  [[nodiscard]] bool accelerates() const { return system_.square() && !goal_.single_x; }

  Residual<T> residual_of(std::vector<T>& x) {
    if (goal_.single_x) {
      for (T& value : x) value = T(static_cast<Single<T>>(value));
    }
    Residual<T> r = system_.residual(adjoint_, b_, x);
    // An empty column hides its element of x from the residual.
    if (!all_finite(x)) r.norm = std::nan("");
    add_underflow(b_norm_, std::ssize(system_.values()), std::numeric_limits<double>::denorm_min(), r.norm, r.normal);
    return r;
  }

  [[nodiscard]] double reduction_wanted(int step) const {
    double wanted = target() / r_.norm;
    if (!system_.square() && limits_.tolerance > 0) wanted = std::fmin(wanted, limits_.tolerance);
    if (step > 0) wanted /= 4;
    if (!goal_.single_x) wanted = std::fmax(wanted, system_.square() ? least_reduction : least_squares_reduction);
    return wanted > 0 && wanted < 1 ? wanted : 0.5;
  }

  std::vector<T> correction(const std::vector<T>& r, int step) {
    const double scale = relative(r_.norm);
    const Index done = iterations();
    solve::Request request = goal_.request;
    request.options.tolerance = reduction_wanted(step);
    request.options.absolute_tolerance = 0;
    if (limits_.max_iterations > 0) request.options.max_iterations -= done;
    if (request.cancels) {
      request.cancels = [&](Index iteration, double residual) {
        return goal_.request.cancels(done + iteration, scale * residual);
      };
    }
    std::vector<T> d(x_.size());
    solve::Result inner = corrector_.solve(request, r, d);
    latest_ = inner.columns.front();
    for (std::size_t i = 1; i < inner.history.size(); ++i) result_.history.push_back(scale * inner.history[i]);
    if (step > 0 && iterations() == done) result_.history.push_back(scale);
    for (solve::Attempt& attempt : inner.attempts) {
      attempt.residual *= scale;
      note(std::move(attempt));
    }
    if (!inner.remark.empty()) result_.remark = std::move(inner.remark);
    system_.project(adjoint_, d);
    return d;
  }

  // The steps of one method count as one attempt.
  void note(solve::Attempt attempt) {
    std::vector<solve::Attempt>& all = result_.attempts;
    if (all.empty() || all.back().method != attempt.method || all.back().precond != attempt.precond) {
      all.push_back(std::move(attempt));
      return;
    }
    all.back().outcome = attempt.outcome;
    all.back().iterations += attempt.iterations;
    all.back().residual = attempt.residual;
    all.back().solve_seconds += attempt.solve_seconds;
  }

  // Moves to x + alpha d if that leaves less than `share` of the residual.
  bool try_step(T alpha, const std::vector<T>& d, double share) {
    std::vector<T> next = x_;
    system_.add(alpha, d, next);
    Residual<T> r = residual_of(next);
    const bool ends_here = limits_.last_iterate != 0 && (capped() || latest_.outcome == GABBRO_CANCELLED);
    // In least squares the normal residual may rise while the residual falls.
    const bool better = distance(r) < share * distance(r_) || r.norm < std::min(share, 0.99) * r_.norm;
    if (!std::isfinite(r.norm) || !(better || met(r) || ends_here)) return false;
    x_ = std::move(next);
    r_ = std::move(r);
    return true;
  }

  // Once plain steps stall, each correction becomes a direction of flexible GMRES, in the form that keeps x and its
  // true residual at every step (GCR).
  void advance(std::vector<T> d) {
    if (directions_.empty() && try_step(T{1}, d, accelerates() ? slow_reduction : 1)) return;
    if (!accelerates()) return;
    if (directions_.size() == most_directions) directions_.clear();
    std::vector<T> image = system_.product(adjoint_, d);
    for (int pass = 0; pass < 2; ++pass) {
      for (const Direction& earlier : directions_) {
        const T share = system_.dot(earlier.image, image);
        system_.add(-share, earlier.image, image);
        system_.add(-share, earlier.d, d);
      }
    }
    const double length = system_.norm(image);
    if (length == 0 || !std::isfinite(length)) return directions_.clear();
    for (T& value : image) value /= length;
    for (T& value : d) value /= length;
    if (!try_step(system_.dot(image, r_.values), d, 1)) return directions_.clear();
    directions_.push_back({std::move(d), std::move(image)});
  }

  [[nodiscard]] gabbro_outcome outcome() const {
    if (met(r_)) return GABBRO_CONVERGED;
    if (!std::isfinite(r_.norm)) return GABBRO_NOT_FINITE;
    const bool cut_short = capped() || latest_.outcome == GABBRO_CANCELLED || latest_.outcome == GABBRO_NOT_CONVERGED;
    if (goal_.last_chance && !cut_short && r_.normal <= limits_.tolerance) return GABBRO_CONVERGED;
    if (latest_.outcome != GABBRO_CONVERGED) return latest_.outcome;
    if (capped()) return GABBRO_NOT_CONVERGED;
    if (!direct()) return GABBRO_STAGNATED;
    if (latest_.singular != 0) return GABBRO_SINGULAR;
    return goal_.single_x ? GABBRO_PRECISION_LIMIT : GABBRO_STAGNATED;
  }

  void conclude() {
    gabbro_report report = latest_;
    report.outcome = outcome();
    if (report.outcome != latest_.outcome) report.message = nullptr;
    if (!all_finite(x_)) std::ranges::fill(x_, T{});
    report.iterations = iterations();
    report.residual = relative(r_.norm);
    report.normal_residual = r_.normal;
    report.removed = removed_;
    if (direct()) {
      const double size = (system_.frobenius_norm() * system_.norm(x_)) + b_norm_;
      const double bound = backward_error_of(report.residual, b_norm_, size);
      // The device has a tighter bound for least squares, which the data's rounding adds to.
      const double tighter = latest_.backward_error + std::numeric_limits<float>::epsilon();
      report.backward_error = system_.square() ? bound : std::fmin(std::fmin(bound, r_.normal), tighter);
    }
    if (!result_.attempts.empty()) {
      result_.attempts.back().outcome = report.outcome;
      result_.attempts.back().residual = report.residual;
    }
    result_.columns = {report};
  }

  System<T>& system_;
  Corrector<T>& corrector_;
  const Goal& goal_;
  const gabbro_solve_options& limits_;
  bool adjoint_;
  double normal_goal_;
  std::vector<T> b_;
  std::vector<T>& x_;
  double b_norm_ = 0;
  double removed_ = 0;
  Residual<T> r_;
  std::vector<Direction> directions_;
  gabbro_report latest_ = blank_report();  // Of the latest correction.
  solve::Result result_;
};

}  // namespace

template <class T>
solve::Result refine(System<T>& system, Corrector<T>& corrector, const Goal& goal, std::vector<T> b,
                     std::vector<T>& x) {
  return Refinement<T>(system, corrector, goal, std::move(b), x).run();
}

using Complex = std::complex<double>;
template solve::Result refine(System<double>&, Corrector<double>&, const Goal&, std::vector<double>,
                              std::vector<double>&);
template solve::Result refine(System<Complex>&, Corrector<Complex>&, const Goal&, std::vector<Complex>,
                              std::vector<Complex>&);

}  // namespace gabbro::impl::host
