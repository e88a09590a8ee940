#include <gabbro/solve.h>

#include "api/aliasing.hpp"
#include "api/operator_handle.hpp"
#include "core/copy.hpp"
#include "precond/tracked.hpp"
#include "solve/direct/source.hpp"
#include "solve/limits.hpp"
#include "solve/report.hpp"
#include "solve/solver.hpp"
#include "solve/wording.hpp"

struct gabbro_solver : gabbro::impl::Counted {
  template <class T>
  using Of = std::unique_ptr<gabbro::impl::Solver<T>>;

  std::shared_ptr<gabbro_queue> queue;
  gabbro_method method = GABBRO_METHOD_AUTO;
  gabbro_matrix_view matrix{};  // Of a matrix that is not dense, only the type and the shape.
  gabbro::impl::OfAnyScalar<Of> iterative;
  std::unique_ptr<gabbro::impl::direct::Solver> direct;  // If there is one, it solves.
  std::atomic<bool> solving = false;

  // Of the latest solve.
  std::vector<gabbro_report> columns;
  std::vector<double> history;
  std::string message;
  std::string column_message;
};

namespace gabbro::impl {
namespace {

using View = gabbro_matrix_view;
using Cancels = std::function<bool(Index, double)>;

// Checks the options against the matrix, and says whether they lead to a direct method.
bool goes_direct(const gabbro_solver_options& options, const View& a, bool is_dense) {
  check_limits(options);
  require(method_name(options.method) != nullptr, "method ", options.method, " is not one of gabbro_method");
  require(precond_name(options.precond) != nullptr, "precond ", options.precond, " is not one of gabbro_precond");
  if (options.precond == GABBRO_PRECOND_ILU0) {
    fail(Status::unsupported, "only the solver for batches has ilu0. Use jacobi or none");
  }
  require(options.restart >= 0, "restart is negative: ", options.restart);
  require(options.mixed_precision == 0 || options.mixed_precision == 1, "mixed_precision is ", options.mixed_precision,
          "; it must be 0 or 1");
  require(options.rank_threshold >= 0 && options.rank_threshold < 1, "rank_threshold is ", options.rank_threshold,
          "; it must be below 1 and not negative");
  const bool automatic = options.method == GABBRO_METHOD_AUTO;
  const bool preconditioned = options.precond > GABBRO_PRECOND_NONE;
  require(a.rows == a.cols || automatic || options.method == GABBRO_METHOD_QR, "the matrix is ", a.rows, " x ", a.cols,
          ", but ", method_name(options.method), " needs a square one. Use qr");
  if (!is_direct(options.method) && a.rows == a.cols && (!automatic || !is_dense || preconditioned)) return false;
  require(!preconditioned, automatic ? "least squares" : method_name(options.method), " takes no preconditioner, but ",
          precond_name(options.precond), " was asked for");
  require(a.rows <= INT32_MAX && a.cols <= INT32_MAX, "the matrix is ", a.rows, " x ", a.cols,
          "; for a direct method both must be below 2^31");
  return true;
}

std::unique_ptr<gabbro_solver> new_handle(gabbro_queue& queue, const View& a, const gabbro_solver_options& options) {
  auto handle = std::make_unique<gabbro_solver>();
  handle->queue = share(&queue);
  handle->method = options.method;
  handle->matrix = a;
  return handle;
}

gabbro_solver* create_solver(gabbro_queue& queue, const gabbro_operator& a, const gabbro_solver_options& options) {
  const auto make = [&]<class T>(const gabbro_operator::Of<T>& linear) {
    check_same_device(queue, &linear->device(), "the operator");
    auto handle = new_handle(queue, {type_tag<T>, {}, linear->rows(), linear->cols(), 0, 0}, options);
    if (goes_direct(options, handle->matrix, false)) {
      handle->direct = std::make_unique<direct::Solver>(queue, direct::operator_source<T>(queue, linear), options);
    } else {
      handle->iterative = std::make_unique<Solver<T>>(queue, linear, options);
    }
    return handle.release();
  };
  return std::visit(make, a.linear);
}

gabbro_solver* create_dense_solver(gabbro_queue& queue, const View& a, const gabbro_solver_options& options) {
  return with_scalar_type(a.type, "a", [&]<class T>(T) {
    check_matrix(queue, a, a.type, false, Place::device_or_host, "a");
    require(!queue.stream().capturing(), "the set-up waits for the device, and so cannot be captured in a graph");
    auto handle = new_handle(queue, a, options);
    if (goes_direct(options, a, true)) {
      handle->direct = std::make_unique<direct::Solver>(queue, direct::dense_source(a), options);
    } else {
      handle->iterative = std::make_unique<Solver<T>>(queue, direct::dense_operator<T>(queue, a), options);
    }
    return handle.release();
  });
}

template <class T>
gabbro_report iterate(Queue& queue, Solver<T>& solver, VectorView<const T> b, VectorView<T> x,
                      const gabbro_solve_options& options, const Cancels& cancels) {
  const bool has_guess = options.guess.type != 0;
  const Packed<T> packed_b(queue, b);
  const PackedOutput<T> packed_x(queue, x);
  if (has_guess) {
    const auto guess = vector_operand<const T>(queue, options.guess, "guess", solver.order(), Place::device_or_host);
    if (!identical(as_matrix(options.guess), as_matrix(x.c_view()))) {
      require(!overlap(options.guess, x.c_view()), "guess overlaps x without being x");
      copy(queue, guess, VectorView<T>(packed_x.data(), guess.size()));
    }
  }
  const gabbro_report report = solver.solve({.b = packed_b.data(),
                                             .x = packed_x.data(),
                                             .x_is_guess = has_guess,
                                             .tolerance = options.tolerance,
                                             .absolute_tolerance = options.absolute_tolerance,
                                             .max_iterations = options.max_iterations,
                                             .check_interval = options.check_interval,
                                             .last_iterate = options.last_iterate != 0,
                                             .cancels = cancels});
  packed_x.write_back(queue);
  queue.finish();
  return report;
}

// The columns take turns, and their histories follow each other. A cancellation ends them all.
void iterate_columns(gabbro_solver& handle, const View& b, const View& x, const gabbro_solve_options& options,
                     const Cancels& cancels) {
  for (Index j = 0; j < b.cols; ++j) {
    const auto run = [&]<class T>(const gabbro_solver::Of<T>& solver) {
      if (j == 0 || handle.columns.back().outcome != GABBRO_CANCELLED) {
        return iterate(*handle.queue, *solver, dense::typed<const T>(b).col(j), dense::typed<T>(x).col(j), options,
                       cancels);
      }
      const std::vector<T> zeros(static_cast<std::size_t>(x.rows));
      copy<T>(*handle.queue, zeros, dense::typed<T>(x).col(j));
      gabbro_report not_begun = handle.columns.back();
      not_begun.iterations = 0;
      not_begun.solve_seconds = 0;
      not_begun.residual = std::numeric_limits<double>::quiet_NaN();
      return not_begun;
    };
    const gabbro_report report = std::visit(run, handle.iterative);
    handle.history.insert(handle.history.end(), report.history + (j > 0 ? 1 : 0),
                          report.history + report.iterations + 1);
    handle.columns.push_back(report);
  }
}

void check_operands(const gabbro_solver& handle, const View& b, const View& x) {
  const View& a = handle.matrix;
  const char* const unit = b.cols == 1 ? " elements" : " rows";
  require(b.rows == a.rows, "b has ", b.rows, unit, ", but must have ", a.rows);
  require(x.rows == a.cols, "x has ", x.rows, unit, ", but must have ", a.cols);
  require(x.cols == b.cols, "x has ", x.cols, " columns, but b has ", b.cols);
  check_matrix(*handle.queue, b, a.type, false, Place::device_or_host, "b");
  check_matrix(*handle.queue, x, a.type, true, Place::device_or_host, "x");
  require(!overlap(b, x), "b and x overlap");
  require(a.data.handle == nullptr || !overlap(a, x), "x overlaps the matrix");
}

gabbro_report no_columns(const gabbro_solver& handle) {
  gabbro_report report = blank_report();
  report.outcome = GABBRO_CONVERGED;
  report.method = handle.method;
  report.precond = GABBRO_PRECOND_NONE;
  return report;
}

gabbro_report solve(gabbro_solver& handle, const View& b, const View& x, const gabbro_solve_options& options) {
  check_limits(options);
  require(options.check_interval >= 0, "check_interval is negative: ", options.check_interval);
  require(!handle.queue->stream().capturing(), "a solve waits for the device, and so cannot be captured in a graph");
  check_operands(handle, b, x);
  Cancels cancels;
  if (options.monitor != nullptr) {
    cancels = [&](Index iteration, double residual) { return options.monitor(options.user, iteration, residual) != 0; };
  }

  handle.columns.clear();
  handle.history.clear();
  if (handle.direct) {
    direct::Journal journal(cancels);
    const Limits limits{options.tolerance, options.absolute_tolerance, options.max_iterations};
    handle.columns = handle.direct->solve(b, x, limits, journal);
    handle.history = journal.history();
  } else {
    iterate_columns(handle, b, x, options, cancels);
  }

  gabbro_report report = b.cols == 0 ? no_columns(handle) : summary_of(handle.columns);
  if (handle.history.empty()) handle.history.push_back(report.residual);
  if (handle.direct) handle.history.back() = report.residual;
  report.iterations = std::ssize(handle.history) - 1;
  report.history = handle.history.data();
  const bool double_precision = !dense::is_single(b.type);
  if (b.cols > 1 && report.column >= 0) {
    handle.message = text("Column ", report.column,
                          " (counting from 0): ", describe_outcome(handle.columns[report.column], double_precision));
  } else {
    handle.message = b.cols == 0 ? "There are no right-hand sides." : describe_outcome(report, double_precision);
  }
  report.message = handle.message.c_str();
  return report;
}

// A solver has one workspace, which a callback that solved with it again would ruin.
class OneSolveAtATime {
 public:
  explicit OneSolveAtATime(std::atomic<bool>& solving) : solving_(solving) {
    require(!solving_.exchange(true), "this solver is already solving; make another for a nested or parallel solve");
  }
  OneSolveAtATime(const OneSolveAtATime&) = delete;
  OneSolveAtATime& operator=(const OneSolveAtATime&) = delete;
  ~OneSolveAtATime() { solving_ = false; }

