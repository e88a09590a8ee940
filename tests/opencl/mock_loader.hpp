// A loader that passes calls on to PoCL, and shows this machine:
//
//   a platform with no devices, a broken platform, and a platform of four devices:
//   opencl:0, opencl:1   processors, as they are
//   opencl:2             "Weak GPU": no fp64, groups of at most 24, buffers of at most 256 MiB
//   opencl:3             "Old GPU": OpenCL 1.1
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <vector>

namespace gabbro::test {

struct Mock {
  // Faults to show.
  bool hide_working_platform = false;
  bool reject_binaries = false;
  bool damage_sources = false;
  cl_int launch_result = CL_SUCCESS;
  std::size_t kernel_group_limit = 0;
  const char* platform_name = nullptr;
  const char* driver_version = nullptr;

  // What was seen.
  int platform_queries = 0;
  int source_builds = 0;
};

Mock& mock();

// Empty unless PoCL is there with four devices.
const std::vector<cl_device_id>& mock_devices();

}  // namespace gabbro::test
