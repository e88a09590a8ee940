// Solving A x = b. solve.h describes each option; a zero means the default.
#pragma once

#include <gabbro/solve.h>

#include <functional>
#include <gabbro/held_view.hpp>
#include <gabbro/matrix.hpp>
#include <gabbro/owners.hpp>
#include <gabbro/precond.hpp>
#include <gabbro/report.hpp>
#include <memory>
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
  double rank_threshold = 0;
  bool mixed_precision = false;
  bool forbid_direct = false;
  Index shadow_vectors = 0;
  PrecondOptions precond_options{};
  AnyPreconditioner preconditioner{};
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
  std::optional<HeldView<T>> guess{};
  std::function<Verdict(const Progress&)> monitor{};
  Index check_interval = 0;
  bool last_iterate = false;
  Op op = Op::none;
};

namespace detail {

// The result points to `nested`, which it fills.
inline gabbro_solver_options to_c(const SolverOptions& options, gabbro_precond_options& nested) {
  nested = to_c(options.precond_options);
  auto c_options = sized<gabbro_solver_options>();
  c_options.method = static_cast<gabbro_method>(options.method);
  c_options.precond = static_cast<gabbro_precond>(options.precond);
  c_options.tolerance = options.tolerance;
  c_options.absolute_tolerance = options.absolute_tolerance;
  c_options.max_iterations = options.max_iterations;
  c_options.restart = options.restart;
  c_options.rank_threshold = options.rank_threshold;
  c_options.mixed_precision = options.mixed_precision ? 1 : 0;
  c_options.forbid_direct = options.forbid_direct ? 1 : 0;
  c_options.shadow_vectors = options.shadow_vectors;
  c_options.precond_options = &nested;
  c_options.preconditioner = options.preconditioner.handle();
  return c_options;
}

// The result points into the options.
template <class T>
gabbro_solve_options to_c(const SolveOptions<T>& options) {
  auto c_options = sized<gabbro_solve_options>();
  c_options.tolerance = options.tolerance;
  c_options.absolute_tolerance = options.absolute_tolerance;
  c_options.max_iterations = options.max_iterations;
  c_options.check_interval = options.check_interval;
  c_options.last_iterate = options.last_iterate ? 1 : 0;
  c_options.op = static_cast<gabbro_op>(options.op);
  if (options.guess) c_options.guess = options.guess->c_view();
  if (options.monitor) {
    c_options.user = const_cast<SolveOptions<T>*>(&options);
    c_options.monitor = [](void* user, Index iteration, double residual) {
      const auto& monitor = static_cast<const SolveOptions<T>*>(user)->monitor;
      return run_callback([&] { return monitor({iteration, residual}) == Verdict::cancel ? 1 : 0; });
    };
  }
  return c_options;
}

inline Report from_c(const gabbro_report& report) {
  return {.outcome = static_cast<Outcome>(report.outcome),
          .method = static_cast<Method>(report.method),
          .precond = static_cast<Precond>(report.precond),
          .iterations = report.iterations,
          .residual = report.residual,
          .setup_seconds = report.setup_seconds,
          .solve_seconds = report.solve_seconds,
          .row = report.row,
          .message = report.message,
          .history = {report.history, report.history + (report.history != nullptr ? report.iterations + 1 : 0)},
          .column = report.column,
          .normal_residual = report.normal_residual,
          .backward_error = report.backward_error,
          .condition = report.condition,
          .rank = report.rank,
          .singular = report.singular != 0,
          .mixed = static_cast<Mixed>(report.mixed),
          .removed = report.removed};
}

// With the attempts of the solver's latest solve.
inline Report from_c(const gabbro_report& report, gabbro_solver* solver) {
  Report whole = from_c(report);
  for (Index k = 0; k < report.attempts; ++k) {
    auto attempt = sized<gabbro_attempt>();
    check(gabbro_solver_describe_attempt(solver, k, &attempt));
    whole.attempts.push_back({static_cast<Method>(attempt.method), static_cast<Precond>(attempt.precond),
                              static_cast<Outcome>(attempt.outcome), attempt.iterations, attempt.residual,
                              attempt.setup_seconds, attempt.solve_seconds, attempt.reason});
  }
  return whole;
}

}  // namespace detail

