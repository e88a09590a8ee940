// The sizes of update.cuh's blocks.
#pragma once

#include "runtime/kernel/number.hpp"

namespace gabbro::impl {

// Both are multiples of 16.
struct Blocking {
  i32 depth;  // Columns that are factored before the rest of the matrix is updated.
  i32 span;   // Columns that an update takes at a time.

  // Shared memory starts with a block of depth x span, and a triangle of that depth. Floats may be widened there.
  template <class T>
  [[nodiscard]] GABBRO_INLINE constexpr int block_bytes() const {
    return depth * span * (has_imaginary<T> ? 16 : 8);
  }
  template <class T>
  [[nodiscard]] GABBRO_INLINE constexpr int bytes() const {
    return block_bytes<T>() + depth * (depth + 8) / 2 * (has_imaginary<T> ? 16 : 8);
  }
};

}  // namespace gabbro::impl
