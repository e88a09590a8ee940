// Triangular products, in place. Nearly all of the work lands in general products.
#include "blas/level3.hpp"
#include "blas/triangle.hpp"

namespace gabbro::impl {

template <class T>
void multiply_from_left(Queue& queue, Like<Triangular<T>> a, MatrixView<T> b) {
  if (b.rows() == 0 || b.cols() == 0) return;
  const Index leaf = small_triangle_order<T>(queue);
  if (a.order() <= leaf) return apply_small_triangle(queue, TriangleTask::multiply, a, b);
  const Halves<T> half = halves(a, b, leaf);
  multiply_from_left(queue, half.second, half.second_rows);
  gemm(queue, constant<T>(1), half.coupling, half.first_rows, constant<T>(1), half.second_rows);
  multiply_from_left(queue, half.first, half.first_rows);
}

#define GABBRO_INSTANTIATE(T) template void multiply_from_left<T>(Queue&, Triangular<T>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
