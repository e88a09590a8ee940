// Names the row at fault, where a kernel can only raise a flag.
#pragma once

#include <functional>

#include "core/flags.hpp"

namespace gabbro::impl {

// Launches a kernel that raises the flag if one of the first `count` rows is at fault.
using RowSearch = std::function<void(Index count, Pointer<i32> flag)>;

// It waits.
inline bool any_row_at_fault(Queue& queue, Index count, const RowSearch& search) {
  const Flags<1> found(queue);
  search(count, found[0]);
  return found.read().front();
}

// -1 if there is none. Otherwise it bisects.
inline Index first_row_at_fault(Queue& queue, Index n, const RowSearch& search) {
  if (!any_row_at_fault(queue, n, search)) return -1;
  Index sound = 0;
  for (Index faulty = n; faulty - sound > 1;) {
    const Index middle = sound + (faulty - sound) / 2;
    (any_row_at_fault(queue, middle, search) ? faulty : sound) = middle;
  }
  return sound;
}

}  // namespace gabbro::impl