 private:
  std::atomic<bool>& solving_;
};

gabbro_status solve_alone(gabbro_solver* solver, const View& b, const View& x, const gabbro_solve_options* given,
                          bool may_guess, gabbro_report* report) {
  return guarded("solve", [&] {
    gabbro_solver& handle = not_null(solver, "solver");
    gabbro_report& destination = output_struct(report, "report");
    const OneSolveAtATime alone(handle.solving);
    const auto options = read_struct(given, "options");
    require(may_guess || options.guess.type == 0, "only a solve with one vector takes a guess");
    write_struct(solve(handle, b, x, options), destination);
  });
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

const char* gabbro_method_name(gabbro_method method) { return method_name(method); }

const char* gabbro_outcome_name(gabbro_outcome outcome) { return outcome_name(outcome); }

const char* gabbro_mixed_name(gabbro_mixed mixed) { return mixed_name(mixed); }

gabbro_status gabbro_solver_create(gabbro_queue* queue, gabbro_operator* a, const gabbro_solver_options* options,
                                   gabbro_solver** solver) {
  return guarded("Solver", [&] {
    auto& made = not_null(solver, "solver");
    made = create_solver(not_null(queue, "queue"), not_null(a, "a"), read_struct(options, "options"));
  });
}

gabbro_status gabbro_solver_create_dense(gabbro_queue* queue, gabbro_matrix_view a,
                                         const gabbro_solver_options* options, gabbro_solver** solver) {
  return guarded("Solver", [&] {
    auto& made = not_null(solver, "solver");
    made = create_dense_solver(not_null(queue, "queue"), a, read_struct(options, "options"));
  });
}

gabbro_status gabbro_solver_refresh(gabbro_solver* solver) {
  return guarded("refresh", [&] {
    gabbro_solver& handle = not_null(solver, "solver");
    const OneSolveAtATime alone(handle.solving);
    if (handle.direct) return handle.direct->refresh();
    std::visit([](const auto& typed) { typed->refresh(); }, handle.iterative);
  });
}

void gabbro_solver_retain(gabbro_solver* solver) { retain(solver); }

void gabbro_solver_release(gabbro_solver* solver) { release(solver); }

gabbro_status gabbro_solver_solve(gabbro_solver* solver, gabbro_vector_view b, gabbro_vector_view x,
                                  const gabbro_solve_options* options, gabbro_report* report) {
  return solve_alone(solver, as_matrix(b), as_matrix(x), options, true, report);
}

gabbro_status gabbro_solver_solve_many(gabbro_solver* solver, gabbro_matrix_view b, gabbro_matrix_view x,
                                       const gabbro_solve_options* options, gabbro_report* report) {
  return solve_alone(solver, b, x, options, false, report);
}

gabbro_status gabbro_solver_describe_column(gabbro_solver* solver, int64_t column, gabbro_report* report) {
  return guarded("column", [&] {
    gabbro_solver& handle = not_null(solver, "solver");
    gabbro_report& destination = output_struct(report, "report");
    const OneSolveAtATime alone(handle.solving);
    require(column >= 0 && column < std::ssize(handle.columns), "column is ", column, ", but the latest solve had ",
            handle.columns.size());
    gabbro_report described = handle.columns[column];
    handle.column_message = describe_outcome(described, !dense::is_single(handle.matrix.type));
    described.message = handle.column_message.c_str();
    described.history = nullptr;
    described.column = described.outcome == GABBRO_CONVERGED ? -1 : column;
    write_struct(described, destination);
  });
}

gabbro_status gabbro_solver_describe_attempt(gabbro_solver* /*solver*/, int64_t /*index*/,
                                             gabbro_attempt* /*attempt*/) {
  return guarded("attempt", [&] { fail(gabbro::Status::unsupported, "TODO(auto)"); });
}
