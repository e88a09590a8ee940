// Row interchanges from LAPACK's pivots.
#pragma once

#include "blas/operand.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

enum class Direction : unsigned char { forwards, backwards };

// Exchanges rows k and pivots[k] - 1 for each k from `first` up to `end`, or backwards, which undoes that. A pivot
// outside the matrix exchanges nothing. It does not wait, and cannot run out of memory.
template <class T>
void interchange_rows(Queue& queue, MatrixView<T> a, Pointer<const i32> pivots, Index first, Index end,
                      Direction direction = Direction::forwards);

}  // namespace gabbro::impl
