// Cholesky's factorization. `info` lies on the device. Nothing here waits.
#pragma once

#include "blas/level3.hpp"
#include "dense/determinant/determinant.hpp"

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

// Overwrites B with the X of A X = B. For A^T X = B, give the factor's transpose and the other triangle.
template <class T>
void potrs(Queue& queue, Triangle triangle, Like<MatrixView<const T>> factor, MatrixView<T> b) {
  const Triangular<T> l = triangle == Triangle::lower ? lower(factor) : upper(factor).adjoint();
  solve_from_left(queue, l, b);
  solve_from_left(queue, l.adjoint(), b);
}

// Both triangles of A's inverse.
template <class T>
void potri(Queue& queue, Triangle triangle, Like<MatrixView<const T>> factor, MatrixView<T> inverse);

template <class T>
void potrf_log_determinant(Queue& queue, Like<MatrixView<const T>> factor, LogDeterminant<T> result) {
  log_determinant_of_square(queue, factor.diagonal(), result);
}

}  // namespace gabbro::impl::dense
