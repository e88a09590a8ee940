// Large factorizations through the system's LAPACK. Each returns false, having touched nothing, on another back end,
// without a LAPACK, and for a matrix on which LAPACKs differ from the built-in routines.
#pragma once

#include "blas/level3.hpp"

namespace gabbro::impl::dense {

template <class T>
bool getrf_by_lapack(Queue& queue, MatrixView<T> a, Pointer<i32> pivots, Pointer<i32> info);

// The lower factor.
template <class T>
bool potrf_by_lapack(Queue& queue, MatrixView<T> a, Pointer<i32> info);

template <class T>
bool geqrf_by_lapack(Queue& queue, MatrixView<T> a, Pointer<T> tau);

}  // namespace gabbro::impl::dense
