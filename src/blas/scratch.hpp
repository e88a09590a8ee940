// Workspace that only makes a routine faster.
#pragma once

#include "runtime/error.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// Empty if memory has run out. The caller then does without, because a factorization must not stop half way.
template <class T>
Array<T> scratch_if_available(Queue& queue, Index size) {
  try {
    return Array<T>(queue, size);
  } catch (const Error& error) {
    if (error.status() != Status::out_of_memory) throw;
    return {};
  }
}

}  // namespace gabbro::impl
