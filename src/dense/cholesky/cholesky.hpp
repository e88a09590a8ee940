// Cholesky's factorization. `info` lies on the device. Nothing here waits.
#pragma once

#include "blas/level3.hpp"

namespace gabbro::impl::dense {

// `info` becomes the order of the first leading minor that is not positive definite, or 0.
template <class T>
void potrf_lower(Queue& queue, MatrixView<T> a, Pointer<i32> info, Arithmetic arithmetic = Arithmetic::full);

// A's transpose is its conjugate, whose lower factor is the transpose of A's upper one.
template <class T>
void potrf(Queue& queue, Triangle triangle, MatrixView<T> a, Pointer<i32> info,
           Arithmetic arithmetic = Arithmetic::full) {
  potrf_lower(queue, triangle == Triangle::lower ? a : a.transposed(), info, arithmetic);
}

// Overwrites B with the X of A X = B.
template <class T>
void potrs(Queue& queue, Triangle triangle, Like<MatrixView<const T>> factor, MatrixView<T> b) {
  const Triangular<T> l = triangle == Triangle::lower ? lower(factor) : upper(factor).adjoint();
  solve_from_left(queue, l, b);
  solve_from_left(queue, l.adjoint(), b);
}

}  // namespace gabbro::impl::dense
