// Allocation. A device's memory is CUDA's own, so that cudaFree and magma_free take each other's.
#include <cstdlib>
#include <map>

#include "magma/queue.hpp"

using namespace gabbro::magma;

namespace {

// On the CPU, the blocks that stand for a device's memory, and their sizes.
struct Blocks {
  std::mutex mutex;
  std::map<std::uintptr_t, size_t> sizes;
};

Blocks& blocks() {
  static auto& all = *new Blocks;
  return all;
}

std::uintptr_t position(const void* memory) { return reinterpret_cast<std::uintptr_t>(memory); }

// Even an empty request gets memory, as it does from MAGMA.
size_t padded(size_t bytes) { return bytes == 0 ? sizeof(magmaDoubleComplex) : bytes; }

// Programs give such memory to free(), which Windows does not allow for aligned memory.
void* allocate_on_host(size_t bytes) {
  void* memory = nullptr;
#ifdef _WIN32
  memory = std::malloc(padded(bytes));
#else
  if (bytes > PTRDIFF_MAX || posix_memalign(&memory, 64, padded(bytes)) != 0) memory = nullptr;
#endif
  return memory;
}

// Programs probe for memory, so a lack of it is not reported.
template <class Allocate>
Int allocate(const char* routine, void** memory, Int lacking, const Allocate& attempt) {
  const Int failure = guarded(routine, [&] {
    not_null(memory) = nullptr;
    *memory = attempt();
  });
  return failure == MAGMA_SUCCESS && *memory == nullptr ? lacking : failure;
}

void* unless_lacking(int result, void* const& memory) {
  constexpr int too_large = 1;
  constexpr int out_of_memory = 2;
  if (result == too_large || result == out_of_memory) return nullptr;
  check_driver(result);
  return memory;
}

void check_release(int result) {
  constexpr int invalid_value = 1;
  if (result == invalid_value) fail(MAGMA_ERR_INVALID_PTR, "the memory is of another kind, or was freed before");
  check_driver(result);
}

}  // namespace

magma_int_t magma_malloc(magma_ptr* memory, size_t bytes) {
  return allocate(__func__, memory, MAGMA_ERR_DEVICE_ALLOC, [&] {
    void* made = nullptr;
    if (driver() == nullptr) {
      made = allocate_on_host(bytes);
      const std::scoped_lock lock(blocks().mutex);
      if (made != nullptr) blocks().sizes[position(made)] = padded(bytes);
      return made;
    }
    const OnDevice device;
    if (unless_lacking(device->allocate(&made, padded(bytes)), made) != nullptr) return made;
    release_idle_queues();
    return unless_lacking(device->allocate(&made, padded(bytes)), made);
  });
}

magma_int_t magma_malloc_cpu(void** memory, size_t bytes) {
  return allocate(__func__, memory, MAGMA_ERR_HOST_ALLOC, [&] { return allocate_on_host(bytes); });
}

magma_int_t magma_malloc_pinned(void** memory, size_t bytes) {
  return allocate(__func__, memory, MAGMA_ERR_HOST_ALLOC, [&] {
    if (driver() == nullptr) return allocate_on_host(bytes);
    constexpr unsigned for_all_devices = 1;
    void* made = nullptr;
    return unless_lacking(OnDevice()->allocate_pinned(&made, padded(bytes), for_all_devices), made);
  });
}

magma_int_t magma_free(magma_ptr memory) {
  return guarded(__func__, [&] {
    if (memory == nullptr) return;
    if (driver() != nullptr) return check_release(OnDevice()->release(memory));
    const std::scoped_lock lock(blocks().mutex);
    if (blocks().sizes.erase(position(memory)) == 0) {
      fail(MAGMA_ERR_INVALID_PTR, "the memory is not from magma_malloc, or was freed before");
    }
    std::free(memory);
  });
}

magma_int_t magma_free_cpu(void* memory) {
  std::free(memory);
  return MAGMA_SUCCESS;
}

magma_int_t magma_free_pinned(void* memory) {
  return guarded(__func__, [&] {
    if (driver() == nullptr) return std::free(memory);
    if (memory != nullptr) check_release(OnDevice()->release_pinned(memory));
  });
}

magma_int_t magma_is_devptr(const void* memory) {
  bool on_device = false;
  const Int failure = guarded(__func__, [&] {
    if (driver() == nullptr) {
      const std::scoped_lock lock(blocks().mutex);
      auto after = blocks().sizes.upper_bound(position(memory));
      if (after == blocks().sizes.begin()) return;
      const auto& [first, bytes] = *--after;
      on_device = position(memory) - first < bytes;
      return;
    }
    constexpr int memory_type = 2;
    constexpr unsigned of_a_device = 2;
    unsigned type = 0;
    on_device = OnDevice()->pointer_attribute(&type, memory_type, memory) == 0 && type == of_a_device;
  });
  return failure == MAGMA_SUCCESS ? static_cast<Int>(on_device) : -1;
}
