// Sizes that the CUDA back end and its kernels agree on.
#pragma once

namespace gabbro::impl::cuda {

inline constexpr int warp_size = 32;
inline constexpr int portable_group_size = 256;

// A portable kernel's shared memory starts with room for group_sums: 8 double-complex values for each warp.
inline constexpr int portable_scratch_bytes = 8 * 16 * portable_group_size / warp_size;

}  // namespace gabbro::impl::cuda
