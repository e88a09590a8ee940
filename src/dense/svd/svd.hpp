// The singular value decomposition, and what follows from it. svd.h defines each operation.
// Shapes and options are checked, and a result that is not wanted has no columns. Each routine waits for the device,
// but its results' last writes may still be queued when it returns.
#pragma once

#include <gabbro/svd.h>

#include "blas/level3.hpp"

namespace gabbro::impl::dense {

template <class T>
gabbro_eigen_report svd(Queue& queue, Like<MatrixView<const T>> a, Like<VectorView<RealOf<T>>> values, MatrixView<T> u,
                        MatrixView<T> v, const gabbro_svd_options& options = {});

template <class T>
gabbro_eigen_report pinv(Queue& queue, Like<MatrixView<const T>> a, MatrixView<T> inverse,
                         const gabbro_svd_options& options = {});

template <class T>
gabbro_eigen_report polar(Queue& queue, Like<MatrixView<const T>> a, MatrixView<T> u, MatrixView<T> h);

template <class T>
gabbro_eigen_report svd_randomized(Queue& queue, Like<MatrixView<const T>> a, Like<VectorView<RealOf<T>>> values,
                                   MatrixView<T> u, MatrixView<T> v, const gabbro_svd_randomized_options& options = {});

}  // namespace gabbro::impl::dense
