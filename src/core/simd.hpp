// What kernels written for the CPU share. They are compiled once for each instruction set, by a file that chooses it
// and defines GABBRO_VECTORS, a namespace, and GABBRO_VECTOR_BYTES.
#pragma once

// The kernels' headers are read under another instruction set, so whatever else they use must be included before.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

#if defined(__x86_64__) && defined(__GNUC__)
#define GABBRO_X86_TARGETS
#endif

namespace gabbro::impl::cpu {

inline constexpr i32 most_lanes = 16;

// 128, 256 or 512: the widest that the processor has and GABBRO_CPU_VECTORS allows.
int vector_bits();

Index threads_of(Queue& queue);

}  // namespace gabbro::impl::cpu
