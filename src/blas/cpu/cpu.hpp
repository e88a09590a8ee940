// The built-in level 3 of the CPU. Each returns false, having touched nothing, on another back end, and for shapes
// that the portable kernels serve as well.
#pragma once

#include "blas/level3.hpp"

namespace gabbro::impl::cpu {

template <class T>
bool gemm(Queue& queue, Like<Factor<T>> alpha, Like<Input<T>> a, Like<Input<T>> b, Like<Factor<T>> beta,
          MatrixView<T> c, GemmMode mode);

template <class T>
bool solve_from_left(Queue& queue, Like<Triangular<T>> a, MatrixView<T> b);

}  // namespace gabbro::impl::cpu
