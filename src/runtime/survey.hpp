// What looking for a back end's driver found, beside its devices.
#pragma once

#include <string>
#include <vector>

namespace gabbro::impl {

struct PlatformSurvey {
  std::string name;
  std::string description;  // Its version and its devices.
  std::string fault;        // Why it has no devices, and what to do.
  bool broken = false;      // It gave an error, and so may hide a device.
};

struct Survey {
  std::string library;  // The file that was opened; empty if none was.
  std::string search;   // What was looked for, and where.
  std::string version;
  std::string fault;           // Why the library gives no list of devices, and what to do.
  bool hides_devices = false;  // Whether mending that fault is likely to bring a device to light.
  std::vector<PlatformSurvey> platforms;
};

// Each is made by its back end's discovery, and lasts as long as the process.
const Survey& survey_cuda();
const Survey& survey_opencl();

// As "CUDA 13.0 for 7.5, 9.0, and PTX for later cards"; empty in a build without nvcc.
std::string describe_cuda_kernels();

}  // namespace gabbro::impl
