// Sparse matrices, operators, preconditioners and solvers.
#include <gabbro/options.h>
#include <nanobind/stl/string.h>

#include <string>
#include <vector>

#include "handles.hpp"
#include "views.hpp"

namespace gabbro::python {
namespace {

using In = const View&;

Sparse assemble(const QueuePointer& queue, std::int64_t rows, std::int64_t cols, bool compressed, In of_rows,
                In of_cols, In values) {
  const auto make = compressed ? gabbro_sparse_from_csr : gabbro_sparse_from_triplets;
  return {queue, [&](gabbro_queue* on, auto made) {
            return make(on, rows, cols, of_rows.vector(), of_cols.vector(), values.vector(), nullptr, made);
          }};
}

template <bool Adjoint>
std::int32_t apply(void* user, gabbro_queue* /*queue*/, gabbro_vector_view x, gabbro_vector_view y) {
  return call_back([&] { nb::handle(static_cast<PyObject*>(user))(Adjoint, fields_of(x), fields_of(y)); }) ? 0 : 1;
}

// The caller keeps the function alive, so that the garbage collector can see a cycle through it.
Operator from_function(const QueuePointer& queue, gabbro_type type, std::int64_t rows, std::int64_t cols,
                       bool hermitian, bool has_adjoint, nb::handle function) {
  auto description = blank<gabbro_matrix_free>();
  description.type = type;
  description.hermitian = hermitian ? 1 : 0;
  description.rows = rows;
  description.cols = cols;
  description.apply = apply<false>;
  if (has_adjoint) description.apply_adjoint = apply<true>;
  description.user = function.ptr();
  return {queue, [&](gabbro_queue* on, auto made) { return gabbro_operator_from_function(on, &description, made); }};
}

struct Options {
  gabbro_solver_options solver = blank<gabbro_solver_options>();
  gabbro_precond_options precond = blank<gabbro_precond_options>();

  gabbro_status parse(const std::string& json) {
    return gabbro_solver_options_parse(json.data(), std::ssize(json), &solver, &precond);
  }
};

Preconditioner make_preconditioner(const Operator& a, const std::string& json) {
  return {a.queue(), [&](gabbro_queue* on, auto made) {
            Options options;
            if (const gabbro_status status = options.parse(json); status != GABBRO_OK) return status;
            return gabbro_preconditioner_create(on, a.handle(), options.solver.precond, &options.precond, made);
          }};
}

// `matrix` is an Operator or a dense view, and `m` a Preconditioner or None.
Solver make_solver(const QueuePointer& queue, nb::handle matrix, const std::string& json, const Preconditioner* m,
                   In near_null_space) {
  const Operator* const a = nb::isinstance<Operator>(matrix) ? nb::cast<const Operator*>(matrix) : nullptr;
  const View dense = a == nullptr ? view_of(matrix) : View{};
  return {queue, [&](gabbro_queue* on, auto made) {
            Options options;
            if (const gabbro_status status = options.parse(json); status != GABBRO_OK) return status;
            if (m != nullptr) options.solver.preconditioner = m->handle();
            if (near_null_space.given()) {
              options.precond.near_null_space = near_null_space.matrix();
              options.solver.precond_options = &options.precond;
            }
            return a != nullptr ? gabbro_solver_create(on, a->handle(), &options.solver, made)
                                : gabbro_solver_create_dense(on, dense.matrix(), &options.solver, made);
          }};
}

std::int32_t watch(void* user, std::int64_t iteration, double residual) {
  if (user != nullptr && !call_back([&] { nb::handle(static_cast<PyObject*>(user))(iteration, residual); })) return 1;
  return interrupted() ? 1 : 0;
}

// Gives the fields of a Report, with the history as bytes.
nb::tuple solve(const Solver& solver, In b, In x, In guess, gabbro_op op, double tolerance, double absolute_tolerance,
                std::int64_t max_iterations, bool last_iterate, nb::handle monitor) {
  auto options = blank<gabbro_solve_options>();
  options.tolerance = tolerance;
  options.absolute_tolerance = absolute_tolerance;
  options.max_iterations = max_iterations;
  options.guess = guess.vector();
  options.monitor = watch;
  options.user = monitor.is_none() ? nullptr : monitor.ptr();
  options.check_interval = monitor.is_none() ? 0 : 1;
  options.last_iterate = last_iterate ? 1 : 0;
  options.op = op;

  auto report = blank<gabbro_report>();
  std::string message;
  std::vector<double> history;
  solver.queue()->run([&](gabbro_queue* /*on*/) {
    const gabbro_status status =
        b.axes == 1 ? gabbro_solver_solve(solver.handle(), b.vector(), x.vector(), &options, &report)
                    : gabbro_solver_solve_many(solver.handle(), b.matrix(), x.matrix(), &options, &report);
    if (status != GABBRO_OK) return status;
    // Another thread's solve may replace them as soon as the queue is free.
    message = report.message;
    history.assign(report.history, report.history + report.iterations + 1);
    return status;
  });
  return nb::make_tuple(gabbro_outcome_name(report.outcome), message, gabbro_method_name(report.method),
                        gabbro_precond_name(report.precond), report.iterations, report.residual, report.backward_error,
                        report.condition, report.rank, report.singular != 0, report.removed, report.setup_seconds,
                        report.solve_seconds, nb::bytes(history.data(), history.size() * sizeof(double)));
}

}  // namespace

void bind_solvers(nb::module_& module) {
  using nb::arg;
  module.def("assemble", assemble);
  module.def("from_function", from_function);
  module.def("make_solver", make_solver, arg(), arg(), arg(), arg().none(), arg());

  nb::class_<Sparse>(module, "Sparse")
      .def("update",
           [](const Sparse& a, In values) {
             a.queue()->run([&](gabbro_queue* on) { return gabbro_sparse_update(on, a.handle(), values.vector()); });
           })
      .def("operator", [](const Sparse& a) {
        return Operator(a.queue(),
                        [&](auto /*on*/, auto made) { return gabbro_operator_from_sparse(a.handle(), made); });
      });

  nb::class_<Operator>(module, "Operator")
      .def("with_null_space",
           [](const Operator& a, In basis) {
             return Operator(a.queue(), [&](gabbro_queue* on, auto made) {
               return gabbro_operator_with_null_space(on, a.handle(), basis.matrix(), {}, made);
             });
           })
      .def("make_preconditioner", make_preconditioner)
      .def("as_preconditioner", [](const Operator& m) {
        return Preconditioner(
            m.queue(), [&](auto /*on*/, auto made) { return gabbro_preconditioner_from_operator(m.handle(), made); });
      });

  nb::class_<Preconditioner>(module, "Preconditioner").def("apply", [](const Preconditioner& m, In r, In z) {
    m.queue()->run([&](gabbro_queue* on) {
      return gabbro_preconditioner_apply(on, GABBRO_OP_NONE, m.handle(), r.vector(), z.vector());
    });
  });

  nb::class_<Solver>(module, "Solver")
      .def("solve", solve, arg(), arg(), arg(), arg(), arg(), arg(), arg(), arg(), arg().none());
}

}  // namespace gabbro::python
