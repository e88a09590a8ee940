#include "batched/qr/qr.hpp"
#include "dense/qr/qr.hpp"

namespace gabbro::impl::dense {

template <class T>
void geqrf(Queue& queue, MatrixView<T> a, Pointer<T> tau) {
  const Array<i32> info(queue, 1);
  batched::geqrf<T>(queue, {1, info.data()}, {a, 1, 0}, {tau, 1, std::min(a.rows(), a.cols()), 1});
}

template <class T>
void apply_q(Queue& queue, Side side, Op op, Like<MatrixView<const T>> a, Like<Pointer<const T>> tau, MatrixView<T> c) {
  const Array<i32> info(queue, 1);
  batched::apply_q<T>(queue, {1, info.data()}, side, op, {a, 1, 0}, {tau, 1, std::min(a.rows(), a.cols()), 1},
                      {c, 1, 0});
}

#define GABBRO_INSTANTIATE(T)                             \
  template void geqrf(Queue&, MatrixView<T>, Pointer<T>); \
  template void apply_q<T>(Queue&, Side, Op, MatrixView<const T>, Pointer<const T>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
