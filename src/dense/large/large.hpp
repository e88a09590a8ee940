// Factorizations of a matrix on the host, by devices that need not have room for it, and the solves with such factors.
// Each call waits. A host view has no device in its address.
#pragma once

#include "blas/level3.hpp"
#include "core/transfer/shares.hpp"
#include "dense/objects/any_matrix.hpp"

namespace gabbro::impl::dense::large {

// Whether it lies on the host, and the queue's kernels cannot reach it there. An empty view may lie nowhere.
inline bool is_on_host(const Queue& queue, const AnyView& a) {
  return a.data.device == nullptr && queue.traits().backend != Backend::cpu &&
         (a.data.handle != nullptr || !is_empty(a));
}

// Pivots and tau are one column, on the host or on the first queue's device. The first two return info.
i32 getrf(const Team& team, const AnyView& a, const AnyView& pivots, Arithmetic arithmetic = Arithmetic::full);
i32 potrf(const Team& team, Triangle triangle, const AnyView& a, Arithmetic arithmetic = Arithmetic::full);
void geqrf(const Team& team, const AnyView& a, const AnyView& tau);
void gelqf(const Team& team, const AnyView& a, const AnyView& tau);

// The factors pass through the device. The other operands lie there or on the host.
void getrs(Queue& queue, Op op, const AnyView& lu, const AnyView& pivots, const AnyView& b);
void potrs(Queue& queue, Triangle triangle, const AnyView& factor, const AnyView& b);
void apply_q(Queue& queue, Side side, Op op, const AnyView& a, const AnyView& tau, const AnyView& c);
void apply_q_of_lq(Queue& queue, Side side, Op op, const AnyView& a, const AnyView& tau, const AnyView& c);

}  // namespace gabbro::impl::dense::large
