// Orders the steps of the second stage into launches.
#include "blas/region.hpp"
#include "dense/tridiagonalize/blocking.hpp"
#include "dense/tridiagonalize/stages.hpp"
#include "dense/tridiagonalize/tuned/tuned.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(dense_sweeps);

namespace dense {
namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(dense_sweeps, T, i32);
#include "dense/tridiagonalize/sweeps.cl"
};

template <class T>
void launch_steps(Queue& queue, typename Kernels<T>::chase chase, Index sweep, Index step, Index groups, i32 steps) {
  chase.first_sweep = sweep;
  chase.first_step = step;
  chase.steps = steps;
  launch(queue, {.groups = groups, .shared_bytes = CHASE_VECTORS * chase_width * Index{sizeof(T)}}, chase);
}

// The sweeps before `end`. Wave t has the steps with 2 sweep + step = t.
template <class T>
void chase_in_waves(Queue& queue, const typename Kernels<T>::chase& chase, Index end) {
  Index first = 1;
  for (Index wave = 2; first < end; ++wave) {
    const Index last = std::min(wave / 2, end - 1);
    const Index step = wave - 2 * first;
    if (first > last) continue;
    launch_steps<T>(queue, chase, first, step, last - first + 1, 1);
    if (first + (step + 1) * chase_width >= chase.n) ++first;
  }
}

// The sweeps from `sweep` on.
template <class T>
void chase_in_one_group(Queue& queue, const typename Kernels<T>::chase& chase, Index sweep) {
  constexpr i32 steps = 128;  // Within llvmpipe's limit on loops.
  for (Index step = 0; sweep < chase.n;) {
    launch_steps<T>(queue, chase, sweep, step, 1, steps);
    for (step += steps; sweep < chase.n && sweep + step * chase_width >= chase.n; ++sweep) {
      step -= divide_up(chase.n - sweep, chase_width);
    }
  }
}

}  // namespace

template <class T>
void chase_bulges(Queue& queue, MatrixView<T> a, Pointer<RealOf<T>> diagonal, Pointer<RealOf<T>> beside) {
  const Index n = a.rows();
  const Array<T> band(queue, (n + chase_width) * CHASE_HEIGHT);
  launch_over(queue, band.size(),
              typename Kernels<T>::take_band{
                  .n = n, .a = a.data(), .leading = a.col_stride(), .band = band.data(), .diagonal = diagonal});
  const typename Kernels<T>::chase chase{
      .n = n, .band = band.data(), .a = a.data(), .leading = a.col_stride(), .diagonal = diagonal, .beside = beside};
  const Index on_chip = tuned::chased_order<T>(queue);
  const Index handover = std::max<Index>(1, n - (on_chip > 0 ? on_chip : reduction_blocking(queue).one_group_order));
  chase_in_waves<T>(queue, chase, handover);
  if (on_chip > 0) return tuned::chase<T>(queue, band.data(), handover, a, diagonal, beside);
  chase_in_one_group<T>(queue, chase, handover);
}

// A block follows the same step of the later sweeps, and the step before of its own. So wave t has the blocks with
// run + step = t, where the runs of sweeps count from the last, and run r has r + 1 steps.
template <class T>
void apply_sweeps(Queue& queue, MatrixView<const T> a, MatrixView<T> z) {
  if (tuned::apply_sweeps(queue, a, z)) return;
  const Index runs = divide_up(a.rows() - 1, chase_width);
  const Index group_size = queue.traits().group_size;
  const Index strips = divide_up(z.cols(), group_size == 1 ? Index{CHASE_LONE_COLUMNS} : group_size);
  for (Index wave = 0; wave < 2 * runs - 1; ++wave) {
    const Index first = (wave + 1) / 2;
    launch(queue, {.groups = (std::min(wave + 1, runs) - first) * strips},
           typename Kernels<T>::apply_blocks{.n = a.rows(),
                                             .cols = z.cols(),
                                             .strips = strips,
                                             .first_sweep = 1 + (runs - 1 - first) * chase_width,
                                             .first_step = wave - first,
                                             .a = a.data(),
                                             .leading = a.col_stride(),
                                             .z = z.data(),
                                             .z_leading = z.col_stride()});
  }
}

#define GABBRO_INSTANTIATE(T)                                                                \
  template void chase_bulges(Queue&, MatrixView<T>, Pointer<RealOf<T>>, Pointer<RealOf<T>>); \
  template void apply_sweeps(Queue&, MatrixView<const T>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense
}  // namespace gabbro::impl
