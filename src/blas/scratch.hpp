// Workspace that only makes a routine faster.
#pragma once

#include <algorithm>

#include "runtime/error.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

inline constexpr Index large_scratch_bytes = Index{32} << 20;

// At least `size` elements, or none if memory has run out. The caller then does without, because a factorization must
// not stop half way. One asks for many sizes in turn, so they are rounded to few, which the pool can all keep.
template <class T>
Array<T> scratch_if_available(Queue& queue, Index size) {
  constexpr Index element_bytes = sizeof(T);
  Index bytes = large_scratch_bytes;
  while (bytes / 16 >= std::max<Index>(size * element_bytes, 4096)) bytes /= 16;
  for (const Index wanted : {size > 0 ? std::max(size, bytes / element_bytes) : 0, size}) {
    try {
      return Array<T>(queue, wanted);
    } catch (const Error& error) {
      if (error.status() != Status::out_of_memory) throw;
    }
  }
  return {};
}

}  // namespace gabbro::impl
