// Starting and ending, devices, and clocks.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "magma/call.hpp"

using namespace gabbro::magma;

namespace {

std::atomic<int> users = 0;

gabbro_device_info describe(gabbro_queue* queue) {
  gabbro_device_info info{};
  info.size = sizeof info;
  check(gabbro_device_describe(gabbro_queue_device(queue), &info));
  return info;
}

// The CPU's memory counts as all available.
Int measure_memory(const char* routine, magma_queue_t queue, size_t* available, size_t* total) {
  return run(routine, queue, [&](Call& on) {
    not_null(available) = not_null(total) = static_cast<size_t>(describe(on).memory_bytes);
    if (driver() != nullptr) check_driver(OnDevice(on.queue.device)->memory_info(available, total));
  });
}

}  // namespace

magma_int_t magma_init() {
  return guarded(__func__, [] {
    driver();
    ++users;
  });
}

magma_int_t magma_finalize() {
  return guarded(__func__, [] {
    const int before = users--;
    if (before == 1) release_idle_queues();
    if (before > 0) return;
    ++users;
    fail(MAGMA_ERR_NOT_INITIALIZED, "it has been called more often than magma_init");
  });
}

void magma_version(magma_int_t* major, magma_int_t* minor, magma_int_t* micro) {
  if (major != nullptr) *major = MAGMA_VERSION_MAJOR;
  if (minor != nullptr) *minor = MAGMA_VERSION_MINOR;
  if (micro != nullptr) *micro = MAGMA_VERSION_MICRO;
}

void magma_print_environment() {
  std::printf("%% The interface of MAGMA %d.%d.%d, served by Gabbro %s. 32-bit magma_int_t.\n", MAGMA_VERSION_MAJOR,
              MAGMA_VERSION_MINOR, MAGMA_VERSION_MICRO, gabbro_version());
  guarded(__func__, [] {
    for (int device = 0; device < device_count(); ++device) {
      guarded("magma_print_environment", [&] {
        const gabbro_device_info info = describe(magma_queue(device, nullptr).handle.get());
        std::printf("%% device %d: %s, %s, %lld MiB\n", device, info.id, info.name,
                    static_cast<long long>(info.memory_bytes >> 20));
      });
    }
    const char* absence = "";
    check(gabbro_backend_absence(GABBRO_BACKEND_CUDA, &absence));
    if (driver() == nullptr)
      std::printf("%% No GPU is used: %s\n", *absence == '\0' ? "GABBRO_DEVICE is cpu." : absence);
  });
}

real_Double_t magma_wtime() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void magma_queue_sync(magma_queue_t queue) {
  run(__func__, queue, [](Call& on) { on.queue.finish(); });
}

real_Double_t magma_sync_wtime(magma_queue_t queue) {
  magma_queue_sync(queue);
  return magma_wtime();
}

// MAGMA's programs use as many devices as MAGMA_NUM_GPUS says, and else one.
magma_int_t magma_num_gpus() {
  Int count = 1;
  const char* const wish = std::getenv("MAGMA_NUM_GPUS");
  guarded(__func__, [&] {
    if (wish != nullptr)
      count = std::clamp<long>(std::strtol(wish, nullptr, 10), 1, std::min(device_count(), MagmaMaxGPUs));
  });
  return count;
}

void magma_getdevices(magma_device_t* devices, magma_int_t room, magma_int_t* count) {
  guarded(__func__, [&] {
    not_null(count) = 0;
    require({devices != nullptr || room == 0, room >= 0});
    for (; *count < std::min(room, device_count()); ++*count) devices[*count] = *count;
  });
}

void magma_getdevice(magma_device_t* device) {
  guarded(__func__, [&] {
    not_null(device) = 0;
    *device = current_device();
  });
}

void magma_setdevice(magma_device_t device) {
  guarded(__func__, [&] {
    check_device(device);
    if (driver() != nullptr) check_driver(driver()->set_context(primary_context(device)));
  });
}

magma_int_t magma_getdevice_arch() {
  constexpr int major_attribute = 75;
  constexpr int minor_attribute = 76;
  int major = 0;
  int minor = 0;
  guarded(__func__, [&] {
    if (driver() == nullptr) return;
    check_driver(driver()->device_attribute(&major, major_attribute, current_device()));
    check_driver(driver()->device_attribute(&minor, minor_attribute, current_device()));
  });
  return 100 * major + 10 * minor;
}

magma_int_t magma_getdevice_multiprocessor_count() {
  return run(__func__, nullptr, [](Call& on) { on.info = static_cast<Int>(describe(on).compute_units); });
}

size_t magma_mem_size(magma_queue_t queue) {
  size_t available = 0;
  size_t total = 0;
  measure_memory(__func__, queue, &available, &total);
  return available;
}

magma_int_t magma_mem_info(size_t* available, size_t* total) {
  return measure_memory(__func__, nullptr, available, total);
}
