#include "io/parallel.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "io/progress.hpp"

namespace gabbro::impl {
namespace {

// A job waits for its tasks, and never for a thread that the system has not yet let start one.
class Team {
 public:
  Team() = default;
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() {
    {
      const std::scoped_lock lock(mutex_);
      disbanded_ = true;
    }
    work_came_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
  }

  void run(Index threads, Index count, const std::function<void(Index)>& task) {
    grow_to(threads);
    std::unique_lock lock(mutex_);
    job_ = {.task = &task, .count = count, .failed_task = count};
    if (threads > 1) work_came_.notify_all();
    work(lock);
    work_done_.wait(lock, [&] { return job_.running == 0; });
    if (job_.failure) std::rethrow_exception(job_.failure);
  }

 private:
  struct Job {
    const std::function<void(Index)>* task = nullptr;
    Index count = 0;
    Index next = 0;
    Index running = 0;
    Index failed_task = 0;
    std::exception_ptr failure{};
  };

  void grow_to(Index threads) {
    try {
      while (std::ssize(helpers_) + 1 < threads) helpers_.emplace_back(&Team::help, this, current_watch());
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the threads that did start do all the work
    }
  }

  void help(Watch* watch) {
    current_watch() = watch;
    std::unique_lock lock(mutex_);
    while (!disbanded_) {
      work(lock);
      if (job_.running == 0) work_done_.notify_one();
      work_came_.wait(lock, [&] { return disbanded_ || job_.next < job_.count; });
    }
  }

  void work(std::unique_lock<std::mutex>& lock) {
    while (job_.next < job_.count) {
      const Index i = job_.next++;
      ++job_.running;
      lock.unlock();
      std::exception_ptr failure;
      try {
        stop_if_asked();
        (*job_.task)(i);
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      --job_.running;
      if (!failure || i > job_.failed_task) continue;
      job_.next = job_.count;
      job_.failed_task = i;
      job_.failure = failure;
    }
  }

  std::mutex mutex_;
  std::condition_variable work_came_;
  std::condition_variable work_done_;
  Job job_;
  bool disbanded_ = false;
  std::vector<std::thread> helpers_;
};

// While it lasts, this is the calling thread's team.
class Lead {
 public:
  explicit Lead(Team* team) : before_(std::exchange(current(), team)) {}
  Lead(const Lead&) = delete;
  Lead& operator=(const Lead&) = delete;
  ~Lead() { current() = before_; }

  static Team*& current() {
    thread_local Team* team = nullptr;
    return team;
  }

 private:
  Team* before_;
};

}  // namespace

void keeping_threads(const std::function<void()>& body) {
  Team team;
  const Lead lead(&team);
  body();
}

void run_tasks(int threads, Index count, const std::function<void(Index)>& task) {
  Team own;
  Team& team = threads > 1 && Lead::current() != nullptr ? *Lead::current() : own;
  const Lead busy(nullptr);  // A task may have tasks of its own.
  team.run(std::min<Index>(threads, count), count, task);
}

}  // namespace gabbro::impl
