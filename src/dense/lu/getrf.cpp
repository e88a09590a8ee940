#include "batched/lu/lu.hpp"
#include "dense/lu/lu.hpp"

namespace gabbro::impl::dense {

template <class T>
void getrf(Queue& queue, MatrixView<T> a, Pointer<i32> pivots, Pointer<i32> info, Arithmetic /*arithmetic*/) {
  batched::getrf<T>(queue, {1, info}, Pivoting::partial, {a, 1, 0}, {pivots, 1, std::min(a.rows(), a.cols()), 1});
}

template <class T>
void getrs(Queue& queue, Op op, Like<MatrixView<const T>> lu, Pointer<const i32> pivots, MatrixView<T> b) {
  const Array<i32> info(queue, 1);
  batched::getrs<T>(queue, {1, info.data()}, op, {lu, 1, 0}, {pivots, 1, lu.rows(), 1}, {b, 1, 0});
}

#define GABBRO_INSTANTIATE(T)                                                         \
  template void getrf(Queue&, MatrixView<T>, Pointer<i32>, Pointer<i32>, Arithmetic); \
  template void getrs<T>(Queue&, Op, MatrixView<const T>, Pointer<const i32>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
