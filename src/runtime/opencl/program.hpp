// Building one variant of a kernel family for a device.
#pragma once

#include "runtime/opencl/device.hpp"

namespace gabbro::impl::opencl {

// From the disk cache if it is there, and else from source.
Owned<cl_program> build_program(OpenclDevice& device, const KernelFamily& family, Variant variant);

}  // namespace gabbro::impl::opencl
