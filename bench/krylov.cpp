// The cases that solve a system.
#include <gabbro/solve.hpp>
#include <stdexcept>

#include "cases.hpp"
#include "timing.hpp"

namespace gabbro::bench {
namespace {

SolverOptions options_for(Task task) {
  return {.method = task.method,
          .precond = task.jacobi ? Precond::jacobi : Precond::none,
          .max_iterations = iteration_cap,
          .restart = task.method == Method::gmres ? restart : 0};
}

// From CSR on the device to a solver that is ready, the plan included.
template <class T>
double setup_seconds(const PlannedMatrix<T>& planned, Task task) {
  return median_seconds(our_budget, [&] {
    const SparseMatrix<T> copy = planned.unplanned_copy();
    std::optional<Solver<T>> solver;
    return wall_seconds([&] {
      solver.emplace(copy, options_for(task));
      copy.queue().finish();
    });
  });
}

// Returns the iterations of a solve that is right, and throws otherwise.
template <class T>
Index time_ours(const PlannedMatrix<T>& planned, const Reference<T>& reference, Task task, std::span<const T> host_b,
                Record& record) {
  const SparseMatrix<T>& a = planned.matrix;
  const Queue& queue = a.queue();
  queue.trim_pool();
  const Vector<T> b(queue, host_b);
  Vector<T> x(queue, a.cols());
  Solver<T> solver(a, options_for(task));
  Report report = solver.solve(b, x, {.max_iterations = warm_up_iterations});

  const auto sample = [&] {
    queue.finish();
    const double seconds = wall_seconds([&] {
      report = solver.solve(b, x);
      queue.finish();
    });
    record["iterations"] = report.iterations;
    if (!report.converged()) throw std::runtime_error(report.message);
    return seconds;
  };
  const double seconds = median_seconds(our_budget, sample);
  const double residual = reference.residual(host_b, x.to_host());
  const auto iterations = static_cast<double>(report.iterations);
  record["time"] = task.jacobi ? seconds * milliseconds : seconds * microseconds / std::max(iterations, 1.0);
  record["error"] = residual;

  // The plan was made before b and x, and its passing needs count as well.
  const Index vector_bytes = a.rows() * Index{sizeof(T)};
  const Index peak_bytes = std::max(queue.pool_usage().peak_bytes, planned.peak_bytes + (2 * vector_bytes));
  const Index least_bytes = reference.matrix().bytes() + (vector_count(task) * vector_bytes);
  record["memory_ratio"] = static_cast<double>(peak_bytes) / static_cast<double>(least_bytes);

  if (!residual_met(residual))
    throw std::runtime_error("the solver reports success, but the true residual is too large");
  return report.iterations;
}

void compare_with_peers(const PeerSolves& peers, Task task, Index iterations, Record& record) {
  add_peers(record, peers.runs, task.jacobi ? milliseconds : microseconds, !task.jacobi);
  if (!peers.runs.empty()) record["peer_format"] = peers.format;
  if (!peers.textbook.failure.empty()) {
    throw std::runtime_error("the iterations are unchecked, for " + peers.textbook.name +
                             " failed: " + peers.textbook.failure);
  }
  record["textbook_iterations"] = peers.textbook.iterations;
  record["iterations_checked"] = true;
  if (!iterations_agree(task, iterations, peers.textbook.iterations)) {
    throw std::runtime_error("the iterations are too far from the textbook method's");
  }
}

template <class T>
void measure(const Run& run, const Queue& queue, Problem<T>& problem, Task task, Record& record) {
  const HostMatrix<T>& host = problem.reference().matrix();
  if (host.rows != host.cols) throw std::runtime_error("the matrix is not square");
  record["rows"] = host.rows;
  record["nnz"] = host.nnz;
  record["iterations_checked"] = false;

  const PlannedMatrix<T> planned =
      queue.handle() == run.queue().handle() ? problem.planned() : problem.planned_on(queue);
  const std::vector<T> b = problem.right_hand_side(task);
  const Index iterations = time_ours<T>(planned, problem.reference(), task, b, record);
  if (task.jacobi) record["setup_time"] = setup_seconds(planned, task) * milliseconds;
  if (run.with_peers()) compare_with_peers(problem.peer_solves(task, b), task, iterations, record);
}

void measure_task(Run& run, const Queue& queue, const std::string& argument, Task task, Record& record) {
  std::visit([&](auto& problem) { measure(run, queue, problem, task, record); }, run.problem(argument));
}

}  // namespace

void measure_cg(Run& run, const std::string& argument, Record& record) {
  measure_task(run, run.queue(), argument, {.method = Method::cg}, record);
}

void measure_bicgstab(Run& run, const std::string& argument, Record& record) {
  measure_task(run, run.queue(), argument, {.method = Method::bicgstab}, record);
}

void measure_gmres(Run& run, const std::string& argument, Record& record) {
  measure_task(run, run.queue(), argument, {.method = Method::gmres}, record);
}

void measure_cg_opencl(Run& run, const std::string& argument, Record& record) {
  const Queue& queue = run.opencl_queue();
  record["device"] = queue.device().name;
  record["device_id"] = queue.device().id;
  measure_task(run, queue, argument, {.method = Method::cg}, record);
}

void measure_solve(Run& run, const std::string& argument, Record& record) {
  measure_task(run, run.queue(), argument, {.method = Method::cg, .jacobi = true}, record);
}

}  // namespace gabbro::bench
