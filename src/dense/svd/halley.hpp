// The polar decomposition of a square matrix.
#pragma once

#include "dense/svd/scaled.hpp"

namespace gabbro::impl::dense {

// A = U H, where A is not zero and has been scaled. A becomes H, in both triangles. Success means that U is unitary and
// A - U H small: both are measured.
template <class T>
gabbro_eigen_report polar_of_square(Queue& queue, MatrixView<T> a, MatrixView<T> u);

}  // namespace gabbro::impl::dense
