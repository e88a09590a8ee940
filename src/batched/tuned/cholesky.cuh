// A step of Cholesky's factorization on a row in registers.
#pragma once

#include "blas/tuned/arithmetic.cuh"

namespace gabbro::impl::cuda {

// `column` is column k of the diagonal block before its scaling, and `root` the reciprocal root of its pivot. After a
// failure that is 0, and the row stays as it is.
template <class T, int N>
__device__ __forceinline__ void cholesky_step(T (&a)[N], int k, const T* column, RealOf<T> root) {
  const T entry = a[k] * root;
  const T multiplier = entry * root;
  if (root != 0) a[k] = entry;
  for_line<N>(column, k + 1, [&](int j, T below) { a[j] = minus_product(a[j], multiplier, conjugate(below)); });
}

// The step for lanes that hold the diagonal block, a row each. It sets `failed` to the first failed position, from 1,
// and returns the root.
template <class T, int N>
__device__ __forceinline__ RealOf<T> lead_cholesky_step(T (&a)[N], int k, int row, T* column, int& failed) {
  if (row == k) a[k] = make<T>(real_part(a[k]));
  if (row < N) column[row] = a[k];
  __syncwarp();
  const RealOf<T> pivot = real_part(column[k]);
  const bool positive = pivot > 0;
  if (failed == 0 && !positive) failed = k + 1;
  const RealOf<T> root = reciprocal_root(positive ? pivot : 1);
  cholesky_step(a, k, column, failed == 0 ? root : 0);
  return failed == 0 ? root : 0;
}

}  // namespace gabbro::impl::cuda
