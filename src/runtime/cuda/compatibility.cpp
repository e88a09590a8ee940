#include "runtime/cuda/compatibility.hpp"

#include <algorithm>

#include "runtime/error.hpp"

namespace gabbro::impl::cuda {
namespace {

int major_of(int version) { return version / 1000; }
std::string capability_name(int architecture) { return text(architecture / 10, '.', architecture % 10); }

std::string capability_names(const KernelBuild& build) {
  std::string names;
  for (const int each : build.architectures) names += (names.empty() ? "" : ", ") + capability_name(each);
  return names;
}

}  // namespace

std::string version_name(int version) { return text(major_of(version), '.', version % 1000 / 10); }

std::string describe(const KernelBuild& build) {
  if (build.architectures.empty()) return {};
  return text("CUDA ", version_name(build.toolkit), " for compute capability ", capability_names(build),
              ", and PTX for later cards");
}

std::string driver_objection(const KernelBuild& build, int driver) {
  // Machine code runs on every driver of its toolkit's major version.
  if (major_of(driver) >= major_of(build.toolkit)) return {};
  return text("the NVIDIA driver supports CUDA ", version_name(driver), ", but the kernels were built with CUDA ",
              version_name(build.toolkit), ". Update the driver",
              major_of(driver) >= 12 ? text(", or rebuild with a CUDA ", major_of(driver), " toolkit.") : ".");
}

std::string card_objection(const KernelBuild& build, int driver, int architecture) {
  const auto runs_here = [&](int built) { return built / 10 == architecture / 10 && built <= architecture; };
  if (std::ranges::any_of(build.architectures, runs_here)) return {};

  const std::string card = "this card of compute capability " + capability_name(architecture);
  if (architecture > build.architectures.back()) {
    if (driver >= build.toolkit) return {};
    return text(card, " needs the kernels' PTX, which is of CUDA ", version_name(build.toolkit),
                ", but the NVIDIA driver supports only ", version_name(driver), ". Update the driver, or rebuild with ",
                architecture, " in GABBRO_CUDA_ARCHITECTURES.");
  }

  const std::string cause = text("the build has no code for ", card, ", only for ", capability_names(build), ". ");
  constexpr int oldest_of_cuda_12 = 50;
  constexpr int oldest_of_cuda_13 = 75;
  if (architecture < oldest_of_cuda_12) return cause + "No supported toolkit compiles for it: use OpenCL.";
  const bool dropped = architecture < oldest_of_cuda_13 && major_of(build.toolkit) >= 13;
  return text(cause, "Rebuild with ", dropped ? "a CUDA 12 toolkit and " : "", architecture,
              " in GABBRO_CUDA_ARCHITECTURES, or use OpenCL.");
}

}  // namespace gabbro::impl::cuda
