// The cases trsv and spgemm.
#include <gabbro/sparse_arithmetic.hpp>
#include <gabbro/sparse_triangular.hpp>
#include <limits>
#include <optional>
#include <stdexcept>

#include "cases.hpp"
#include "timing.hpp"

namespace gabbro::bench {
namespace {

template <class T>
const SparseMatrix<T>& square_matrix(const Problem<T>& problem, Record& record) {
  const SparseMatrix<T>& a = problem.planned().matrix;
  if (a.rows() != a.cols()) throw std::runtime_error("the matrix is not square");
  record["rows"] = a.rows();
  record["nnz"] = a.nnz();
  return a;
}

void judge(double seconds, ProductError verdict, Record& record) {
  record["time"] = seconds * milliseconds;
  record["error"] = verdict.error;
  if (!verdict.correct) throw std::runtime_error("the result is wrong by more than rounding");
}

[[maybe_unused]] bool has_cuda_peers(const Run& run) {
  return run.with_peers() && run.queue().device().backend == Backend::cuda;
}

template <class T>
void measure_lower_solve(const Run& run, const Problem<T>& problem, Record& record) {
  const Queue& queue = run.queue();
  const SparseMatrix<T>& a = square_matrix(problem, record);
  const TriangularSolver<T> solver(a, Triangle::lower);
  const TriangularInfo info = solver.info();
  if (!info.ok()) throw std::runtime_error("row " + std::to_string(info.row + 1) + " has no usable diagonal entry");
  record["levels"] = info.levels;
  record["plan_bytes"] = info.bytes;

  const auto plan_a_copy = [&] {
    const SparseMatrix<T> copy = problem.planned().unplanned_copy();
    std::optional<TriangularSolver<T>> other;
    return wall_seconds([&] {
      other.emplace(copy, Triangle::lower).info();
      queue.finish();
    });
  };
  plan_a_copy();
  record["setup_time"] = plan_a_copy() * milliseconds;

  const Vector<T> b(queue, problem.reference().random());
  Vector<T> x(queue, a.rows(), std::numeric_limits<double>::quiet_NaN());
  const auto sample = [&] {
    const Event start = queue.record();
    for (int i = 0; i < products_per_sample; ++i) solver.solve(b, x);
    return queue.record().seconds_since(start);
  };
  sample();
  const double seconds = median_seconds(our_budget, sample) / products_per_sample;
  // Once more from scratch, or a row that was read too early would find the last solve's value.
  x = Vector<T>(queue, a.rows(), std::numeric_limits<double>::quiet_NaN());
  solver.solve(b, x);
  judge(seconds, problem.reference().check_lower_solve(x.to_host()), record);
#ifdef GABBRO_BENCH_CUDA
  if (has_cuda_peers(run)) add_peers(record, {cuda_lower_solve(problem.reference(), queue.device())}, milliseconds);
#endif
}

template <class T>
void measure_square(const Run& run, const Problem<T>& problem, Record& record) {
  const Queue& queue = run.queue();
  const SparseMatrix<T>& a = square_matrix(problem, record);
  std::optional<SparseMatrix<T>> c;
  const auto sample = [&] {
    c.reset();
    queue.finish();
    return wall_seconds([&] {
      c = multiply(a, a);
      queue.finish();
    });
  };
  sample();
  const double seconds = median_seconds(our_budget, sample);
  record["result_nnz"] = c->nnz();
  judge(seconds, problem.reference().check_square(download(*c)), record);
#ifdef GABBRO_BENCH_CUDA
  c.reset();
  queue.trim_pool();
  if (has_cuda_peers(run)) add_peers(record, {cuda_square(problem.reference(), queue.device())}, milliseconds);
#endif
}

}  // namespace

void measure_trsv(Run& run, const std::string& argument, Record& record) {
  std::visit([&](const auto& problem) { measure_lower_solve(run, problem, record); }, run.problem(argument));
}

void measure_spgemm(Run& run, const std::string& argument, Record& record) {
  std::visit([&](const auto& problem) { measure_square(run, problem, record); }, run.problem(argument));
}

}  // namespace gabbro::bench
