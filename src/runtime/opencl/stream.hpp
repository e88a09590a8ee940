// A stream on an in-order cl_command_queue.
#pragma once

#include <memory>

#include "runtime/opencl/device.hpp"

namespace gabbro::impl::opencl {

// A queue of ours is finished when its stream goes. One of the caller's is not waited for.
enum class Ownership : unsigned char { ours, callers };

std::unique_ptr<Stream> make_stream(OpenclDevice& device, Owned<cl_command_queue> queue, Ownership ownership);

}  // namespace gabbro::impl::opencl
