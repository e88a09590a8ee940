// The queues that calls run on. None is ever destroyed at exit, so calls may come at any time.
#pragma once

#include <gabbro/memory.h>
#include <pthread.h>

#include <array>
#include <atomic>
#include <cstdint>

namespace gabbro::lapack {

// A queue, which one call uses at a time, with the page-locked memory that its transfers pass through.
struct Lane {
  gabbro_queue* queue = nullptr;
  bool on_cpu = false;
  gabbro_buffer* staging = nullptr;
  std::int64_t staging_bytes = 0;
  std::int64_t staging_wanted = 0;  // By the call before.
  Lane* next_idle = nullptr;
};

// A device, opened at its first use, with a lane for each call that has run on it at once.
class Device {
 public:
  enum class Role : unsigned char { for_double, for_single, cpu };

  constexpr explicit Device(Role role) : role_(role) {}

  // Null if it cannot be used.
  const gabbro_device_info* open();

  // Of a device that has had calls.
  [[nodiscard]] const gabbro_device_info& info() const { return info_; }

  // Null if no queue can be made.
  Lane* borrow();
  void give_back(Lane* lane, gabbro_status outcome);

  [[nodiscard]] std::int64_t calls() const { return calls_; }

 private:
  enum class State : unsigned char { closed, opening, open, absent };

  [[nodiscard]] Lane* create_lane() const;
  void trim_idle();
  static void after_fork();
  static void at_exit();

  Role role_;
  std::atomic<State> state_{State::closed};
  std::atomic<std::int64_t> calls_{0};
  gabbro_device_info info_{};
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;  // A child must be able to start it afresh.
  Lane* idle_ = nullptr;
};

// By role.
std::array<Device, 3>& all_devices();

inline Device& device(Device::Role role) { return all_devices()[static_cast<std::size_t>(role)]; }

}  // namespace gabbro::lapack
