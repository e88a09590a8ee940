// A summary of the infos that a batched routine has left.
#pragma once

#include <gabbro/batched_failures.h>

#include <cstdint>
#include <gabbro/queue.hpp>
#include <gabbro/view.hpp>

namespace gabbro::batched {

struct Failures {
  Index count = 0;   // Of the infos that are not 0.
  Index first = -1;  // The position of the first, or -1.
};

// Into Scalars without a wait, or into variables of the host's with one.
inline void failures(const Queue& queue, VectorView<const std::int32_t> info, ScalarView<Index> count,
                     ScalarView<Index> first) {
  detail::check(gabbro_batched_failures(queue.handle(), info.c_view(), count.c_view(), first.c_view()));
}

// It waits for the queue.
[[nodiscard]] inline Failures failures(const Queue& queue, VectorView<const std::int32_t> info) {
  Failures found;
  failures(queue, info, found.count, found.first);
  return found;
}

}  // namespace gabbro::batched
