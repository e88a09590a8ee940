#include "core/scan.hpp"

#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(scan);

namespace {

template <class I>
struct ScanKernels {
  GABBRO_PORTABLE_KERNELS(scan, float, I);
#include "core/scan.cl"
};

}  // namespace

template <class I>
void counts_to_offsets(Queue& queue, Pointer<I> counts, Index n) {
  using Add = typename ScanKernels<I>::add_stretches;
  using Scan = typename ScanKernels<I>::scan_stretches;
  if (n == 0) return queue.zero(counts, 1);

  const Index group_size = queue.traits().group_size;
  const Index tile = ScanKernels<I>::counts_per_thread * group_size;
  const Index tiles = (n + tile - 1) / tile;
  const Index wanted = groups_for<Scan>(queue, n);
  const Index stretch = (tiles + wanted - 1) / wanted * tile;
  const Index groups = (n + stretch - 1) / stretch;
  const Index shared_bytes = 2 * group_size * Index{sizeof(I)};

  // No group comes after the last stretch, so its total is not needed.
  const Array<I> totals(queue, groups - 1);
  if (groups > 1) {
    launch(queue, {.groups = groups - 1, .shared_bytes = shared_bytes},
           Add{.n = n, .stretch = stretch, .counts = counts, .stretch_totals = totals.data()});
  }
  launch(queue, {.groups = groups, .shared_bytes = shared_bytes},
         Scan{.n = n, .stretch = stretch, .stretch_totals = totals.data(), .counts = counts});
}

template void counts_to_offsets(Queue&, Pointer<i32>, Index);
template void counts_to_offsets(Queue&, Pointer<i64>, Index);

}  // namespace gabbro::impl
