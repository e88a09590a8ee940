// Checks a solver's options, and makes its engine.
#include "api/operands.hpp"
#include "api/solver_handle.hpp"
#include "precond/tracked.hpp"
#include "solve/direct/engine.hpp"
#include "solve/direct/source.hpp"
#include "solve/iterative.hpp"
#include "solve/limits.hpp"
#include "solve/report.hpp"
#include "solve/wording.hpp"

namespace gabbro::impl {
namespace {

using View = gabbro_matrix_view;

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

View shape_of(const gabbro_operator& a) {
  const auto shape = []<class T>(const gabbro_operator::Of<T>& linear) {
    return View{type_tag<T>, {}, linear->rows(), linear->cols(), 0, 0};
  };
  return std::visit(shape, a.linear);
}

}  // namespace

std::unique_ptr<solve::Engine> make_engine(Queue& queue, const gabbro_operator& a,
                                           const gabbro_solver_options& options) {
  const auto make = [&]<class T>(const gabbro_operator::Of<T>& linear) {
    check_same_device(queue, &linear->device(), "the operator");
    if (!goes_direct(options, shape_of(a), false)) return solve::iterative_engine<T>(queue, linear, options);
    return direct::engine(queue, direct::operator_source<T>(queue, linear), options);
  };
  return std::visit(make, a.linear);
}

std::unique_ptr<solve::Engine> make_engine(Queue& queue, const View& a, const gabbro_solver_options& options) {
  return with_scalar_type(a.type, "a", [&]<class T>(T) {
    check_matrix(queue, a, a.type, false, Place::device_or_host, "a");
    require(!queue.stream().capturing(), "the set-up waits for the device, and so cannot be captured in a graph");
    if (goes_direct(options, a, true)) return direct::engine(queue, direct::dense_source(a), options);
    return solve::iterative_engine<T>(queue, direct::dense_operator<T>(queue, a), options);
  });
}

}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_solver_create(gabbro_queue* queue, gabbro_operator* a, const gabbro_solver_options* options,
                                   gabbro_solver** solver) {
  return guarded("Solver", [&] {
    auto& made = not_null(solver, "solver");
    gabbro_queue& on = not_null(queue, "queue");
    const View shape = shape_of(not_null(a, "a"));
    const auto given = read_struct(options, "options");
    made = new gabbro_solver(on, shape, given.method, make_engine(on, *a, given));
  });
}

gabbro_status gabbro_solver_create_dense(gabbro_queue* queue, gabbro_matrix_view a,
                                         const gabbro_solver_options* options, gabbro_solver** solver) {
  return guarded("Solver", [&] {
    auto& made = not_null(solver, "solver");
    gabbro_queue& on = not_null(queue, "queue");
    const auto given = read_struct(options, "options");
    made = new gabbro_solver(on, a, given.method, make_engine(on, a, given));
  });
}

void gabbro_solver_retain(gabbro_solver* solver) { retain(solver); }

void gabbro_solver_release(gabbro_solver* solver) { release(solver); }
