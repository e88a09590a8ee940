// The host's side of pivoting.cl.
#pragma once

#include "blas/region.hpp"

namespace gabbro::impl::dense {

inline Index ballot_bytes(const Queue& queue) {
  return 2 * Index{queue.traits().group_size} * Index{sizeof(double) + sizeof(i32)};
}

// How many groups share a panel of this height. One can take all of its steps in a launch. Several cannot wait for
// each other, and need a launch for each step.
template <class Kernel>
Index panel_groups(Queue& queue, Index rows) {
  if (queue.traits().backend == Backend::cpu) return cpu_groups_for(queue, 4 * rows);
  return rows <= 2 * Index{queue.traits().group_size} ? 1 : groups_for<Kernel>(queue, rows);
}

}  // namespace gabbro::impl::dense
