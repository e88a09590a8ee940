// Shares the second stage's tuned kernels out among groups.
#include "blas/tuned/tuned.hpp"
#include "dense/tridiagonalize/blocking.hpp"
#include "dense/tridiagonalize/stages.hpp"
#include "dense/tridiagonalize/tuned/arguments.hpp"
#include "dense/tridiagonalize/tuned/tuned.hpp"
#include "runtime/log.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_chase);
GABBRO_DECLARE_FAMILY(tuned_passes);

namespace dense::tuned {
namespace {

template <class T>
constexpr KernelId chase_kernel{&tuned_chase_family, "chase", variant_of<T>, true};

template <class T>
Grid chase_grid(Index groups) {
  return {.groups = groups, .shared_bytes = sizeof(ChaseShared<T>), .threads = cuda::warp_size, .cooperative = true};
}

}  // namespace

template <class T>
Index chased_order(Queue& queue) {
  if (!queue.tuned_for(Backend::cuda) || !queue.traits().cooperative) {
    give_way(queue, "bulge chase", "the card has no cooperative launches");
    return 0;
  }
  return chase_width * queue.stream().resident_groups(chase_kernel<T>, chase_grid<T>(1));
}

template <class T>
void chase(Queue& queue, Pointer<const T> band, Index first_sweep, MatrixView<T> a, Pointer<RealOf<T>> diagonal,
           Pointer<RealOf<T>> beside) {
  const Index steps = divide_up(a.rows() - first_sweep, chase_width);
  if (steps == 0) return;
  const Array<u64> mail(queue, steps * Index{sizeof(ChaseMail<T>) / sizeof(u64)});
  queue.zero(mail.data(), mail.size());
  launch_tuned(queue, chase_kernel<T>, chase_grid<T>(steps),
               ChaseArguments<T>{.band = band.raw(),
                                 .a = a.data().raw(),
                                 .leading = a.col_stride(),
                                 .n = static_cast<i32>(a.rows()),
                                 .first_sweep = static_cast<i32>(first_sweep),
                                 .diagonal = diagonal.raw(),
                                 .beside = beside.raw(),
                                 .mail = reinterpret<ChaseMail<T>>(mail.data()).raw()});
}

template <class T>
bool apply_sweeps(Queue& queue, MatrixView<const T> a, MatrixView<T> z) {
  static constexpr KernelId pack{&tuned_passes_family, "pack", variant_of<T>, true};
  static constexpr KernelId apply{&tuned_passes_family, "apply", variant_of<T>, true};
  constexpr Index step_bytes = sweep_pass_blocks<T> * sizeof(SweepBlock<T>);
  constexpr Index warp_bytes = chase_width * sweep_warp_columns * sizeof(T);
  constexpr Index pass_sweeps = Index{sweep_pass_blocks<T>} * sweep_block_width;
  const DeviceTraits& device = queue.traits();
  const Index n = a.rows();
  if (!queue.tuned_for(Backend::cuda) || !impl::tuned::widens_floats(device.architecture) ||
      2 * step_bytes + sweep_pass_warps * warp_bytes > device.shared_bytes) {
    return give_way(queue, "back-transformation", "it needs fast tensor cores and more shared memory");
  }
  if (z.cols() <= few_columns_for_passes && n >= many_rows_for_passes) return false;

  // Each group reads all reflectors, so it has a warp for each of its unit's tensor cores at least.
  const Index all_warps = divide_up(z.cols(), sweep_warp_columns);
  constexpr Index tensor_cores = 4;
  const Index warps = all_warps > tensor_cores * device.compute_units ? sweep_pass_warps : tensor_cores;
  const Grid grid{.groups = divide_up(all_warps, warps),
                  .shared_bytes = 2 * step_bytes + warps * warp_bytes,
                  .threads = static_cast<int>(warps) * cuda::warp_size};
  const Array<u64> blocks(queue, divide_up(n, chase_width) * step_bytes / Index{sizeof(u64)});
  for (Index first = (n - 1) / pass_sweeps * pass_sweeps; first >= 0; first -= pass_sweeps) {
    const SweepPassArguments<T> arguments{.a = a.data().raw(),
                                          .leading = a.col_stride(),
                                          .n = static_cast<i32>(n),
                                          .first_sweep = static_cast<i32>(first),
                                          .blocks = reinterpret<SweepBlock<T>>(blocks.data()).raw(),
                                          .z = z.data().raw(),
                                          .z_leading = z.col_stride(),
                                          .cols = z.cols()};
    launch_tuned(queue, pack,
                 {.groups = divide_up(n - first, chase_width) * sweep_pass_blocks<T>,
                  .shared_bytes = sizeof(SweepPackingShared<T>),
                  .threads = sweep_packing_threads},
                 arguments);
    launch_tuned(queue, apply, grid, arguments);
  }
  return true;
}

#define GABBRO_INSTANTIATE(T)                                                                                  \
  template Index chased_order<T>(Queue&);                                                                      \
  template void chase(Queue&, Pointer<const T>, Index, MatrixView<T>, Pointer<RealOf<T>>, Pointer<RealOf<T>>); \
  template bool apply_sweeps(Queue&, MatrixView<const T>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense::tuned
}  // namespace gabbro::impl
