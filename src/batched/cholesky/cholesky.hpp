// Cholesky factorizations of batches.
#pragma once

#include "batched/batch.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::batched {

template <class T>
void potrf_lower(Queue& queue, const Problems& problems, BatchView<T> a);

// A's transpose is its conjugate, whose lower factor is the transpose of A's upper one.
template <class T>
void potrf(Queue& queue, const Problems& problems, Triangle triangle, BatchView<T> a) {
  potrf_lower(queue, problems, triangle == Triangle::lower ? a : a.transposed());
}

template <class T>
void potrs(Queue& queue, const Problems& problems, Triangle triangle, BatchView<const T> factor, BatchView<T> b);

template <class T>
void posv(Queue& queue, const Problems& problems, Triangle triangle, BatchView<T> a, BatchView<T> b);

}  // namespace gabbro::impl::batched
