// The Hermitian eigenproblem. eigh.h defines it.
#pragma once

#include <gabbro/eigh.h>

#include "blas/level3.hpp"

namespace gabbro::impl::dense {

// The values, and the vectors, that a range needs room for.
inline Index room_for_range(Index order, const gabbro_eigh_options& options) {
  return options.range == GABBRO_RANGE_BY_POSITION ? options.count : order;
}

// The options are checked. `vectors` has no columns if none are wanted. It waits for the device, but the results' last
// writes may still be queued when it returns.
template <class T>
gabbro_eigen_report eigh(Queue& queue, Like<MatrixView<const T>> a, Like<Pointer<RealOf<T>>> values,
                         MatrixView<T> vectors, const gabbro_eigh_options& options = {});

template <class T>
gabbro_eigen_report eigh_generalized(Queue& queue, gabbro_pencil_form form, Like<MatrixView<const T>> a,
                                     Like<MatrixView<const T>> b, Like<Pointer<RealOf<T>>> values,
                                     MatrixView<T> vectors, const gabbro_eigh_options& options = {});

}  // namespace gabbro::impl::dense
