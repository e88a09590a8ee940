#include "blas/triangle.hpp"

#include "blas/region.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(triangle);

namespace {

template <class T>
struct TriangleKernels {
  GABBRO_PORTABLE_KERNELS(triangle, T, i32);
#include "blas/triangle.cl"
};

template <class T>
Index shared_bytes_for(Index order, Index width) {
  return (order * (order + 1) / 2 + order * (width | 1)) * Index{sizeof(T)};
}

template <class T>
MatrixView<T> upside_down(MatrixView<T> a) {
  return {a.data() + (a.rows() - 1) * a.row_stride(), a.rows(), a.cols(), -a.row_stride(), a.col_stride()};
}

}  // namespace

template <class T>
Index small_triangle_order(const Queue& queue) {
  Index order = queue.traits().backend == Backend::cpu ? 32 : 64;
  while (order > 1 && shared_bytes_for<T>(order, order / 8) > queue.traits().shared_bytes) order /= 2;
  return order;
}

template <class T>
void apply_small_triangle(Queue& queue, TriangleTask task, const Triangular<T>& a, MatrixView<T> b) {
  // An upper triangle is a lower one when read backwards.
  MatrixView<const T> triangle = a.matrix.view;
  if (a.triangle == Triangle::upper) {
    triangle = upside_down(upside_down(triangle).transposed()).transposed();
    b = upside_down(b);
  }
  const DeviceTraits& traits = queue.traits();
  const bool on_cpu = traits.backend == Backend::cpu;
  i32 width = on_cpu ? 64 : std::max(4, power_reaching(b.cols() / (Index{2} * traits.compute_units), 16));
  width = power_reaching(b.cols(), width);
  while (width > 1 && shared_bytes_for<T>(a.order(), width) > traits.shared_bytes) width /= 2;
  launch(queue, {.groups = divide_up(b.cols(), width), .shared_bytes = shared_bytes_for<T>(a.order(), width)},
         typename TriangleKernels<T>::apply_triangle{.solves = task == TriangleTask::solve ? 1 : 0,
                                                     .order = static_cast<i32>(a.order()),
                                                     .cols = b.cols(),
                                                     .width = width,
                                                     .lanes = std::min(width, traits.group_size),
                                                     .conjugated = a.matrix.conjugated ? 1 : 0,
                                                     .unit = a.diagonal == Diagonal::unit ? 1 : 0,
                                                     .a = triangle.data(),
                                                     .a_down = triangle.row_stride(),
                                                     .a_across = triangle.col_stride(),
                                                     .a_by_columns = by_columns(triangle) ? 1 : 0,
                                                     .b = b.data(),
                                                     .b_down = b.row_stride(),
                                                     .b_across = b.col_stride(),
                                                     .b_by_columns = by_columns(b) ? 1 : 0});
}

#define GABBRO_INSTANTIATE(T)                           \
  template Index small_triangle_order<T>(const Queue&); \
  template void apply_small_triangle<T>(Queue&, TriangleTask, const Triangular<T>&, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
