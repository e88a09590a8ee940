// The batched cases.
#include <cmath>

#include "batched/peer.hpp"
#include "cases.hpp"
#include "timing.hpp"

namespace gabbro::bench {
namespace {

// The seconds of timed runs after which no further one is begun.
double budget(const Run& run) {
  if (run.queue().device().backend == Backend::cpu) return run.hurried() ? 0.02 : 0.5;
  return run.hurried() ? 0.004 : 0.1;
}

double time_runs(const Run& run, const Operands& operands, const std::function<void()>& work) {
  const Queue& queue = run.queue();
  const auto sample = [&] {
    operands.restore_input();
    const Event start = queue.record();
    work();
    return queue.record().seconds_since(start);
  };
  sample();
  operands.spoil_results();
  return median_seconds(budget(run), sample);
}

// A sweep's file is mostly digits.
double rounded(double value, int digits) {
  if (!(value > 0)) return value;
  const double scale = std::pow(10.0, digits - 1 - std::floor(std::log10(value)));
  return std::round(value * scale) / scale;
}

void measure_peer(Run& run, const Workload& work, const Operands& operands, Record& record) {
  const PeerRun result = attempt("peer", [&](PeerRun& entry) {
    BatchedPeer* const peer = run.batched_peer();
    if (peer == nullptr) return;
    entry.name = peer->name(work.routine);
    entry.seconds = time_runs(run, operands, peer->prepare(work, operands.arrays()));
    entry.error = operands.check(peer->writes_info(work.routine));
    record["peer"] = entry.name;
    record["peer_time"] = rounded(entry.seconds * milliseconds, 5);
  });
  if (result.failure.empty()) return;
  add_peers(record, {result}, milliseconds);
  if (result.seconds > 0) record["peers"][0]["time"] = rounded(result.seconds * milliseconds, 5);
}

}  // namespace

void measure_batched(Run& run, const std::string& argument, Record& record) {
  const Workload work = Workload::parse(argument).value();
  const Operands operands(run.batch_storage(), work);
  record["time"] = rounded(time_runs(run, operands, [&] { operands.run_library(); }) * milliseconds, 5);
  record["error"] = rounded(operands.check(true), 2);
  if (run.with_peers() && !work.varying) measure_peer(run, work, operands, record);
}

}  // namespace gabbro::bench
