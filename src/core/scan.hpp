// Prefix sums of counts.
#pragma once

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// Turns n counts into n + 1 offsets, in place: the array has room for n + 1, and the last becomes the total. I is i32
// or i64. It does not wait.
template <class I>
void counts_to_offsets(Queue& queue, Pointer<I> counts, Index n);

}  // namespace gabbro::impl
