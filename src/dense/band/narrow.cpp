#include "dense/band/narrow.hpp"

#include "blas/region.hpp"
#include "dense/staging.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(narrow_band);

namespace dense {
namespace {

template <class T>
struct NarrowKernels {
  GABBRO_PORTABLE_KERNELS(narrow_band, T, i32);
#include "dense/band/narrow.cl"
};

// As many as shared memory holds. Too few would not pay for the copies, and too many make a long launch.
Index steps_within(const Queue& queue, Index fixed_bytes, Index bytes_per_step) {
  const Index steps = (staging_bytes(queue) - fixed_bytes) / bytes_per_step;
  return steps < 16 ? 0 : std::min<Index>(steps, 1024);
}

template <class T>
Index window_bytes(const BandFactors<T>& lu, Index cols) {
  return (lu.below + 1 + cols * (lu.below + lu.above + 1)) * Index{sizeof(T)};
}

template <class T>
Index sides_of_group(const Queue& queue, MatrixView<T> b) {
  return std::min<Index>(b.cols(), std::clamp(queue.traits().group_size, 4, 16));
}

template <class T>
Index sweep_bytes(Index reach, Index sides, Index steps) {
  return (steps * (reach + 1) + sides * (steps + reach + 1)) * Index{sizeof(T)} + steps * Index{sizeof(i32)};
}

}  // namespace

template <class T>
Index narrow_steps(const Queue& queue, const BandFactors<T>& lu) {
  const Index column_bytes = (lu.below + lu.above + 1) * Index{sizeof(T)};
  return column_bytes > staging_bytes(queue) ? 0 : steps_within(queue, window_bytes(lu, lu.above), column_bytes);
}

template <class T>
void factor_narrow(Queue& queue, const BandFactors<T>& lu, Pointer<i32> pivots, Pointer<i32> info) {
  for_each_block(lu.steps(), narrow_steps(queue, lu), Triangle::lower, Op::none, [&](Index first, Index count) {
    const MatrixView<T> window = lu.a.block(first, first, std::min(count + lu.below, lu.a.rows() - first),
                                            std::min(count + lu.above, lu.a.cols() - first));
    launch(queue, {.shared_bytes = window_bytes(lu, window.cols())},
           typename NarrowKernels<T>::eliminate_in_window{.first = static_cast<i32>(first),
                                                          .count = static_cast<i32>(count),
                                                          .rows = static_cast<i32>(window.rows()),
                                                          .cols = static_cast<i32>(window.cols()),
                                                          .below = static_cast<i32>(lu.below),
                                                          .above = static_cast<i32>(lu.above),
                                                          .lanes = power_reaching(lu.below, queue.traits().group_size),
                                                          .a = window.data(),
                                                          .down = window.row_stride(),
                                                          .across = window.col_stride(),
                                                          .pivots = pivots,
                                                          .info = info});
  });
}

template <class T>
Index narrow_sweep_steps(const Queue& queue, Index reach, MatrixView<T> b) {
  // One thread has a whole column.
  constexpr Index most_reach = 64;
  const Index sides = sides_of_group(queue, b);
  const Index fixed = sweep_bytes<T>(reach, sides, 0);
  return reach > most_reach ? 0 : steps_within(queue, fixed, sweep_bytes<T>(reach, sides, 1) - fixed);
}

template <class T>
void sweep_narrow(Queue& queue, const BandFactors<const T>& lu, Triangle factor, Op op, Pointer<const i32> pivots,
                  MatrixView<T> b) {
  const Index reach = lu.reach(factor);
  const Index sides = sides_of_group(queue, b);
  for_each_block(b.rows(), narrow_sweep_steps(queue, reach, b), factor, op, [&](Index first, Index count) {
    launch(queue, {.groups = divide_up(b.cols(), sides), .shared_bytes = sweep_bytes<T>(reach, sides, count)},
           typename NarrowKernels<T>::sweep_window{.n = b.rows(),
                                                   .first = first,
                                                   .count = static_cast<i32>(count),
                                                   .way = factor == Triangle::lower ? 1 : -1,
                                                   .reach = static_cast<i32>(reach),
                                                   .transposed = op == Op::none ? 0 : 1,
                                                   .sign = static_cast<RealOf<T>>(op == Op::adjoint ? -1 : 1),
                                                   .a = lu.a.data(),
                                                   .down = lu.a.row_stride(),
                                                   .across = lu.a.col_stride(),
                                                   .pivots = pivots,
                                                   .cols = b.cols(),
                                                   .sides = static_cast<i32>(sides),
                                                   .b = b.data(),
                                                   .b_down = b.row_stride(),
                                                   .b_across = b.col_stride()});
  });
}

#define GABBRO_INSTANTIATE(T)                                                             \
  template Index narrow_steps(const Queue&, const BandFactors<T>&);                       \
  template void factor_narrow(Queue&, const BandFactors<T>&, Pointer<i32>, Pointer<i32>); \
  template Index narrow_sweep_steps(const Queue&, Index, MatrixView<T>);                  \
  template void sweep_narrow(Queue&, const BandFactors<const T>&, Triangle, Op, Pointer<const i32>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense
}  // namespace gabbro::impl
