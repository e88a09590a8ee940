// One exported symbol, and what became of its calls.
#pragma once

#include <gabbro/base.h>

#include <array>
#include <atomic>
#include <cstdint>

#include "lapack/next.hpp"

namespace gabbro::lapack {

// In the order of the report's columns.
enum class Fate : unsigned char {
  computed,   // By Gabbro.
  trivial,    // Answered here with no work: a bad argument, a query or an empty problem.
  forwarded,  // Left to the next library.
  returned,   // Made by another library, and handed straight on.
  declined,   // Left to the next library once Gabbro had seen the numbers.
  failed,     // Left to the next library, or to the CPU, after a failure of the device.
};

struct Routine {
  const char* symbol;  // "dgemm_"
  gabbro_type type;
  NextRoutine next{};
  NextRoutine next_for_libraries{};

  std::array<std::atomic<std::int64_t>, 6> counts{};
  std::atomic<bool> listed{false};
  Routine* listed_before = nullptr;
};

// These do nothing unless a report is wanted, which is written when the process ends.
void count(Routine& routine, Fate fate);
void remember_failure(const char* message);

}  // namespace gabbro::lapack
