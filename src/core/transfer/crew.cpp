#include "core/transfer/crew.hpp"

#include <string_view>
#include <system_error>

#include "runtime/error.hpp"

namespace gabbro::impl {
namespace {

// A caller that lacks memory may well try again elsewhere, so that status is kept for calls which wrote nothing.
[[noreturn]] void report(const std::exception_ptr& failure) {
  constexpr const char* damage = ". The work had begun, so whatever it overwrites may now hold anything";
  try {
    std::rethrow_exception(failure);
  } catch (const std::bad_alloc&) {
    fail(Status::device_failure, "the host is out of memory", damage);
  } catch (const Error& error) {
    // Every queue refuses the same arguments, at once.
    if (error.status() == Status::invalid_argument) throw;
    std::string_view reason = error.what();
    if (reason.ends_with('.')) reason.remove_suffix(1);
    fail(error.status() == Status::out_of_memory ? Status::device_failure : error.status(), reason, damage);
  }
}

}  // namespace

void Crew::run(const std::vector<Task>& tasks) {
  std::vector<std::thread> threads;
  threads.reserve(tasks.size());
  attempt([&] {
    for (std::size_t k = 1; k < tasks.size(); ++k) threads.push_back(start(tasks[k]));
    if (!tasks.empty()) tasks.front()();
  });
  for (std::thread& thread : threads) thread.join();
  if (failure_) report(failure_);
}

std::thread Crew::start(Task task) {
  try {
    return std::thread([this, own = std::move(task)] { attempt(own); });
  } catch (const std::system_error& error) {
    fail(Status::device_failure, "a thread that serves a device did not start (", error.what(),
         "). Raise the process's limit on threads");
  }
}

void Crew::stop() {
  announce([&] { stopped_ = true; });
}

void Crew::attempt(const Task& task) {
  try {
    task();
  } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch): whoever stopped the crew has the reason
  } catch (...) {
    announce([&] {
      if (!failure_) failure_ = std::current_exception();
      stopped_ = true;
    });
  }
}

}  // namespace gabbro::impl
