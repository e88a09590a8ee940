// The memory that mail.cuh sends values through.
#pragma once

#include "runtime/kernel/number.hpp"

namespace gabbro::impl {

// Each word is written whole, and has 32 bits of contents below a stamp. It starts as zero, which no stamp is.
template <class T>
struct alignas(sizeof(T) == 4 ? 8 : 16) Letter {
  u64 words[sizeof(T) / 4];
};

}  // namespace gabbro::impl
