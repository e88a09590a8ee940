// The threads of one call. They wait for each other under one lock, and the first failure ends every wait.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace gabbro::impl {

class Crew {
 public:
  using Task = std::function<void()>;

  // Runs the first task on this thread and each other on its own. When all have ended, it throws the first failure.
  void run(const std::vector<Task>& tasks);

  // A further thread, which the calling task must join.
  [[nodiscard]] std::thread start(Task task);

  // For a task that is failing, and must first join what it started.
  void stop();

  // Both call their argument under the lock.
  template <class Ready>
  void await(const Ready& ready) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return stopped_ || ready(); });
    if (stopped_) throw Stopped();
  }
  template <class Change>
  void announce(const Change& change) {
    const std::scoped_lock lock(mutex_);
    change();
    changed_.notify_all();
  }

 private:
  struct Stopped : std::exception {};

  void attempt(const Task& task);

  std::mutex mutex_;
  std::condition_variable changed_;
  bool stopped_ = false;
  std::exception_ptr failure_;
};

}  // namespace gabbro::impl
