// How the library was built, and how the environment steers it.
#include <array>

#include "doctor/doctor.hpp"
#include "runtime/survey.hpp"
#include "runtime/system.hpp"

namespace gabbro::impl {
namespace {

// Ours, and those of drivers that decide which devices there are.
constexpr std::array variables{"GABBRO_DEVICE",        "GABBRO_THREADS",
                               "GABBRO_KERNELS",       "GABBRO_POOL",
                               "GABBRO_CPU_VECTORS",   "GABBRO_BLAS",
                               "GABBRO_CUBLAS",        "GABBRO_CUDA_DRIVER",
                               "GABBRO_OPENCL_LOADER", "GABBRO_OPENCL_GROUP_SIZE",
                               "GABBRO_CACHE_DIR",     "CUDA_VISIBLE_DEVICES",
                               "OCL_ICD_VENDORS",      "OCL_ICD_FILENAMES",
                               "POCL_DEVICES",         "POCL_MEMORY_LIMIT",
                               "RUSTICL_ENABLE"};

Finding built(const char* subject, const std::string& detail) {
  return {.topic = Topic::build, .subject = subject, .detail = detail};
}

}  // namespace

Findings examine_build() {
  const std::string configuration = GABBRO_CONFIGURATION;
  Finding kernels = built("cuda kernels", describe_cuda_kernels());
  if (kernels.detail.empty()) {
    kernels.health = Health::absent;
    kernels.detail = "none";
    kernels.advice = "To use an NVIDIA card through CUDA, rebuild with GABBRO_CUDA on and nvcc on the path.";
  }
  return {built("version", GABBRO_VERSION), built("target", GABBRO_TARGET), built("compiler", GABBRO_COMPILER),
          built("configuration", configuration.empty() ? "none was named" : configuration), kernels};
}

Findings examine_settings() {
  Findings findings;
  for (const char* variable : variables) {
    const std::string value = environment(variable);
    if (!value.empty()) findings.push_back({.topic = Topic::setting, .subject = variable, .detail = value});
  }
  return findings;
}

}  // namespace gabbro::impl
