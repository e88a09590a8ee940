// Checks a solve's operands, runs the solver's engine, and reports.
#include "api/aliasing.hpp"
#include "api/operands.hpp"
#include "api/solver_handle.hpp"
#include "dense/objects/any_matrix.hpp"
#include "solve/limits.hpp"
#include "solve/report.hpp"
#include "solve/wording.hpp"

namespace gabbro::impl {
namespace {

using View = gabbro_matrix_view;

void check_operands(const gabbro_solver& handle, const View& b, const View& x, const gabbro_solve_options& options) {
  require(options.op >= GABBRO_OP_NONE && options.op <= GABBRO_OP_ADJOINT, "op ", options.op,
          " is not one of gabbro_op");
  const View a = options.op == GABBRO_OP_NONE ? handle.matrix : dense::transpose_of(handle.matrix);
  const char* const unit = b.cols == 1 ? " elements" : " rows";
  require(b.rows == a.rows, "b has ", b.rows, unit, ", but must have ", a.rows);
  require(x.rows == a.cols, "x has ", x.rows, unit, ", but must have ", a.cols);
  require(x.cols == b.cols, "x has ", x.cols, " columns, but b has ", b.cols);
  check_matrix(*handle.queue, b, a.type, false, Place::device_or_host, "b");
  check_matrix(*handle.queue, x, a.type, true, Place::device_or_host, "x");
  require(!overlap(b, x), "b and x overlap");
  require(a.data.handle == nullptr || !overlap(a, x), "x overlaps the matrix");
  if (options.guess.type == 0) return;
  const View guess = as_matrix(options.guess);
  require(guess.rows == x.rows, "guess has ", guess.rows, " elements, but must have ", x.rows);
  check_matrix(*handle.queue, guess, a.type, false, Place::device_or_host, "guess");
  require(identical(guess, x) || !overlap(guess, x), "guess overlaps x without being x");
}

gabbro_report no_columns(const gabbro_solver& handle) {
  gabbro_report report = blank_report();
  report.outcome = GABBRO_CONVERGED;
  report.method = handle.method;
  report.precond = GABBRO_PRECOND_NONE;
  return report;
}

std::string message_on(const gabbro_solver& handle, const gabbro_report& report) {
  const solve::Result& latest = handle.latest;
  if (latest.columns.empty()) return "There are no right-hand sides.";
  const bool one_of_many = latest.columns.size() > 1 && report.column >= 0;
  return text(
      one_of_many ? text("Column ", report.column, " (counting from 0): ") : "",
      describe_outcome(one_of_many ? latest.columns[report.column] : report, !dense::is_single(handle.matrix.type)),
      latest.remark.empty() ? "" : " ", latest.remark);
}

// Makes all ranks take the same steps. One that has no monitor still hears of another's verdict.
void align_ranks(gabbro_solver& handle, solve::Request& request) {
  Ranks& ranks = handle.partition->ranks();
  const gabbro_solve_options& options = request.options;
  ranks.require_same({{"tolerance", options.tolerance},
                      {"absolute_tolerance", options.absolute_tolerance},
                      {"max_iterations", options.max_iterations},
                      {"check_interval", options.check_interval},
                      {"last_iterate", options.last_iterate != 0},
                      {"op", options.op},
                      {"whether there is a guess", options.guess.type != 0},
                      {"the number of b's columns", request.b.cols}});
  if (std::exchange(handle.failures, ranks.failures()) != ranks.failures()) handle.engine->refresh();
  if (!ranks.any(options.monitor != nullptr)) return;
  request.cancels = [&ranks, own = std::move(request.cancels)](Index iteration, double residual) {
    return ranks.any(own && own(iteration, residual));
  };
}

gabbro_report run(gabbro_solver& handle, const View& b, const View& x, const gabbro_solve_options& options) {
  check_limits(options);
  require(options.check_interval >= 0, "check_interval is negative: ", options.check_interval);
  require(!handle.queue->stream().capturing(), "a solve waits for the device, and so cannot be captured in a graph");
  check_operands(handle, b, x, options);
  solve::Request request{b, x, options};
  // One place can have several addresses.
  if (options.guess.type != 0 && identical(as_matrix(options.guess), x)) request.options.guess.data = x.data;
  if (options.monitor != nullptr) {
    request.cancels = [&](Index iteration, double residual) {
      return options.monitor(options.user, iteration, residual) != 0;
    };
  }
  if (handle.partition) align_ranks(handle, request);

  solve::Result& latest = handle.latest;
  latest = {};
  latest = handle.engine->solve(request);

  gabbro_report report = b.cols == 0 ? no_columns(handle) : summary_of(latest.columns);
  if (latest.history.empty()) latest.history.push_back(report.residual);
  report.iterations = std::ssize(latest.history) - 1;
  report.history = latest.history.data();
  report.attempts = std::ssize(latest.attempts);
  handle.message = message_on(handle, report);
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
    gabbro_report found{};
    together(handle.partition, [&] {
      output_struct(report, "report");
      const OneSolveAtATime alone(handle.solving);
      const auto options = read_struct(given, "options");
      require(may_guess || options.guess.type == 0, "only a solve with one vector takes a guess");
      found = run(handle, b, x, options);
    });
    write_struct(found, *report);
  });
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

const char* gabbro_method_name(gabbro_method method) { return method_name(method); }

const char* gabbro_outcome_name(gabbro_outcome outcome) { return outcome_name(outcome); }

const char* gabbro_mixed_name(gabbro_mixed mixed) { return mixed_name(mixed); }

gabbro_status gabbro_solver_refresh(gabbro_solver* solver) {
  return guarded("refresh", [&] {
    gabbro_solver& handle = not_null(solver, "solver");
    together(handle.partition, [&] {
      const OneSolveAtATime alone(handle.solving);
      handle.engine->refresh();
    });
  });
}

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
    require(column >= 0 && column < std::ssize(handle.latest.columns), "column is ", column,
            ", but the latest solve had ", handle.latest.columns.size());
    gabbro_report described = handle.latest.columns[column];
    handle.column_message = describe_outcome(described, !dense::is_single(handle.matrix.type));
    described.message = handle.column_message.c_str();
    described.history = nullptr;
    described.column = described.outcome == GABBRO_CONVERGED ? -1 : column;
    write_struct(described, destination);
  });
}

gabbro_status gabbro_solver_describe_attempt(gabbro_solver* solver, int64_t index, gabbro_attempt* attempt) {
  return guarded("attempt", [&] {
    gabbro_solver& handle = not_null(solver, "solver");
    gabbro_attempt& destination = output_struct(attempt, "attempt");
    const OneSolveAtATime alone(handle.solving);
    const auto& attempts = handle.latest.attempts;
    require(index >= 0 && index < std::ssize(attempts), "index is ", index, ", but the latest solve made ",
            attempts.size(), attempts.size() == 1 ? " attempt" : " attempts");
    const solve::Attempt& made = attempts[index];
    write_struct<gabbro_attempt>({0, made.method, made.precond, made.outcome, made.iterations, made.residual,
                                  made.setup_seconds, made.solve_seconds, made.reason.c_str()},
                                 destination);
  });
}
