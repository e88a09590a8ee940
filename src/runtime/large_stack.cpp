#include "runtime/large_stack.hpp"

#include <exception>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <pthread.h>
#endif

namespace gabbro::impl {
namespace {

constexpr std::size_t stack_bytes = std::size_t{32} << 20;

struct Job {
  const std::function<void()>& body;
  std::exception_ptr failure{};

  static void run(void* job) noexcept {
    try {
      static_cast<Job*>(job)->body();
    } catch (...) {
      static_cast<Job*>(job)->failure = std::current_exception();
    }
  }
};

#ifdef _WIN32
DWORD WINAPI enter(void* job) {
  Job::run(job);
  return 0;
}

bool run_and_wait(Job& job) {
  const HANDLE thread = CreateThread(nullptr, stack_bytes, enter, &job, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (thread == nullptr) return false;
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
  return true;
}
#else
void* enter(void* job) {
  Job::run(job);
  return nullptr;
}

bool run_and_wait(Job& job) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return false;
  pthread_t thread{};
  const bool started = pthread_attr_setstacksize(&attributes, stack_bytes) == 0 &&
                       pthread_create(&thread, &attributes, enter, &job) == 0;
  pthread_attr_destroy(&attributes);
  if (started) pthread_join(thread, nullptr);
  return started;
}
#endif

}  // namespace

bool run_on_large_stack(const std::function<void()>& body) {
  Job job{body};
  const bool ran = run_and_wait(job);
  if (job.failure) std::rethrow_exception(job.failure);
  return ran;
}

}  // namespace gabbro::impl
