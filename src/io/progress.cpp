#include "io/progress.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <limits>
#include <mutex>
#include <system_error>
#include <thread>

#include "runtime/error.hpp"

namespace gabbro::impl {
namespace {

[[noreturn]] void fail_stopped() { fail(Status::callback_failed, "the progress function stopped it"); }

double fraction(const Watch& watch) {
  if (watch.bytes == 0) return std::numeric_limits<double>::quiet_NaN();
  return std::min(1.0, static_cast<double>(watch.bytes_read) / static_cast<double>(watch.bytes));
}

}  // namespace

Watch*& current_watch() {
  thread_local Watch* watch = nullptr;
  return watch;
}

void stop_if_asked() {
  if (const Watch* watch = current_watch(); watch != nullptr && watch->stopped) fail_stopped();
}

void run_watched(const std::function<bool(double)>& progress, const std::function<void()>& read) {
  if (!progress) return read();
  constexpr std::chrono::milliseconds interval{50};
  Watch watch;
  std::mutex mutex;
  std::condition_variable ended;
  bool done = false;
  std::exception_ptr failure;
  const auto work = [&] {
    current_watch() = &watch;
    try {
      read();
    } catch (...) {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex);
    done = true;
    ended.notify_one();
  };
  const auto wait = [&] {
    std::unique_lock lock(mutex);
    return ended.wait_for(lock, interval, [&] { return done; });
  };

  std::thread reader;
  try {
    reader = std::thread(work);
  } catch (const std::system_error& error) {
    fail(Status::out_of_memory, "no thread could be started for a read that reports its progress: ", error.what());
  }
  while (!watch.stopped && !wait()) watch.stopped = !progress(fraction(watch));
  reader.join();
  if (watch.stopped) fail_stopped();
  if (failure) std::rethrow_exception(failure);
  watch.bytes_read = watch.bytes.load();  // An archive's reader leaves its last bytes.
  if (!progress(fraction(watch))) fail_stopped();
}

}  // namespace gabbro::impl
