// The reduction A = Q H Q^H to upper Hessenberg form, with LAPACK's reflectors. Nothing here waits.
#pragma once

#include "blas/level3.hpp"

namespace gabbro::impl::dense::schur {

// The reflectors are left below H's subdiagonal, and their n - 1 factors in `tau`. A is stored by columns.
template <class T>
void reduce_to_hessenberg(Queue& queue, MatrixView<T> a, Pointer<T> tau);

inline constexpr Index largest_small_order = 32;

// On the host, for an A that is triangular but for its diagonal block from `first` up to `end`. A becomes H, and Q,
// which is the identity or empty, becomes Q.
template <class T>
void reduce_small_to_hessenberg(MatrixView<T> a, Index first, Index end, MatrixView<T> q);

// Q's first row and column are the identity's. The rest is the Q of a QR factorization that left this.
template <class T>
MatrixView<T> reflectors_in(MatrixView<T> a) {
  return a.block(1, 0, a.rows() - 1, a.cols() - 1);
}

}  // namespace gabbro::impl::dense::schur