// What Solver and HostSolver share.
template <class T>
class BasicSolver {
 public:
  [[nodiscard]] gabbro_solver* handle() const { return handle_.get(); }

  // x gets the best finite iterate, converged or not.
  Report solve(VectorView<const T> b, VectorView<T> x, const SolveOptions<T>& options = {}) {
    return run(gabbro_solver_solve, b.c_view(), x.c_view(), options);
  }
  Report solve(MatrixView<const T> b, MatrixView<T> x, const SolveOptions<T>& options = {}) {
    return run(gabbro_solver_solve_many, b.c_view(), x.c_view(), options);
  }

  // The report on one column of the latest solve, without a history.
  Report column(Index j) {
    auto report = detail::sized<gabbro_report>();
    detail::check(gabbro_solver_describe_column(handle_.get(), j, &report));
    return detail::from_c(report);
  }

  // Makes the next solve set up again. Call it when the elements of a dense matrix have changed.
  void refresh() { detail::check(gabbro_solver_refresh(handle_.get())); }

 protected:
  BasicSolver() = default;
  [[nodiscard]] gabbro_solver** out() { return handle_.out(); }
  void watch(const Matrix<T>& a) { matrix_lifetime_ = detail::Owners::lifetime(a); }

 private:
  template <class Solve, class View>
  Report run(Solve c_solve, const View& b, const View& x, const SolveOptions<T>& options) {
    if (matrix_lifetime_ && matrix_lifetime_->expired()) {
      throw Error(Status::invalid_argument,
                  "solve: the solver's Matrix has been destroyed or replaced; give it new elements with assign(), or "
                  "make a new solver");
    }
    const auto c_options = detail::to_c(options);
    auto report = detail::sized<gabbro_report>();
    detail::check_callbacks([&] { return c_solve(handle_.get(), b, x, &c_options, &report); });
    return detail::from_c(report, handle_.get());
  }

  detail::Handle<gabbro_solver, gabbro_solver_retain, gabbro_solver_release> handle_;
  std::optional<std::weak_ptr<const void>> matrix_lifetime_;
};

// Set up once, solve often. It works on the queue of its operator, unless it is given another on the same device.
template <class T>
class Solver : public BasicSolver<T> {
 public:
  explicit Solver(const Operator<T>& a, const SolverOptions& options = {}) : Solver(a.queue(), a, options) {}
  Solver(Queue queue, Operator<T> a, const SolverOptions& options = {})
      : queue_(std::move(queue)), rows_(a.rows()), cols_(a.cols()), a_(std::move(a)) {
    gabbro_precond_options nested;
    const auto c_options = detail::to_c(options, nested);
    detail::check_callbacks(
        [&] { return gabbro_solver_create(queue_.handle(), a_->handle(), &c_options, this->out()); });
  }

  // A dense matrix is not copied. Once a Matrix has been destroyed, or has taken over another's memory, a solve throws.
  // What a view refers to must outlive the solver, which cannot check that.
  explicit Solver(const Matrix<T>& a, const SolverOptions& options = {}) : Solver(a.queue(), a, options) {}
  Solver(Queue queue, const Matrix<T>& a, const SolverOptions& options = {})
      : Solver(std::move(queue), a.view(), options) {
    this->watch(a);
  }
  Solver(Queue queue, MatrixView<const T> a, const SolverOptions& options = {})
      : queue_(std::move(queue)), rows_(a.rows()), cols_(a.cols()) {
    gabbro_precond_options nested;
    const auto c_options = detail::to_c(options, nested);
    detail::check_callbacks(
        [&] { return gabbro_solver_create_dense(queue_.handle(), a.c_view(), &c_options, this->out()); });
  }
  explicit Solver(Matrix<T>&& a, const SolverOptions& options = {}) = delete;
  Solver(Queue queue, Matrix<T>&& a, const SolverOptions& options = {}) = delete;

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }

  // Updates a sparse matrix itself, on the solver's queue. The next solve refreshes the preconditioner or the factors.
  void update(VectorView<const T> values) {
    if (!a_) throw Error(Status::invalid_argument, "update: write to a dense matrix itself, and then call refresh()");
    a_->update(queue_, values);
  }

 private:
  Queue queue_;
  Index rows_;
  Index cols_;
  std::optional<Operator<T>> a_;
};

