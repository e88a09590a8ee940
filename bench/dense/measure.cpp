// The dense cases.
#include <cmath>

#include "cases.hpp"
#include "dense/operands.hpp"
#include "timing.hpp"

namespace gabbro::bench {
namespace {

// The seconds of timed runs after which no further one is begun.
constexpr double dense_budget = 0.6;
constexpr double dense_peer_budget = 0.3;

const Queue& queue_for(Run& run, const DenseWork& work) {
  if (work.routine == DenseRoutine::gemm_opencl) return run.opencl_queue();
  return work.routine == DenseRoutine::gemm ? run.builtin_queue() : run.queue();
}

// The operands are finished with on their own queue, so another of their device may take them.
double time_runs(const Queue& queue, const DenseOperands& operands, const DenseWork& work, double budget,
                 const std::function<void()>& call) {
  const auto sample = [&] {
    if (!work.multiplies() && !work.solves()) operands.restore_input();
    const Event start = queue.record();
    call();
    return queue.record().seconds_since(start);
  };
  sample();
  operands.spoil_results();
  operands.finish();
  return median_seconds(budget, sample);
}

void measure_peer(Run& run, const DenseWork& work, const DenseOperands& operands, PanelReader& reader, Record& record) {
  const PeerRun result = attempt("peer", [&](PeerRun& entry) {
    DensePeer* const peer = run.dense_peer();
    if (peer == nullptr) return;
    if (work.routine == DenseRoutine::gemm_opencl) {
      entry.name = "plain FP64 rate";
      if (!work.single() && peer->plain_rate() > 0) entry.seconds = work.flops() / peer->plain_rate();
      return;
    }
    const DenseWork own = work.for_peer();
    entry.name = peer->name(own);
    if (work.solves()) entry.name += own.routine == DenseRoutine::geqrf ? " geqrf alone" : " getrf alone";
    const double budget = run.queue().device().backend == Backend::cpu ? dense_budget : dense_peer_budget;
    entry.seconds = time_runs(run.queue(), operands, own, budget, peer->prepare(own, operands.arrays()));
    if (!work.solves()) entry.error = check_dense(reader, own, operands.arrays());
  });
  if (result.seconds > 0 || !result.failure.empty()) add_peers(record, {result}, milliseconds);
}

}  // namespace

void measure_dense(Run& run, const std::string& argument, Record& record) {
  const DenseWork work = DenseWork::parse(argument).value();
  const Queue& queue = queue_for(run, work);
  record["blas"] = work.multiplies() ? "builtin" : run.blas();
  PanelReader& reader = run.panel_reader(queue);
  const DenseOperands operands(queue, work);

  queue.trim_pool();
  const Index held = queue.pool_usage().used_bytes;
  std::string path;
  const double seconds = time_runs(queue, operands, work, dense_budget, [&] { path = operands.run_library(); });
  record["time"] = seconds * milliseconds;
  record["tflops"] = work.flops() / seconds / 1e12;
  record["matrix_bytes"] = work.rows * work.cols * work.element_bytes();
  record["workspace_bytes"] = queue.pool_usage().peak_bytes - held;
  if (!path.empty()) record["path"] = path;
  queue.trim_pool();

  record["error"] = check_dense(reader, work, operands.arrays());
  if (run.with_peers()) measure_peer(run, work, operands, reader, record);
}

}  // namespace gabbro::bench
