// Solving A x = b. solve.h describes each option; a zero means the default.
#pragma once

#include <gabbro/solve.h>

#include <functional>
#include <gabbro/operator.hpp>
#include <gabbro/report.hpp>
#include <optional>
#include <type_traits>
#include <utility>

namespace gabbro {

struct SolverOptions {
  Method method = Method::automatic;
  Precond precond = Precond::automatic;
  double tolerance = 0;
  double absolute_tolerance = 0;
  Index max_iterations = 0;
  Index restart = 0;
};

struct Progress {
  Index iteration;
  double residual;
};

enum class Verdict { proceed, cancel };

template <class T>
struct SolveOptions {
  double tolerance = 0;
  double absolute_tolerance = 0;
  Index max_iterations = 0;
  std::optional<VectorView<const T>> guess{};
  std::function<Verdict(const Progress&)> monitor{};
  Index check_interval = 0;
  bool last_iterate = false;
};

// Set up once, solve often. It works on the queue of its operator, unless it is given another on the same device.
template <class T>
class Solver {
 public:
  explicit Solver(const Operator<T>& a, const SolverOptions& options = {}) : Solver(a.queue(), a, options) {}
  Solver(Queue queue, Operator<T> a, const SolverOptions& options = {}) : queue_(std::move(queue)), a_(std::move(a)) {
    auto c_options = detail::sized<gabbro_solver_options>();
    c_options.method = static_cast<gabbro_method>(options.method);
    c_options.precond = static_cast<gabbro_precond>(options.precond);
    c_options.tolerance = options.tolerance;
    c_options.absolute_tolerance = options.absolute_tolerance;
    c_options.max_iterations = options.max_iterations;
    c_options.restart = options.restart;
    detail::check(gabbro_solver_create(queue_.handle(), a_.handle(), &c_options, handle_.out()));
  }

  // x gets the best finite iterate, converged or not.
  Report solve(VectorView<const T> b, VectorView<T> x, const SolveOptions<T>& options = {}) {
    auto c_options = detail::sized<gabbro_solve_options>();
    c_options.tolerance = options.tolerance;
    c_options.absolute_tolerance = options.absolute_tolerance;
    c_options.max_iterations = options.max_iterations;
    c_options.check_interval = options.check_interval;
    c_options.last_iterate = options.last_iterate ? 1 : 0;
    if (options.guess) c_options.guess = options.guess->c_view();
    if (options.monitor) {
      c_options.user = const_cast<SolveOptions<T>*>(&options);
      c_options.monitor = [](void* user, Index iteration, double residual) {
        const auto& monitor = static_cast<const SolveOptions<T>*>(user)->monitor;
        return detail::run_callback([&] { return monitor({iteration, residual}) == Verdict::cancel ? 1 : 0; });
      };
    }
    auto report = detail::sized<gabbro_report>();
    detail::parked_exception() = nullptr;  // A call through the C API may have left one.
    const gabbro_status status = gabbro_solver_solve(handle_.get(), b.c_view(), x.c_view(), &c_options, &report);
    detail::rethrow_parked();
    detail::check(status);
    return {.outcome = static_cast<Outcome>(report.outcome),
            .method = static_cast<Method>(report.method),
            .precond = static_cast<Precond>(report.precond),
            .iterations = report.iterations,
            .residual = report.residual,
            .setup_seconds = report.setup_seconds,
            .solve_seconds = report.solve_seconds,
            .row = report.row,
            .message = report.message,
            .history = {report.history, report.history + report.iterations + 1}};
  }

  // Updates the matrix itself, on the solver's queue. The next solve refreshes the preconditioner.
  void update(VectorView<const T> values) { a_.update(queue_, values); }

 private:
  Queue queue_;
  Operator<T> a_;
  detail::Handle<gabbro_solver, gabbro_solver_retain, gabbro_solver_release> handle_;
};

template <class T>
Solver(SparseMatrix<T>, SolverOptions = {}) -> Solver<T>;
template <class T>
Solver(Queue, SparseMatrix<T>, SolverOptions = {}) -> Solver<T>;

// A report together with the iterate that it describes.
template <class T>
class [[nodiscard]] Solution : public Report {
 public:
  Solution(Report report, Vector<T> x) : Report(std::move(report)), x_(std::move(x)) {}

  // Throws SolveFailed unless the solve converged.
  [[nodiscard]] const Vector<T>& x() const& {
    if (!converged()) throw SolveFailed(*this);
    return x_;
  }
  [[nodiscard]] Vector<T> x() && {
    if (!converged()) throw SolveFailed(*this);
    return std::move(x_);
  }

  [[nodiscard]] const Vector<T>& best_iterate() const& { return x_; }
  [[nodiscard]] Vector<T> best_iterate() && { return std::move(x_); }

 private:
  Vector<T> x_;
};

// Solves once. A is a SparseMatrix or an Operator.
template <class A, class T = detail::ValueOf<A>>
  requires std::is_convertible_v<const A&, Operator<T>>
Solution<T> solve(const A& a, std::type_identity_t<VectorView<const T>> b, const SolverOptions& options = {},
                  const std::type_identity_t<SolveOptions<T>>& this_solve = {}) {
  Solver<T> solver(a, options);
  auto x = Vector<T>::uninitialized(a.queue(), a.cols());
  Report report = solver.solve(b, x, this_solve);
  return {std::move(report), std::move(x)};
}

}  // namespace gabbro
