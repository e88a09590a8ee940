// The kernels of one source file, embedded by the build. They are loaded together, when first needed.
#pragma once

#include <span>

namespace gabbro::impl {

struct KernelFamily {
  const char* name;
  std::span<const unsigned char> opencl_source;  // Prelude included, and no final zero. Empty for tuned kernels.
  std::span<const unsigned char> cuda_image;     // A fat binary. Empty in a build without nvcc.
};

}  // namespace gabbro::impl
