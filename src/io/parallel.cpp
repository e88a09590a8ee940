#include "io/parallel.hpp"

#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "io/progress.hpp"

namespace gabbro::impl {

void run_tasks(int threads, Index count, const std::function<void(Index)>& task) {
  std::atomic<Index> next{0};
  std::mutex mutex;
  Index failed_task = count;
  std::exception_ptr failure;
  const auto work = [&, watch = current_watch()] {
    current_watch() = watch;
    for (Index i = next++; i < count; i = next++) {
      try {
        stop_if_asked();
        task(i);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (i < failed_task) {
          failed_task = i;
          failure = std::current_exception();
        }
      }
    }
  };

  std::vector<std::thread> helpers;
  for (Index i = 1; i < std::min<Index>(threads, count); ++i) {
    try {
      helpers.emplace_back(work);
    } catch (const std::exception&) {
      break;  // The threads that did start do all the work.
    }
  }
  work();
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace gabbro::impl
