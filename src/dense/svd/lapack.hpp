// The SVD through the system's LAPACK.
#pragma once

#include "dense/svd/scaled.hpp"

namespace gabbro::impl::dense {

// Decomposes a.tall_copy(). False on another back end, without a LAPACK, and if that fails: the results are then
// undefined.
template <class T>
bool svd_by_lapack(Queue& queue, const Scaled<T>& a, RealOf<T>* values, MatrixView<T> u, MatrixView<T> v);

}  // namespace gabbro::impl::dense
