// Copies of untyped elements, to, from and within the device.
#include <cstring>

#include "magma/call.hpp"

using namespace gabbro::magma;

namespace {

enum class Way { set, get, copy };

// `count` runs of `bytes` each, with the distances between their starts.
struct Runs {
  Index bytes;
  Index count;
  const void* from;
  Index from_pitch;
  void* to;
  Index to_pitch;
};

void copy_run(Call& on, Way way, const void* from, void* to, Index bytes) {
  const auto size = static_cast<size_t>(bytes);
  if (driver() == nullptr) {
    std::memmove(to, from, size);
    return;
  }
  const OnDevice device(on.queue.device);
  const auto across = way == Way::set ? device->upload : device->download;
  check_driver((way == Way::copy ? device->copy : across)(to, from, size, on.queue.stream));
}

void copy_runs(Call& on, Way way, const Runs& runs) {
  if (runs.bytes == 0 || runs.count == 0 || (runs.from == runs.to && runs.from_pitch == runs.to_pitch)) return;
  if (runs.from == nullptr || runs.to == nullptr) fail(MAGMA_ERR_INVALID_PTR, "the source or the target is NULL");
  if (runs.from_pitch == runs.bytes && runs.to_pitch == runs.bytes) {
    return copy_run(on, way, runs.from, runs.to, runs.bytes * runs.count);
  }

  const auto all_bits = static_cast<std::uintptr_t>(runs.bytes | runs.from_pitch | runs.to_pitch) |
                        reinterpret_cast<std::uintptr_t>(runs.from) | reinterpret_cast<std::uintptr_t>(runs.to);
  constexpr Index long_run_bytes = Index{1} << 17;
  if (runs.count == 1 || all_bits % 4 != 0 || (way != Way::copy && runs.bytes >= long_run_bytes)) {
    for (Index k = 0; k < runs.count; ++k) {
      copy_run(on, way, static_cast<const char*>(runs.from) + k * runs.from_pitch,
               static_cast<char*>(runs.to) + k * runs.to_pitch, runs.bytes);
    }
    return;
  }

  const gabbro_type word = all_bits % 8 == 0 ? GABBRO_INT64 : GABBRO_INT32;
  const auto view = [&](const void* data, Index pitch, bool on_host) {
    Matrix words = host_matrix({word, data}, runs.bytes / bytes_of(word), runs.count, pitch / bytes_of(word));
    if (!on_host) words.data = on.at(data);
    return words;
  };
  // The host packs its side at once, and earlier work may still be writing that.
  if (way == Way::set) on.queue.finish();
  on.copy(view(runs.from, runs.from_pitch, way == Way::set), view(runs.to, runs.to_pitch, way == Way::get));
}

void copy_vector(const char* routine, Way way, bool waits, Index n, Index element, const void* from, Index from_step,
                 void* to, Index to_step, magma_queue_t queue) {
  run(routine, queue, [&](Call& on) {
    require({n >= 0, element > 0, any, from_step > 0, any, to_step > 0});
    copy_runs(on, way, {element, n, from, from_step * element, to, to_step * element});
    if (waits) on.queue.finish();
  });
}

void copy_matrix(const char* routine, Way way, bool waits, Index m, Index n, Index element, const void* from,
                 Index from_ld, void* to, Index to_ld, magma_queue_t queue) {
  run(routine, queue, [&](Call& on) {
    require({m >= 0, n >= 0, element > 0, any, from_ld >= m, any, to_ld >= m});
    copy_runs(on, way, {m * element, n, from, from_ld * element, to, to_ld * element});
    if (waits) on.queue.finish();
  });
}

Int set_bytes(const char* routine, void* memory, int value, size_t bytes, magma_queue_t queue) {
  return run(routine, queue, [&](Call& on) {
    if (bytes == 0) return;
    require({memory != nullptr});
    if (driver() == nullptr)
      std::memset(memory, value, bytes);
    else
      check_driver(OnDevice(on.queue.device)->fill(memory, static_cast<unsigned char>(value), bytes, on.queue.stream));
  });
}

}  // namespace

#define GABBRO_MAGMA_COPY(verb, manner, waits)                                                                         \
  void magma_##verb##vector##manner(magma_int_t n, magma_int_t element_bytes, const void* from, magma_int_t from_step, \
                                    void* to, magma_int_t to_step, magma_queue_t queue) {                              \
    copy_vector(__func__, Way::verb, waits, n, element_bytes, from, from_step, to, to_step, queue);                    \
  }                                                                                                                    \
  void magma_##verb##matrix##manner(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void* from,         \
                                    magma_int_t from_ld, void* to, magma_int_t to_ld, magma_queue_t queue) {           \
    copy_matrix(__func__, Way::verb, waits, m, n, element_bytes, from, from_ld, to, to_ld, queue);                     \
  }
GABBRO_MAGMA_COPY(set, , true)
GABBRO_MAGMA_COPY(get, , true)
GABBRO_MAGMA_COPY(copy, , true)
GABBRO_MAGMA_COPY(set, _async, false)
GABBRO_MAGMA_COPY(get, _async, false)
GABBRO_MAGMA_COPY(copy, _async, false)

magma_int_t magma_memset(void* memory, int value, size_t bytes) {
  return set_bytes(__func__, memory, value, bytes, nullptr);
}

magma_int_t magma_memset_async(void* memory, int value, size_t bytes, magma_queue_t queue) {
  return set_bytes(__func__, memory, value, bytes, queue);
}
