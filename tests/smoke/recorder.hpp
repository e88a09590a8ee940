// Which kernels there are, and which of them a queue has launched.
#pragma once

#include <gabbro/queue.hpp>
#include <map>
#include <string>
#include <vector>

#include "runtime/kernel_family.hpp"

namespace gabbro::impl {

// The build defines it.
std::vector<const KernelFamily*> portable_families();

}  // namespace gabbro::impl

namespace gabbro::test {

// For each "family::kernel", the most groups that one launch had.
using Launches = std::map<std::string, Index>;

// Every kernel in the sources that the library holds, with no launch yet.
Launches portable_kernels();

// A queue on the best OpenCL device. The record must outlive it.
Queue recording_queue(Launches& launches);

// The most shared memory that a group may have.
Index shared_bytes(const Queue& queue);

Index threads_in_group(const Queue& queue);

}  // namespace gabbro::test
