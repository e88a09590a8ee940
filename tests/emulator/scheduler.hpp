// Runs a launch, with a fibre for each thread that has to wait.
#pragma once

#include <string>

#include "emulator/kernel_interface.hpp"

namespace gabbro::emulator {

struct Shape {
  unsigned groups;
  unsigned threads;
  unsigned shared_bytes;
  bool cooperative;  // All groups are alive at once. Otherwise only one is.
};

// Returns what went wrong; nothing if every thread came to its end. One call at a time.
std::string run_grid(const Kernel& kernel, void* const* parameters, const Shape& shape);

}  // namespace gabbro::emulator
