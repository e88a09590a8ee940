// The case spmv.
#include <limits>
#include <stdexcept>

#include "cases.hpp"
#include "timing.hpp"

namespace gabbro::bench {
namespace {

const char* storage_name(Storage storage) {
  switch (storage) {
    case Storage::csr:
      return "csr";
    case Storage::sliced:
      return "sliced";
    case Storage::sliced_deltas:
      return "sliced_deltas";
    case Storage::sliced_diagonals:
      return "sliced_diagonals";
    case Storage::automatic:
      break;
  }
  return "automatic";
}

// Of the second of two plans, which finds its kernels loaded and its memory in the pool.
template <class T>
double warm_plan_seconds(const PlannedMatrix<T>& planned) {
  const auto plan_a_copy = [&] {
    const SparseMatrix<T> copy = planned.unplanned_copy();
    return wall_seconds([&] {
      copy.plan();
      copy.queue().finish();
    });
  };
  plan_a_copy();
  return plan_a_copy();
}

template <class T>
void measure(const Run& run, Problem<T>& problem, Record& record) {
  const Queue& queue = run.queue();
  const PlannedMatrix<T>& planned = problem.planned();
  const SparseMatrix<T>& a = planned.matrix;
  const Vector<T> x(queue, problem.reference().random());
  Vector<T> y(queue, a.rows(), std::numeric_limits<double>::quiet_NaN());

  const auto sample = [&] {
    const Event start = queue.record();
    for (int i = 0; i < products_per_sample; ++i) multiply(a, x, y);
    return queue.record().seconds_since(start);
  };
  sample();
  const double seconds = median_seconds(our_budget, sample) / products_per_sample;
  const ProductError product = problem.reference().check_product(y.to_host());
  record["time"] = seconds * microseconds;
  record["error"] = product.error;
  record["rows"] = a.rows();
  record["nnz"] = a.nnz();
  record["storage"] = storage_name(planned.plan.storage);
  record["plan_bytes"] = planned.plan.bytes;
  record["plan_products"] = warm_plan_seconds(planned) / seconds;
  if (!product.correct) throw std::runtime_error("the product is wrong by more than rounding");

  if (run.with_peers()) {
    const PeerRun all = attempt("peers", [&](PeerRun&) { add_peers(record, problem.peer_products(), microseconds); });
    if (!all.failure.empty()) add_peers(record, {all}, microseconds);
  }
}

}  // namespace

void measure_spmv(Run& run, const std::string& argument, Record& record) {
  std::visit([&](auto& problem) { measure(run, problem, record); }, run.problem(argument));
}

}  // namespace gabbro::bench
