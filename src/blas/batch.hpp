// The host's side of blas/batch.cl.
#pragma once

#include "runtime/launch.hpp"

namespace gabbro::impl {

// Groups for a kernel of the family Kernels that goes through n elements in batches.
template <class Kernels, class Kernel>
Index groups_for_batches(Queue& queue, Index n) {
  const Index batch =
      queue.traits().group_size == 1 ? 1 : Kernels::batch_bytes / Index{sizeof(typename Kernels::scalar)};
  return groups_for<Kernel>(queue, (n + batch - 1) / batch, batch);
}

}  // namespace gabbro::impl
