// The next library: the BLAS or LAPACK that would have served the program without this one.
#pragma once

#include <atomic>

namespace gabbro::lapack {

// One routine of it, which is looked for once.
class NextRoutine {
 public:
  struct Found {
    void* address;  // Null if there is none.
    bool wide;      // Its integers have 64 bits, and so have its callers'.
  };

  // Gabbro's CPU back end loads the system's BLAS. That must not become the next library half way through a program
  // that has none, so only the calls that come back from a library look among those that were loaded so late.
  enum class Scope : unsigned char { program, everything };

  Found find(const char* symbol, Scope scope) {
    if (!known_.load(std::memory_order_acquire)) look_up(symbol, scope);
    return {address_.load(std::memory_order_relaxed), wide_.load(std::memory_order_relaxed)};
  }

 private:
  void look_up(const char* symbol, Scope scope);

  std::atomic<bool> known_{false};
  std::atomic<bool> wide_{false};
  std::atomic<void*> address_{nullptr};
};

// Whether this code belongs to a shared BLAS or LAPACK other than this one.
bool lies_in_other_library(const void* code);

}  // namespace gabbro::lapack
