// The tuned CUDA kernels of level 3. Each returns false, having done nothing, where its portable twin is to run.
#pragma once

#include <cstdlib>
#include <limits>

#include "blas/level3.hpp"
#include "blas/region.hpp"

namespace gabbro::impl::tuned {

template <class T>
bool gemm(Queue& queue, Factor<T> alpha, Input<T> a, Input<T> b, Factor<T> beta, MatrixView<T> c, GemmMode mode);

template <class T>
bool solve_from_left(Queue& queue, Triangular<T> a, MatrixView<T> b, Arithmetic arithmetic);

// Whether a kernel can hold the view's sizes and strides in 32 bits.
template <class T>
bool addressable(MatrixView<T> a) {
  constexpr Index longest_stride = std::numeric_limits<i32>::max();
  return std::max(a.rows(), a.cols()) < (Index{1} << 26) &&
         (a.rows() <= 1 || std::abs(a.row_stride()) <= longest_stride) &&
         (a.cols() <= 1 || std::abs(a.col_stride()) <= longest_stride);
}

}  // namespace gabbro::impl::tuned
