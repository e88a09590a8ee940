#include "lapack/devices.hpp"

#include <cstdlib>
#include <cstring>
#include <new>

#include "lapack/routine.hpp"
#include "lapack/settings.hpp"

namespace gabbro::lapack {
namespace {

class Lock {
 public:
  explicit Lock(pthread_mutex_t& mutex) : mutex_(mutex) { pthread_mutex_lock(&mutex_); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { pthread_mutex_unlock(&mutex_); }

 private:
  pthread_mutex_t& mutex_;
};

void destroy(Lane* lane) {
  gabbro_buffer_release(lane->staging);
  gabbro_queue_release(lane->queue);
  delete lane;
}

std::int64_t held_bytes(const Lane& lane) {
  gabbro_pool_usage usage{};
  usage.size = sizeof usage;
  return gabbro_pool_describe(lane.queue, &usage) == GABBRO_OK ? usage.held_bytes : 0;
}

bool is_forced_onto_cpu() { return settings().forced != nullptr && std::strcmp(settings().forced, "cpu") == 0; }

}  // namespace

std::array<Device, 3>& all_devices() {
  static constinit std::array devices{Device(Device::Role::for_double), Device(Device::Role::for_single),
                                      Device(Device::Role::cpu)};
  return devices;
}

// A child has none of its parent's threads, and no driver survives a fork. Its lanes cannot even be released.
void Device::after_fork() {
  bool driver_started = false;
  for (const Device& one : all_devices()) driver_started |= one.role_ != Role::cpu && one.state_ != State::closed;
  for (Device& one : all_devices()) {
    pthread_mutex_init(&one.mutex_, nullptr);
    one.idle_ = nullptr;
    one.calls_ = 0;
    if (one.state_ == State::opening) one.state_ = State::closed;
    if (driver_started && one.role_ != Role::cpu && !is_forced_onto_cpu()) one.state_ = State::absent;
  }
}

// Registered after the driver's own handlers, so it runs before them.
void Device::at_exit() {
  for (Device& one : all_devices()) {
    if (one.role_ != Role::cpu) one.state_ = State::absent;
  }
}

Lane* Device::create_lane() const {
  gabbro_queue_options options{};
  options.size = sizeof options;
  options.single_precision = role_ == Role::for_single ? 1 : 0;
  const char* name = role_ == Role::cpu ? "cpu" : settings().forced;
  if (info_.id != nullptr) name = info_.id;
  gabbro_queue* queue = nullptr;
  if (gabbro_queue_create(name, &options, &queue) != GABBRO_OK) return nullptr;
  auto* const lane = new (std::nothrow) Lane{.queue = queue, .on_cpu = gabbro_queue_native(queue) == nullptr};
  if (lane == nullptr) gabbro_queue_release(queue);
  return lane;
}

const gabbro_device_info* Device::open() {
  if (state_ == State::open) return &info_;
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, after_fork);
  const Lock lock(mutex_);
  if (state_ == State::closed) {
    state_ = State::opening;
    info_.size = sizeof info_;
    idle_ = create_lane();
    const bool works =
        idle_ != nullptr && gabbro_device_describe(gabbro_queue_device(idle_->queue), &info_) == GABBRO_OK;
    if (!works && settings().forced != nullptr && role_ != Role::cpu) {
      stop("GABBRO_LAPACK_FORCE", gabbro_last_error(), "Name another device, or unset it");
    }
    if (!works) remember_failure(gabbro_last_error());
    if (works && !idle_->on_cpu) std::atexit(at_exit);
    state_ = works ? State::open : State::absent;
  }
  return state_ == State::open ? &info_ : nullptr;
}

Lane* Device::borrow() {
  {
    const Lock lock(mutex_);
    if (Lane* const lane = idle_) {
      idle_ = lane->next_idle;
      return lane;
    }
  }
  return create_lane();
}

void Device::trim_idle() {
  const Lock lock(mutex_);
  for (const Lane* lane = idle_; lane != nullptr; lane = lane->next_idle) gabbro_pool_trim(lane->queue);
}

void Device::give_back(Lane* lane, gabbro_status outcome) {
  if (outcome == GABBRO_OK) calls_.fetch_add(1, std::memory_order_relaxed);
  if (outcome == GABBRO_DEVICE_FAILURE) return destroy(lane);
  // The program does not know of this memory, and may want it for itself.
  if (held_bytes(*lane) > info_.memory_bytes / 16) gabbro_pool_trim(lane->queue);
  {
    const Lock lock(mutex_);
    lane->next_idle = idle_;
    idle_ = lane;
  }
  if (outcome == GABBRO_OUT_OF_MEMORY) trim_idle();
}

}  // namespace gabbro::lapack
