#include "runtime/backends.hpp"
#include "runtime/error.hpp"

namespace gabbro::impl {

const Discovery& discover_opencl() {
  static const auto* const found = new Discovery{{}, "this build has no OpenCL back end"};
  return *found;
}

AdoptedStream adopt_opencl_queue(void* /*command_queue*/) { fail(Status::no_device, discover_opencl().absence); }

}  // namespace gabbro::impl
