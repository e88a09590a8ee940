// Products with the Q of a QR or LQ factorization, a block of reflectors at a time.
#include "blas/elements.hpp"
#include "dense/qr/block_reflector.hpp"
#include "dense/qr/qr.hpp"

namespace gabbro::impl::dense {
namespace {

template <class T>
Index block_width(const Queue& queue, Index reflectors, MatrixView<T> c) {
  const QrBlocking& blocking = qr_blocking(queue);
  return std::min(reflectors, c.cols() < blocking.width_for_vectors ? blocking.width_for_vectors : blocking.width);
}

// Q^H starts with the first block, and Q with the last.
template <class T>
void apply_from_left(Queue& queue, const Reflectors<T>& q, bool adjoint, MatrixView<T> c) {
  if (q.count() == 0 || c.cols() == 0) return;
  const Index width = block_width(queue, q.count(), c);
  const BlockReflector<T> reflector(queue, c.rows(), width, c.cols());
  const Index blocks = (q.count() + width - 1) / width;
  for (Index step = 0; step < blocks; ++step) {
    const Index first = (adjoint ? step : blocks - 1 - step) * width;
    reflector.apply(q.block(first, std::min(width, q.count() - first)), adjoint,
                    c.block(first, 0, c.rows() - first, c.cols()));
  }
}

// Multiplies by op(Q), or if `inverted` by op(Q^H). C op(Q) is the transpose of op(Q)^T C^T, and a transpose is a
// conjugated adjoint.
template <class T>
void apply_any(Queue& queue, Side side, Op op, const Reflectors<T>& q, bool inverted, MatrixView<T> c) {
  const bool right = side == Side::right;
  const bool adjoint = ((op != Op::none) != right) != inverted;
  apply_from_left(queue, (op == Op::transpose) != right ? q.conjugated() : q, adjoint, right ? c.transposed() : c);
}

// A block leaves the identity's columns before its own as they are.
template <class T>
void form(Queue& queue, const Reflectors<T>& reflectors, MatrixView<T> q) {
  if (q.cols() == 0) return;
  const Index count = std::min(reflectors.count(), q.cols());
  const Index width = block_width(queue, count, q);
  const BlockReflector<T> reflector(queue, q.rows(), width, q.cols());
  set_part(queue, Part::all, T{}, make<T>(1), q);
  if (count == 0) return;
  for (Index first = (count - 1) / width * width; first >= 0; first -= width) {
    reflector.apply(reflectors.block(first, std::min(width, count - first)), false, split(q, first).a22);
  }
}

// The Q of an LQ factorization is the adjoint of these reflectors' product.
template <class T>
Reflectors<T> in_rows(MatrixView<const T> a, Pointer<const T> tau) {
  return {adjoint(a), tau};
}

}  // namespace

template <class T>
void apply_q(Queue& queue, Side side, Op op, Like<MatrixView<const T>> a, Like<Pointer<const T>> tau, MatrixView<T> c) {
  apply_any(queue, side, op, Reflectors<T>{a, tau}, false, c);
}

template <class T>
void apply_q_of_lq(Queue& queue, Side side, Op op, Like<MatrixView<const T>> a, Like<Pointer<const T>> tau,
                   MatrixView<T> c) {
  apply_any(queue, side, op, in_rows(a, tau), true, c);
}

template <class T>
void form_q(Queue& queue, Like<MatrixView<const T>> a, Like<Pointer<const T>> tau, MatrixView<T> q) {
  form(queue, Reflectors<T>{a, tau}, q);
}

template <class T>
void form_q_of_lq(Queue& queue, Like<MatrixView<const T>> a, Like<Pointer<const T>> tau, MatrixView<T> q) {
  form(queue, in_rows(a, tau).conjugated(), q.transposed());
}

#define GABBRO_INSTANTIATE(T)                                                                             \
  template void apply_q<T>(Queue&, Side, Op, MatrixView<const T>, Pointer<const T>, MatrixView<T>);       \
  template void apply_q_of_lq<T>(Queue&, Side, Op, MatrixView<const T>, Pointer<const T>, MatrixView<T>); \
  template void form_q<T>(Queue&, MatrixView<const T>, Pointer<const T>, MatrixView<T>);                  \
  template void form_q_of_lq<T>(Queue&, MatrixView<const T>, Pointer<const T>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
