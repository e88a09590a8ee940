// QR factorizations of batches, and least squares. batched_qr.h defines each operation.
#pragma once

#include <algorithm>

#include "batched/batch.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::batched {

template <class T>
void geqrf(Queue& queue, const Problems& problems, BatchView<T> a, BatchView<T> tau);

// One of Q, Q^H, conj(Q) and Q^T.
struct FormOfQ {
  bool adjoint = false;
  bool conjugated = false;  // Never for a real type.
};

// C = form(Q) C. Every other product with Q comes down to this one.
template <class T>
void apply_q_from_left(Queue& queue, const Problems& problems, FormOfQ form, BatchView<const T> a,
                       BatchView<const T> tau, BatchView<T> c);

template <class T>
void apply_q(Queue& queue, const Problems& problems, Side side, Op op, BatchView<const T> a, BatchView<const T> tau,
             BatchView<T> c);

template <class T>
void form_q(Queue& queue, const Problems& problems, BatchView<const T> a, BatchView<const T> tau, BatchView<T> q);

template <class T>
void gels(Queue& queue, const Problems& problems, Op op, BatchView<T> a, BatchView<T> b);

template <class T>
void lstsq(Queue& queue, const Problems& problems, double threshold, BatchView<T> a, BatchView<T> b,
           VectorView<i32> ranks);

// Calls body(first, count) for runs of problems whose workspace, at `bytes_each`, stays small.
template <class Body>
void in_small_slices(Index count, Index bytes_each, const Body& body) {
  const Index most = std::max<Index>(1, (Index{24} << 20) / bytes_each);
  for (Index first = 0; first < count; first += most) body(first, std::min(most, count - first));
}

}  // namespace gabbro::impl::batched
