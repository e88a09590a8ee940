// The host's side of crew.cl.
#pragma once

#include <algorithm>
#include <bit>

#include "batched/batch.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl::batched {

// Launches a kernel whose steps each update about rows x cols elements. It fills in `lanes` and `slots`, which do not
// depend on the count, and so neither do a problem's bits.
template <class Kernel>
void launch_crews(Queue& queue, Index steps, Index rows, Index cols, Kernel kernel) {
  const auto power_of_two = [](Index n) { return static_cast<Index>(std::bit_ceil(static_cast<u64>(n))); };
  // Four lanes use a whole sector of memory. More pay only on long columns, since each adds up the sums of all.
  const Index height = power_of_two(rows);
  const Index wanted = std::max(std::clamp<Index>(height / 4, 1, 4), std::min<Index>(height / 16, 32));
  const Index threads = queue.traits().group_size;
  const Index lanes = std::min(wanted, threads);
  const Index slots = std::min(power_of_two(cols), threads / lanes);
  kernel.lanes = static_cast<i32>(lanes);
  kernel.slots = static_cast<i32>(slots);

  constexpr Index plenty = Index{1} << 20;
  const Index cost = std::clamp<Index>(std::min(rows * cols, plenty) * steps, 1, plenty);
  const Index groups = groups_for<Kernel>(queue, kernel.count * lanes * slots, cost);
  launch(queue, {.groups = groups, .shared_bytes = threads * Index{sizeof(Complex<double>)}}, kernel);
}

}  // namespace gabbro::impl::batched
