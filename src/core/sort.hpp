// A stable radix sort. Its time depends on the count and the range of the keys, not on how they are distributed.
#pragma once

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// Sorts keys from 0 to limit - 1, and their values with them. I is i32 or i64. The arrays may come back in other
// memory. It takes as much again for workspace, and does not wait.
template <class I>
void sort_pairs(Queue& queue, Array<I>& keys, Array<I>& values, Index limit);

// The same, returning the position that each sorted key came from.
template <class I>
[[nodiscard]] Array<I> sort_keys(Queue& queue, Array<I>& keys, Index limit);

}  // namespace gabbro::impl
