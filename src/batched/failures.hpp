// A summary of a batch's infos.
#pragma once

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::batched {

// Each result goes to the device, or with a wait to the host.
void count_failures(Queue& queue, VectorView<const i32> info, Pointer<i64> count, Pointer<i64> first);

}  // namespace gabbro::impl::batched
