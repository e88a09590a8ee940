// The second stage on CUDA.
#pragma once

#include "blas/operand.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::dense::tuned {

// The largest order whose band the card can hold; 0 where the portable kernel is to run.
template <class T>
Index chased_order(Queue& queue);

// The sweeps from `first_sweep` on, for which no more than that order is left.
template <class T>
void chase(Queue& queue, Pointer<const T> band, Index first_sweep, MatrixView<T> a, Pointer<RealOf<T>> diagonal,
           Pointer<RealOf<T>> beside);

// Returns false, having done nothing, where the portable kernel is to run.
template <class T>
bool apply_sweeps(Queue& queue, MatrixView<const T> a, MatrixView<T> z);

}  // namespace gabbro::impl::dense::tuned
