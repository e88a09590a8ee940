#include "dense/tridiagonalize/tridiagonalize.hpp"

#include "dense/tridiagonalize/stages.hpp"

namespace gabbro::impl::dense {

template <class T>
Tridiagonalization<T>::Tridiagonalization(Queue& queue, MatrixView<T> a, Pointer<RealOf<T>> diagonal,
                                          Pointer<RealOf<T>> beside, bool keeps_q)
    : a_(a), tau_(queue, a.rows()) {
  reduce_to_band(queue, a, tau_.data());
  if (!keeps_q) tau_ = {};
  chase_bulges(queue, a, diagonal, beside);
}

template <class T>
void Tridiagonalization<T>::apply_q(Queue& queue, MatrixView<T> z) const {
  if (tau_.size() == 0) fail(Status::internal_error, "the reduction to tridiagonal form did not keep its Q");
  if (z.cols() == 0) return;
  apply_sweeps<T>(queue, a_, z);
  apply_panels<T>(queue, a_, tau_.data(), z);
}

#define GABBRO_INSTANTIATE(T) template class Tridiagonalization<T>;
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
