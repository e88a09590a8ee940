// A loader that passes calls on to PoCL, and shows this machine:
//
//   a platform with no devices, a broken platform, and a platform of four devices:
//   opencl:0, opencl:1   processors, as they are
//   opencl:2             "Weak GPU": no fp64, groups of at most 24, buffers of at most 256 MiB
//   opencl:3             "Old GPU": OpenCL 1.1
//
// For tests of other programs, GABBRO_MOCK_FAULT makes it crash when the platforms are listed ("crash-listing"), or at
// a launch on opencl:0 ("crash-launch"), or never return from that ("hang-launch").
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace gabbro::test {

struct Mock {
  // Faults to show.
  bool hide_working_platform = false;
  bool reject_binaries = false;
  bool damage_sources = false;
  bool finish_only_flushes = false;
  cl_int launch_result = CL_SUCCESS;
  cl_int queue_result = CL_SUCCESS;
  cl_device_id damage_long_reads_of = nullptr;
  cl_ulong local_bytes = 0;  // Of every device, and enforced at a launch.
  cl_ulong max_alloc_bytes = 0;
  std::map<cl_device_info, std::string> device_answers{};  // The bytes that every device gives for these queries.
  cl_command_type aborted_commands = 0;                    // Their events say that they failed, and no call does.
  std::size_t kernel_group_limit = 0;
  bool understate_group_limit = false;  // Claim that limit, but run larger groups.
  const char* platform_name = nullptr;
  const char* driver_version = nullptr;
  std::function<void()> before_source_build{};

  // What was seen.
  int platform_queries = 0;
  int source_builds = 0;
};

Mock& mock();

// Empty unless PoCL is there with four devices.
const std::vector<cl_device_id>& mock_devices();

}  // namespace gabbro::test