template <class T>
Solver(SparseMatrix<T>, SolverOptions = {}) -> Solver<T>;
template <class T>
Solver(Queue, SparseMatrix<T>, SolverOptions = {}) -> Solver<T>;
template <class T>
Solver(Queue, Matrix<T>, SolverOptions = {}) -> Solver<T>;
template <class T>
Solver(Queue, MatrixView<T>, SolverOptions = {}) -> Solver<std::remove_const_t<T>>;

// A report together with the iterate that it describes: a Vector, or a Matrix for several right-hand sides.
template <class T, class X = Vector<T>>
class [[nodiscard]] Solution : public Report {
 public:
  Solution(Report report, X x) : Report(std::move(report)), x_(std::move(x)) {}

  // Throws SolveFailed unless the solve converged.
  [[nodiscard]] const X& x() const& {
    if (!converged()) throw SolveFailed(*this);
    return x_;
  }
  [[nodiscard]] X x() && {
    if (!converged()) throw SolveFailed(*this);
    return std::move(x_);
  }

  [[nodiscard]] const X& best_iterate() const& { return x_; }
  [[nodiscard]] X best_iterate() && { return std::move(x_); }

 private:
  X x_;
};

namespace detail {

template <class T>
Solution<T> solve_once(Solver<T> solver, VectorView<const T> b, const SolveOptions<T>& options) {
  auto x = Vector<T>::uninitialized(solver.queue(), options.op == Op::none ? solver.cols() : solver.rows());
  Report report = solver.solve(b, x, options);
  return {std::move(report), std::move(x)};
}

template <class T>
Solution<T, Matrix<T>> solve_once(Solver<T> solver, MatrixView<const T> b, const SolveOptions<T>& options) {
  auto x = Matrix<T>::uninitialized(solver.queue(), options.op == Op::none ? solver.cols() : solver.rows(), b.cols());
  Report report = solver.solve(b, x, options);
  return {std::move(report), std::move(x)};
}

}  // namespace detail

// Solves once. A is a SparseMatrix, an Operator or a Matrix.
template <class A, class T = detail::ValueOf<A>>
  requires std::is_constructible_v<Solver<T>, const A&>
Solution<T> solve(const A& a, std::type_identity_t<VectorView<const T>> b, const SolverOptions& options = {},
                  const std::type_identity_t<SolveOptions<T>>& this_solve = {}) {
  return detail::solve_once<T>(Solver<T>(a, options), b, this_solve);
}

template <class A, class T = detail::ValueOf<A>>
  requires std::is_constructible_v<Solver<T>, const A&>
Solution<T, Matrix<T>> solve(const A& a, std::type_identity_t<MatrixView<const T>> b, const SolverOptions& options = {},
                             const std::type_identity_t<SolveOptions<T>>& this_solve = {}) {
  return detail::solve_once<T>(Solver<T>(a, options), b, this_solve);
}

// The same for a view of a dense matrix.
template <ReadableMatrix A, class T = detail::ValueOf<A>>
Solution<T> solve(const Queue& queue, const A& a, std::type_identity_t<VectorView<const T>> b,
                  const SolverOptions& options = {}, const std::type_identity_t<SolveOptions<T>>& this_solve = {}) {
  return detail::solve_once<T>(Solver<T>(queue, MatrixView<const T>(a), options), b, this_solve);
}

template <ReadableMatrix A, class T = detail::ValueOf<A>>
Solution<T, Matrix<T>> solve(const Queue& queue, const A& a, std::type_identity_t<MatrixView<const T>> b,
                             const SolverOptions& options = {},
                             const std::type_identity_t<SolveOptions<T>>& this_solve = {}) {
  return detail::solve_once<T>(Solver<T>(queue, MatrixView<const T>(a), options), b, this_solve);
}

}  // namespace gabbro
