// Householder QR, with LAPACK's reflectors. Nothing here waits.
#pragma once

#include "blas/level3.hpp"

namespace gabbro::impl::dense {

template <class T>
void geqrf(Queue& queue, MatrixView<T> a, Pointer<T> tau);

// C = op(Q) C, or from the right C op(Q). Q has a reflector for each of A's first min(rows, cols) columns.
template <class T>
void apply_q(Queue& queue, Side side, Op op, Like<MatrixView<const T>> a, Like<Pointer<const T>> tau, MatrixView<T> c);

}  // namespace gabbro::impl::dense
