// LU of one band matrix, in the layout that gabbro/dense_band.h describes. `info` lies on the device. Nothing here
// waits.
#pragma once

#include <gabbro/dense_band.hpp>

#include "blas/level3.hpp"
#include "dense/determinant/determinant.hpp"

namespace gabbro::impl::dense {

// The band as a dense matrix, of which only what lies from `lower` diagonals below the main one to lower + upper above
// it may be touched.
template <class T>
MatrixView<T> unfolded(const BandMatrixView<T>& band) {
  const MatrixView<T> storage = band.storage();
  return {storage.data() + (band.lower() + band.upper()) * storage.row_stride(), band.rows(), band.cols(),
          storage.row_stride(), storage.col_stride() - storage.row_stride()};
}

template <class T>
void pack_band(Queue& queue, Like<MatrixView<const T>> a, const BandMatrixView<T>& band);

// `info` becomes the position, from 1, of the first zero on U's diagonal, or 0.
template <class T>
void gbtrf(Queue& queue, const BandMatrixView<T>& a, Pointer<i32> pivots, Pointer<i32> info);

// Overwrites B with the X of op(A) X = B.
template <class T>
void gbtrs(Queue& queue, Op op, const Like<BandMatrixView<const T>>& lu, Pointer<const i32> pivots, MatrixView<T> b);

template <class T>
void gbtrf_log_determinant(Queue& queue, const Like<BandMatrixView<const T>>& lu, Pointer<const i32> pivots,
                           LogDeterminant<T> result) {
  log_determinant<T>(queue, {unfolded(lu).diagonal()}, pivots, result);
}

}  // namespace gabbro::impl::dense
