#include "dense/out_of_core.hpp"

#include <gabbro/dense.h>

#include <iomanip>

#include "dense/operands.hpp"
#include "timing.hpp"

namespace gabbro::bench {
namespace {

using detail::check;
using PinnedWords = PinnedArray<std::int32_t>;

constexpr double seconds_of_samples = 2;

// Bytes a second each way, with both directions busy at once.
double duplex_rate(const Queue& up, const Queue& down, const PinnedWords& host, const gabbro_address& device) {
  const Index half = std::min(host.size() / 2, Index{1} << 28);
  const VectorView<std::int32_t> here(host);
  const VectorView<std::int32_t> there(Pointer<std::int32_t>(device), 2 * half);
  const auto both_ways = [&] {
    copy_async(up, here.slice(0, half), there.slice(0, half));
    copy_async(down, there.slice(half, half), here.slice(half, half));
    up.finish();
    down.finish();
  };
  return 4.0 * static_cast<double>(half) / median_seconds(0.2, [&] { return wall_seconds(both_ways); });
}

void factor(const Queue& queue, const DenseWork& work, const gabbro_matrix_view& a, const DenseArrays& arrays) {
  const gabbro_scalar_view info{GABBRO_INT32, arrays.info.data};
  if (work.routine == DenseRoutine::getrf) check(gabbro_getrf(queue.handle(), a, arrays.pivots, info));
  if (work.routine == DenseRoutine::potrf) check(gabbro_potrf(queue.handle(), GABBRO_LOWER, a, info));
  if (work.routine == DenseRoutine::geqrf) check(gabbro_geqrf(queue.handle(), a, arrays.tau));
  queue.finish();
}

}  // namespace

// The device also holds the input and the in-core factors, but in another queue's pool.
void measure_out_of_core(Run& run, const std::string& argument, Record& record) {
  const std::optional<DenseWork> parsed = DenseWork::parse(argument);
  if (!parsed || parsed->multiplies() || parsed->solves()) {
    throw std::invalid_argument("the case must end in a factorization such as dgetrf/32768");
  }
  const DenseWork& work = *parsed;
  const Queue& queue = run.queue();
  if (queue.device().backend == Backend::cpu) throw Skipped("the CPU works on the host's memory itself");
  PanelReader& reader = run.panel_reader(queue);
  const DenseOperands operands(queue, work);
  const DenseArrays& arrays = operands.arrays();
  const auto time_on = [&](const Queue& on, const gabbro_matrix_view& a) {
    check(gabbro_copy_matrix(queue.handle(), arrays.a, a));
    queue.finish();
    return wall_seconds([&] { factor(on, work, a, arrays); });
  };
  time_on(queue, arrays.result);
  const double in_core = median_seconds(seconds_of_samples / 2, [&] { return time_on(queue, arrays.result); });
  record["peer"] = "Gabbro in core";
  record["peer_time"] = in_core * milliseconds;

  const Index bytes = work.rows * work.cols * work.element_bytes();
  const Queue capped(queue.device().id);
  capped.limit_pool(bytes / 4);
  const PinnedWords words(queue, bytes / 4);
  gabbro_matrix_view host = arrays.a;
  host.data = Pointer(words.data()).address();
  const double rate = duplex_rate(queue, capped, words, arrays.result.data);

  const QueueCounters before = capped.counters();
  time_on(capped, host);
  const QueueCounters after = capped.counters();
  operands.spoil_results();
  const double seconds = median_seconds(seconds_of_samples, [&] { return time_on(capped, host); });
  const double crossing = static_cast<double>(bytes) / (work.routine == DenseRoutine::potrf ? 2 : 1);
  record["time"] = seconds * milliseconds;
  record["tflops"] = work.flops() / seconds / 1e12;
  record["matrix_bytes"] = bytes;
  record["workspace_bytes"] = capped.pool_usage().peak_bytes;
  record["uploaded_bytes"] = after.uploaded_bytes - before.uploaded_bytes;
  record["downloaded_bytes"] = after.downloaded_bytes - before.downloaded_bytes;
  record["transfer_rate"] = rate;
  // What no schedule can beat: each element once each way. The bytes that did move would excuse a wasteful one.
  record["transfer_bound"] = crossing / rate * milliseconds;

  check(gabbro_copy_matrix(queue.handle(), host, arrays.result));
  record["error"] = check_dense(reader, work, arrays);
}

std::vector<std::string> out_of_core_cases() {
  return {"out-of-core/dgetrf/32768", "out-of-core/dpotrf/32768", "out-of-core/dgeqrf/32768"};
}

bool show_out_of_core_claims(std::ostream& out, const std::vector<Record>& records) {
  bool all_hold = true;
  out << "LU and Cholesky must reach 0.5 of their rate in core, or 0.8 of the transfer bound:\n"
      << std::setprecision(3);
  for (const Record& record : records) {
    if (record["correct"] != true) return false;
    const auto number = [&](const char* key) { return record[key].get<double>(); };
    const std::string name = record["case"];
    const double of_in_core = number("peer_time") / number("time");
    const double of_bound = number("transfer_bound") / number("time");
    const bool claimed = name.find("geqrf") == std::string::npos;
    const bool holds = of_in_core >= 0.5 || of_bound >= 0.8;
    all_hold = all_hold && (holds || !claimed);
    out << "  " << name << ": " << of_in_core << " and " << of_bound << ", with " << number("uploaded_bytes") / 1e9
        << " GB up and " << number("downloaded_bytes") / 1e9 << " GB down, on a link of "
        << number("transfer_rate") / 1e9 << " GB/s each way";
    if (claimed) out << (holds ? ": holds" : ": DOES NOT HOLD");
    out << '\n';
  }
  return all_hold;
}

}  // namespace gabbro::bench
