#include <gabbro/solve.h>

#include "api/operands.hpp"
#include "api/operator_handle.hpp"
#include "core/copy.hpp"
#include "solve/limits.hpp"
#include "solve/solver.hpp"
#include "solve/wording.hpp"

struct gabbro_solver : gabbro::impl::Counted {
  template <class T>
  using Of = std::unique_ptr<gabbro::impl::Solver<T>>;

  std::shared_ptr<gabbro_queue> queue;
  gabbro::impl::OfAnyScalar<Of> solver;
  std::atomic<bool> solving = false;
};

namespace gabbro::impl {
namespace {

gabbro_solver* create_solver(gabbro_queue& queue, const gabbro_operator& a, const gabbro_solver_options& options) {
  check_limits(options);
  require(method_name(options.method) != nullptr, "method ", options.method, " is not one of gabbro_method");
  require(precond_name(options.precond) != nullptr, "precond ", options.precond, " is not one of gabbro_precond");
  if (options.precond == GABBRO_PRECOND_ILU0) {
    fail(Status::unsupported, "only the solver for batches has ilu0. Use jacobi or none");
  }
  require(options.restart >= 0, "restart is negative: ", options.restart);
  auto handle = std::make_unique<gabbro_solver>();
  handle->queue = share(&queue);
  const auto make = [&]<class T>(const gabbro_operator::Of<T>& linear) {
    check_same_device(queue, &linear->device(), "the operator");
    require(linear->rows() == linear->cols(), "the operator is ", linear->rows(), " x ", linear->cols(),
            ", but these methods need a square one");
    handle->solver = std::make_unique<Solver<T>>(queue, linear, options);
  };
  std::visit(make, a.linear);
  return handle.release();
}

bool same_elements(const gabbro_vector_view& a, const gabbro_vector_view& b) {
  return a.data.handle == b.data.handle && a.data.offset == b.data.offset && a.stride == b.stride;
}

template <class T>
gabbro_report solve(Queue& queue, Solver<T>& solver, const gabbro_vector_view& b, const gabbro_vector_view& x,
                    const gabbro_solve_options& options) {
  check_limits(options);
  require(options.check_interval >= 0, "check_interval is negative: ", options.check_interval);
  require(!queue.stream().capturing(), "a solve waits for the device, and so cannot be captured in a graph");
  const auto rhs = vector_operand<const T>(queue, b, "b", solver.order(), Place::device_or_host);
  const auto solution = vector_operand<T>(queue, x, "x", solver.order(), Place::device_or_host);
  require(!overlap(b, x), "b and x overlap");
  const bool has_guess = options.guess.type != 0;
  const Packed<T> packed_b(queue, rhs);
  const PackedOutput<T> packed_x(queue, solution);
  if (has_guess) {
    const auto guess = vector_operand<const T>(queue, options.guess, "guess", solver.order(), Place::device_or_host);
    if (!same_elements(options.guess, x)) {
      require(!overlap(options.guess, x), "guess overlaps x without being x");
      copy(queue, guess, VectorView<T>(packed_x.data(), guess.size()));
    }
  }

  Task<T> task{.b = packed_b.data(),
               .x = packed_x.data(),
               .x_is_guess = has_guess,
               .tolerance = options.tolerance,
               .absolute_tolerance = options.absolute_tolerance,
               .max_iterations = options.max_iterations,
               .check_interval = options.check_interval,
               .last_iterate = options.last_iterate != 0};
  if (options.monitor != nullptr) {
    task.cancels = [monitor = options.monitor, user = options.user](Index iteration, double residual) {
      return monitor(user, iteration, residual) != 0;
    };
  }
  const gabbro_report report = solver.solve(std::move(task));
  packed_x.write_back(queue);
  queue.finish();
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

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

const char* gabbro_method_name(gabbro_method method) { return method_name(method); }

const char* gabbro_precond_name(gabbro_precond precond) { return precond_name(precond); }

const char* gabbro_outcome_name(gabbro_outcome outcome) { return outcome_name(outcome); }

gabbro_status gabbro_solver_create(gabbro_queue* queue, gabbro_operator* a, const gabbro_solver_options* options,
                                   gabbro_solver** solver) {
  return guarded("Solver", [&] {
    auto& made = not_null(solver, "solver");
    made = create_solver(not_null(queue, "queue"), not_null(a, "a"), read_struct(options, "options"));
  });
}

void gabbro_solver_retain(gabbro_solver* solver) { retain(solver); }

void gabbro_solver_release(gabbro_solver* solver) { release(solver); }

gabbro_status gabbro_solver_solve(gabbro_solver* solver, gabbro_vector_view b, gabbro_vector_view x,
                                  const gabbro_solve_options* options, gabbro_report* report) {
  return guarded("solve", [&] {
    gabbro_solver& handle = not_null(solver, "solver");
    gabbro_report& destination = output_struct(report, "report");
    const OneSolveAtATime alone(handle.solving);
    const auto run = [&](const auto& typed) {
      return solve(*handle.queue, *typed, b, x, read_struct(options, "options"));
    };
    write_struct(std::visit(run, handle.solver), destination);
  });
}
