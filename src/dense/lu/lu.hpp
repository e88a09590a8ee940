// LU with partial pivoting, in LAPACK's layout. Pivots count from 1, and `info` lies on the device. Nothing here waits.
#pragma once

#include "blas/level3.hpp"
#include "dense/determinant/determinant.hpp"

namespace gabbro::impl::dense {

// `info` becomes the position, from 1, of the first zero on U's diagonal, or 0.
template <class T>
void getrf(Queue& queue, MatrixView<T> a, Pointer<i32> pivots, Pointer<i32> info,
           Arithmetic arithmetic = Arithmetic::full);

// Overwrites B with the X of op(A) X = B.
template <class T>
void getrs(Queue& queue, Op op, Like<MatrixView<const T>> lu, Pointer<const i32> pivots, MatrixView<T> b);

template <class T>
void getri(Queue& queue, Like<MatrixView<const T>> lu, Pointer<const i32> pivots, MatrixView<T> inverse);

template <class T>
void getrf_log_determinant(Queue& queue, Like<MatrixView<const T>> lu, Pointer<const i32> pivots,
                           LogDeterminant<T> result) {
  log_determinant<T>(queue, {lu.diagonal()}, pivots, result);
}

}  // namespace gabbro::impl::dense
