#include "stencil.hpp"

#include <device_launch_parameters.h>

namespace {

constexpr int block_size = 256;

__global__ void second_difference_kernel(int n, const double* x, double* y) {
  const auto i = static_cast<int>(blockIdx.x * block_size + threadIdx.x);
  if (i >= n) return;
  y[i] = 2 * x[i] - (i > 0 ? x[i - 1] : 0) - (i + 1 < n ? x[i + 1] : 0);
}

}  // namespace

cudaError_t second_difference(cudaStream_t stream, int n, const double* x, double* y) {
  const dim3 blocks((n + block_size - 1) / block_size);
  void* arguments[] = {&n, static_cast<void*>(&x), static_cast<void*>(&y)};
  return cudaLaunchKernel(second_difference_kernel, blocks, dim3(block_size), arguments, 0, stream);
}
