#include "dense/qr/block_reflector.hpp"

#include "dense/qr/kernels.hpp"

namespace gabbro::impl::dense {
namespace {

template <class T>
ExplicitV<T> expose(Queue& queue, Input<T> stored, MatrixView<T> head) {
  launch_over(queue, head.rows() * head.cols(),
              typename QrKernels<T>::expose_reflectors{
                  .rows = head.rows(), .cols = head.cols(), PASS_STRIDED(a, stored.view), PASS_STRIDED(v, head)});
  return {head, stored};
}

}  // namespace

template <class T>
BlockReflector<T>::BlockReflector(Queue& queue, Index rows, Index width, Index cols)
    : queue_(queue),
      heads_(queue, rows, width),
      most_cols_(std::min(cols, qr_blocking(queue).buffer_bytes / Index{sizeof(T)} / std::max<Index>(width, 1))),
      products_(queue, width, width + most_cols_) {}

// T is never formed. With D = diag(tau), and U and L the strict triangles of V^H V,
//   T = (I + D U)^-1 D   and   T^H = (I + D^H L)^-1 D^H.
template <class T>
void BlockReflector<T>::apply(const Reflectors<T>& block, bool adjoint, MatrixView<T> c) const {
  const Index width = block.count();
  const ExplicitV<T> v = expose(queue_, block.stored, heads_.head(c.rows(), width));
  const MatrixView<T> gram = products_.view().block(0, 0, width, width);
  const GemmMode one_triangle{.part = adjoint ? Part::lower : Part::upper};
  multiply(queue_, v.head.adjoint(), v.head, gram, one_triangle);
  if (v.tail.rows() > 0) gemm(queue_, constant<T>(1), v.tail.adjoint(), v.tail, constant<T>(1), gram, one_triangle);

  for (Index first = 0; first < c.cols(); first += most_cols_) {
    const MatrixView<T> some = c.block(0, first, c.rows(), std::min(most_cols_, c.cols() - first));
    const MatrixView<T> w = products_.view().block(0, width, width, some.cols());
    v.project(queue_, some, w);
    // The Gram matrix lies beside W, and is weighed with the first one.
    const MatrixView<T> weighed = first == 0 ? products_.view().block(0, 0, width, width + w.cols()) : w;
    launch_over(queue_, width * weighed.cols(),
                typename QrKernels<T>::weigh_rows{.rows = width,
                                                  .cols = weighed.cols(),
                                                  .order = weighed.cols() - w.cols(),
                                                  .is_lower = adjoint,
                                                  .conjugated = adjoint != block.conjugated_tau,
                                                  .taus = block.tau,
                                                  PASS_STRIDED(w, weighed)});
    solve_from_left(queue_, {gram, adjoint ? Triangle::lower : Triangle::upper, Diagonal::unit}, w);
    v.subtract(queue_, w, some);
  }
}

#define GABBRO_INSTANTIATE(T) template class BlockReflector<T>;
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
