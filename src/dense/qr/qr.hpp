// Householder QR and LQ, with LAPACK's reflectors. dense_qr.h defines each operation. Nothing here waits.
#pragma once

#include "blas/level3.hpp"

namespace gabbro::impl::dense {

template <class T>
void geqrf(Queue& queue, MatrixView<T> a, Pointer<T> tau);

// `columns` count from 1.
template <class T>
void geqp3(Queue& queue, MatrixView<T> a, Pointer<i32> columns, Pointer<T> tau);

// C = op(Q) C, or from the right C op(Q). Q has a reflector for each of A's first min(rows, cols) columns.
template <class T>
void apply_q(Queue& queue, Side side, Op op, Like<MatrixView<const T>> a, Like<Pointer<const T>> tau, MatrixView<T> c);

template <class T>
void form_q(Queue& queue, Like<MatrixView<const T>> a, Like<Pointer<const T>> tau, MatrixView<T> q);

template <class T>
void gelqf(Queue& queue, MatrixView<T> a, Pointer<T> tau);

template <class T>
void apply_q_of_lq(Queue& queue, Side side, Op op, Like<MatrixView<const T>> a, Like<Pointer<const T>> tau,
                   MatrixView<T> c);

template <class T>
void form_q_of_lq(Queue& queue, Like<MatrixView<const T>> a, Like<Pointer<const T>> tau, MatrixView<T> q);

}  // namespace gabbro::impl::dense
