// The argument of the kernels in probes.cpp.
#pragma once

namespace gabbro::test {

struct ProbeArguments {
  int* out;
  unsigned* counter;
  int option;
};

inline constexpr int probe_max_threads = 512;

}  // namespace gabbro::test
