// LU factorizations of batches. Pivots that are not given stand for no pivoting.
#pragma once

#include "batched/batch.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::batched {

// Without pivoting, pivots that are given become 1, 2, 3 and so on.
template <class T>
void getrf(Queue& queue, const Problems& problems, Pivoting pivoting, BatchView<T> a, BatchView<i32> pivots);

template <class T>
void getrs(Queue& queue, const Problems& problems, Op op, BatchView<const T> lu, BatchView<const i32> pivots,
           BatchView<T> b);

template <class T>
void gesv(Queue& queue, const Problems& problems, Pivoting pivoting, BatchView<T> a, BatchView<i32> pivots,
          BatchView<T> b);

template <class T>
void solve(Queue& queue, const Problems& problems, Pivoting pivoting, BatchView<const T> a, BatchView<T> b);

template <class T>
void getrf_shifted(Queue& queue, const Problems& problems, Pivoting pivoting, VectorView<const T> gamma,
                   BatchView<const T> j, BatchView<T> lu, BatchView<i32> pivots);

template <class T>
void getri(Queue& queue, const Problems& problems, BatchView<const T> lu, BatchView<const i32> pivots,
           BatchView<T> inverse);

// With logarithms, `values` gets the signs.
template <class T>
void determinant(Queue& queue, const Problems& problems, BatchView<const T> lu, BatchView<const i32> pivots,
                 VectorView<T> values, VectorView<RealOf<T>> logarithms = {});

}  // namespace gabbro::impl::batched
