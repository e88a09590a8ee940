#include "batched/cpu/sharing.hpp"

namespace gabbro::impl::cpu {
namespace {

template <class T>
const Routines<T>& choose_routines() {
  [[maybe_unused]] const int bits = vector_bits();
#ifdef GABBRO_X86_TARGETS
  if (bits == 512) return bits512::routines<T>();
  if (bits == 256) return bits256::routines<T>();
#endif
  return bits128::routines<T>();
}

}  // namespace

template <class T>
const Routines<T>& widest_routines() {
  static const Routines<T>& chosen = choose_routines<T>();
  return chosen;
}

#define GABBRO_INSTANTIATE(T) template const Routines<T>& widest_routines();
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

// Runs are long, so that memory streams, and yet so many that no thread waits long for the last.
Dealer::Dealer(const Problems& problems, Index work, Index threads)
    : count_(problems.count), active_(problems.active.raw()) {
  constexpr Index work_of_a_run = Index{1} << 22;
  const Index runs = std::max(4 * threads, work / work_of_a_run);
  run_ = std::max<Index>(1, count_ / runs);
  if (run_ > most_lanes) run_ -= run_ % most_lanes;
}

Index threads_for(Queue& queue, Index count, Index work, Index batch_bytes, Index scratch_bytes) {
  // These leave room for the pool's rounding.
  const Index allowed = std::max(Index{48} << 20, batch_bytes / 6);
  return std::min(
      {threads_of(queue), count, cpu_groups_for(queue, work / 4), allowed / std::max<Index>(scratch_bytes, 1)});
}

}  // namespace gabbro::impl::cpu
