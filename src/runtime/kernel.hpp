// What a back end needs to know to launch a kernel.
#pragma once

#include <cstddef>
#include <gabbro/view.hpp>
#include <span>

#include "runtime/kernel/variant.hpp"
#include "runtime/kernel_family.hpp"

namespace gabbro::impl {

// One static object per kernel and variant, so that its address can key a cache. CUDA's entry point is
// <family>_<variant>_<name>; OpenCL builds one program per variant, whose entry point is <name>.
struct KernelId {
  const KernelFamily* family;
  const char* name;
  Variant variant;
  bool tuned = false;
};

struct KernelArgument {
  enum class Kind : unsigned char { value, address };

  Kind kind;
  const void* data;  // The value's bytes, or a gabbro_address.
  std::size_t bytes;
};

struct Grid {
  Index groups = 1;
  Index shared_bytes = 0;    // What SHARED() may use.
  int threads = 0;           // For tuned kernels. Portable ones always get the device's group_size.
  bool cooperative = false;  // All groups run at once, so that they can wait for each other.
};

// One group's share of a kernel on the CPU, where a group is a single thread.
struct HostGroup {
  Index id;
  Index count;
  char* shared;
};

// A kernel compiled for the host, once per instruction set.
struct HostCode {
  using Entry = void (*)(const void* kernel, HostGroup group);

  const void* kernel = nullptr;
  Entry baseline = nullptr;
  Entry avx2 = nullptr;  // With FMA. Null where the compiler or the processor family has none.
};

struct Launch {
  const KernelId& id;
  Grid grid;
  std::span<const KernelArgument> arguments;  // For CUDA and OpenCL.
  HostCode host;                              // For the CPU.
};

}  // namespace gabbro::impl
