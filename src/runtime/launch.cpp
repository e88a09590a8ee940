#include "runtime/launch.hpp"

namespace gabbro::impl {

Index launching::cpu_groups(Index work, Index threads) {
  // Waking a thread pays only for this much work.
  constexpr Index least_per_thread = 8192;
  // Long inputs get more groups than threads, which keeps the sums short and so accurate.
  constexpr Index most_per_group = Index{1} << 18;
  constexpr Index most_groups = 256;

  if (work < threads * least_per_thread) return std::max<Index>(1, work / least_per_thread);
  const Index per_thread = std::min(work / most_per_group, most_groups) / threads;
  return std::min(max_groups, threads * std::max<Index>(1, per_thread));
}

Index cpu_groups_for(Queue& queue, Index work) {
  static constexpr KernelId any{nullptr, "host", {}, true};
  return launching::cpu_groups(work, queue.stream().resident_groups(any, {}));
}

}  // namespace gabbro::impl
