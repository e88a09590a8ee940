#include "dense/band/blocks.hpp"

#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(band_blocks);

namespace dense {
namespace {

template <class T>
struct BlockKernels {
  GABBRO_PORTABLE_KERNELS(band_blocks, T, i32);
#include "dense/band/blocks.cl"
};

template <class T>
void exchange(Queue& queue, typename BlockKernels<T>::exchange_rows kernel, MatrixView<T> head, MatrixView<T> tail) {
  kernel.rows = head.rows() + tail.rows();
  kernel.cols = head.cols();
  kernel.count = static_cast<i32>(head.rows());
  kernel.head = head.data();
  kernel.head_across = head.col_stride();
  kernel.tail = tail.data();
  kernel.tail_down = tail.row_stride();
  kernel.tail_across = tail.col_stride();
  launch_over(queue, head.cols(), kernel, head.rows());
}

}  // namespace

template <class T>
void copy_diagonals(Queue& queue, Index least, Index most, Like<MatrixView<const T>> from, MatrixView<T> to) {
  const Index height = std::min(most - least + 1, to.rows());
  if (height <= 0 || to.cols() == 0) return;
  launch_over(queue, height * to.cols(),
              typename BlockKernels<T>::copy_diagonals{.rows = to.rows(),
                                                       .cols = to.cols(),
                                                       .least = least,
                                                       .most = most,
                                                       .height = height,
                                                       .from = from.data(),
                                                       .from_down = from.row_stride(),
                                                       .from_across = from.col_stride(),
                                                       .to = to.data(),
                                                       .to_down = to.row_stride(),
                                                       .to_across = to.col_stride()});
}

template <class T>
void exchange_rows(Queue& queue, Pointer<const i32> pivots, MatrixView<T> head, MatrixView<T> tail) {
  exchange<T>(queue, {.pivots = pivots}, head, tail);
}

template <class T>
void reorder_multipliers(Queue& queue, Pointer<const i32> pivots, Index origin, MatrixView<T> panel,
                         Direction direction) {
  const Quarters<T> parts = split(panel, panel.cols());
  exchange<T>(
      queue,
      {.pivots = pivots, .origin = origin, .backwards = direction == Direction::backwards ? 1 : 0, .staggered = 1},
      parts.a11, parts.a21);
}

template <class T>
void record_pivots(Queue& queue, const BandFactors<T>& lu, Index origin, Index count, Pointer<const i32> panel_info,
                   Pointer<i32> pivots, Pointer<i32> info) {
  launch(queue, {},
         typename BlockKernels<T>::record_pivots{.count = static_cast<i32>(count),
                                                 .origin = static_cast<i32>(origin),
                                                 .below = lu.below,
                                                 .panel_info = panel_info,
                                                 .pivots = pivots,
                                                 .info = info});
}

template <class T>
void pack_band(Queue& queue, Like<MatrixView<const T>> a, const BandMatrixView<T>& band) {
  copy_diagonals(queue, -band.upper(), band.lower(), a, unfolded(band));
}

#define GABBRO_INSTANTIATE(T)                                                                                \
  template void copy_diagonals<T>(Queue&, Index, Index, MatrixView<const T>, MatrixView<T>);                 \
  template void exchange_rows(Queue&, Pointer<const i32>, MatrixView<T>, MatrixView<T>);                     \
  template void reorder_multipliers(Queue&, Pointer<const i32>, Index, MatrixView<T>, Direction);            \
  template void record_pivots(Queue&, const BandFactors<T>&, Index, Index, Pointer<const i32>, Pointer<i32>, \
                              Pointer<i32>);                                                                 \
  template void pack_band<T>(Queue&, MatrixView<const T>, const BandMatrixView<T>&);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense
}  // namespace gabbro::impl
