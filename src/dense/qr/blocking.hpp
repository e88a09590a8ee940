// How the QR routines cut up their work, for each kind of device.
#pragma once

#include "runtime/queue.hpp"

namespace gabbro::impl::dense {

struct QrBlocking {
  Index width;              // Reflectors that are applied together.
  Index width_for_vectors;  // The same for fewer columns than this, where V^H V would be most of the work.
  Index one_level_bytes;    // A matrix of up to this size stays in the cache, so each leaf updates all of it.
  Index buffer_bytes;       // The most for a copy of V, or for V^H C.
};

inline constexpr QrBlocking gpu_qr_blocking{256, 256, Index{16} << 20, Index{64} << 20};
inline constexpr QrBlocking processor_qr_blocking{128, 32, Index{128} << 10, Index{4} << 20};

inline const QrBlocking& qr_blocking(const Queue& queue) {
  return queue.traits().is_processor ? processor_qr_blocking : gpu_qr_blocking;
}

}  // namespace gabbro::impl::dense
