// Whether a driver and a card can run the kernels of a build. Versions are CUDA's own: 12040 is 12.4.
#pragma once

#include <string>
#include <vector>

namespace gabbro::impl::cuda {

struct KernelBuild {
  int toolkit = 0;                 // 0 in a build without nvcc.
  std::vector<int> architectures;  // Ascending. The last is also there as PTX.
};

std::string version_name(int version);
std::string describe(const KernelBuild& build);

// Each gives the cause and the remedy, or nothing if all is well.
std::string driver_objection(const KernelBuild& build, int driver);
std::string card_objection(const KernelBuild& build, int driver, int architecture);

}  // namespace gabbro::impl::cuda
