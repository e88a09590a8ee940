#include "blas/cpu/kernels.hpp"

namespace gabbro::impl::cpu {
namespace {

template <class T>
const Level3<T>& choose_level3() {
  [[maybe_unused]] const int bits = vector_bits();
#ifdef GABBRO_X86_TARGETS
  if (bits == 512) return bits512::level3<T>();
  if (bits == 256) return bits256::level3<T>();
#endif
  return bits128::level3<T>();
}

}  // namespace

template <class T>
const Level3<T>& widest_level3() {
  static const Level3<T>& chosen = choose_level3<T>();
  return chosen;
}

#define GABBRO_INSTANTIATE(T) template const Level3<T>& widest_level3();
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

PackingRoom::~PackingRoom() {
  for (void* part : parts_) device_.release(part);
}

void PackingRoom::grow_to(Index parts) {
  parts_.reserve(static_cast<std::size_t>(parts));
  while (std::ssize(parts_) < parts) {
    void* part = device_.allocate(part_bytes);
    if (part == nullptr) {
      fail(Status::out_of_memory, device_.label(), " has no room for the ", part_bytes,
           " bytes that each thread of a product needs. Release some buffers, or set GABBRO_THREADS lower");
    }
    parts_.push_back(part);
  }
}

}  // namespace gabbro::impl::cpu
