// Watching a read, and stopping it. A watched read runs on a thread of its own while the caller's thread reports, so
// no parser has to keep time, and reports go on while a pipe stalls.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace gabbro::impl {

struct Watch {
  std::atomic<std::uint64_t> bytes_read{0};
  std::atomic<std::uint64_t> bytes{0};  // 0 if that is unknown.
  std::atomic<bool> stopped{false};
};

// That of the read which this thread works for, or null.
Watch*& current_watch();

// Throws if that read is to stop.
void stop_if_asked();

// Runs `read`, and calls `progress`, if there is one, until it ends. If that returns false, the read fails.
void run_watched(const std::function<bool(double)>& progress, const std::function<void()>& read);

}  // namespace gabbro::impl
