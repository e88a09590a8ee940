// OpenCL's error codes, in words.
#pragma once

#include <string>

#include "runtime/device.hpp"
#include "runtime/opencl/loader.hpp"

namespace gabbro::impl::opencl {

// "<call> failed with <the code's name>: <cause and remedy>".
std::string explain(cl_int code, const std::string& call);

[[noreturn]] void raise(cl_int code, const std::string& call, const Device& device);

inline void check(cl_int code, const char* call, const Device& device) {
  if (code != CL_SUCCESS) raise(code, call, device);
}

}  // namespace gabbro::impl::opencl
