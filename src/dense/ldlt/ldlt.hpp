// L D L^H and L D L^T with Bunch and Kaufman's pivoting, in the layout that gabbro/dense_ldlt.h describes. `info` lies
// on the device. Nothing here waits.
#pragma once

#include "blas/level3.hpp"
#include "dense/determinant/determinant.hpp"

namespace gabbro::impl::dense {

// A matrix and the room for its factors, or with a const T those factors.
template <class T>
struct Ldlt {
  bool hermitian;  // Otherwise symmetric.
  Triangle triangle;
  MatrixView<T> a;
  Pointer<T> e;  // This and the pivots have A's order.
  Pointer<std::conditional_t<std::is_const_v<T>, const i32, i32>> pivots;

  [[nodiscard]] Ldlt<const T> factors() const { return {hermitian, triangle, a, e, pivots}; }

  // For `log_determinant` and `inertia`.
  [[nodiscard]] BlockDiagonal<std::remove_const_t<T>> d() const {
    return {a.diagonal(), triangle == Triangle::lower ? e : e + 1, hermitian};
  }
};

// `info` becomes the position, from 1, of the first pivot met that is zero or NaN; or 0.
template <class T>
void ldlt_factor(Queue& queue, const Ldlt<T>& ldlt, Pointer<i32> info, Arithmetic arithmetic = Arithmetic::full);

// Overwrites B with the X of op(A) X = B.
template <class T>
void ldlt_solve(Queue& queue, Op op, const Like<Ldlt<const T>>& ldlt, MatrixView<T> b);

// Both triangles of A's inverse.
template <class T>
void ldlt_invert(Queue& queue, const Like<Ldlt<const T>>& ldlt, MatrixView<T> inverse);

}  // namespace gabbro::impl::dense
