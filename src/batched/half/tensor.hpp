// What the host and the tensor cores' product of 16-bit matrices agree on.
#pragma once

#include "batched/tuned/arguments.hpp"

namespace gabbro::impl::half {

inline constexpr int tensor_threads = 128;
inline constexpr int tensor_stages = 3;

// Shared memory holds the factors in squares of this side. A tile of C is one or two of them each way.
inline constexpr int square_side = 64;
inline constexpr int square_bytes = square_side * square_side * 2;

GABBRO_INLINE constexpr int stage_bytes(int squares) { return 2 * squares * square_bytes; }

struct TensorArguments {
  RawBatch<const u16> a;
  RawBatch<const u16> b;
  RawBatch<u16> c;  // Fastest by rows.
  i32 tiles_down;
  i32 tiles_across;
  i32 wide;  // Whether C holds floats.
  float alpha;
  float beta;
  const float* alpha_on_device;
  const float* beta_on_device;
  const i32* active;
  i32* info;
};

}  // namespace gabbro::impl::half
