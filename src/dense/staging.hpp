// How much of a matrix a group keeps in shared memory.
#pragma once

#include <algorithm>

#include "runtime/queue.hpp"

namespace gabbro::impl::dense {

// No more than every CUDA card gives without being asked, which is also about a CPU's first cache.
inline Index staging_bytes(const Queue& queue) { return std::min(queue.traits().shared_bytes, Index{44} << 10); }

// A square tile's columns lie an odd distance apart, so that a row's elements are in different banks.
template <class T>
Index square_tile_bytes(Index order) {
  return (order | 1) * order * Index{sizeof(T)};
}

// `wanted`, halved until such a tile fits.
template <class T>
Index square_tile_order(Index bytes, Index wanted) {
  while (wanted > 1 && square_tile_bytes<T>(wanted) > bytes) wanted /= 2;
  return wanted;
}

}  // namespace gabbro::impl::dense
