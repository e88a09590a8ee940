// The spectral cases.
#include "cases.hpp"
#include "spectral/operands.hpp"
#include "timing.hpp"

namespace gabbro::bench {
namespace {

// The seconds of timed runs after which no further one is begun.
double budget_of(const Queue& queue, bool peer) {
  if (queue.device().backend == Backend::cpu) return 1.5;
  return peer ? 0.3 : 0.6;
}

double time_runs(const Queue& queue, SpectralOperands& operands, const SpectralCall& call, double budget) {
  const auto sample = [&] {
    if (call.input.rows > 0) detail::check(gabbro_copy_matrix(queue.handle(), operands.arrays().a, call.input));
    const Event start = queue.record();
    call.run();
    return queue.record().seconds_since(start);
  };
  sample();
  operands.spoil_results();
  return median_seconds(budget, sample);
}

std::vector<PeerRun> peer_runs(Run& run, const SpectralWork& work, SpectralOperands& operands, PanelReader& reader) {
  std::vector<SpectralCall> calls;
  const PeerRun preparation = attempt("peer", [&](PeerRun& /*entry*/) {
    if (SpectralPeer* const peer = run.spectral_peer()) calls = peer->prepare(work, operands.arrays());
  });
  if (!preparation.failure.empty()) return {preparation};
  std::vector<PeerRun> runs;
  runs.reserve(calls.size());
  for (const SpectralCall& call : calls) {
    runs.push_back(attempt(call.name, [&](PeerRun& entry) {
      entry.seconds = time_runs(run.queue(), operands, call, budget_of(run.queue(), true));
      if (call.unpack) call.unpack();
      entry.error = check_spectral(reader, work, operands.arrays()).residual;
    }));
  }
  return runs;
}

}  // namespace

void measure_spectral(Run& run, const std::string& argument, Record& record) {
  const SpectralWork work = SpectralWork::parse(argument).value();
  const Queue& queue = run.queue();
  record["blas"] = run.blas();
  PanelReader& reader = run.panel_reader(queue);
  SpectralOperands operands(queue, work);

  queue.trim_pool();
  const Index held = queue.pool_usage().used_bytes;
  const SpectralCall ours{.name = "Gabbro", .run = [&] { operands.run_library(); }};
  record["time"] = time_runs(queue, operands, ours, budget_of(queue, false)) * milliseconds;
  record["matrix_bytes"] = work.rows * work.cols * work.count * Index{sizeof(double)};
  record["workspace_bytes"] = queue.pool_usage().peak_bytes - held;
  queue.trim_pool();

  const SpectralErrors errors = check_spectral(reader, work, operands.arrays());
  record["error"] = errors.residual;
  if (work.routine != SpectralRoutine::geev) record["orthogonality"] = errors.orthogonality;
  if (run.with_peers()) add_peers(record, peer_runs(run, work, operands, reader), milliseconds);
}

}  // namespace gabbro::bench
