// A thread per row or per element.
#include "cuda_kernels.hpp"

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

namespace gabbro::bench::cuda {
namespace {

constexpr int block_size = 256;

template <class Argument>
cudaError_t launch(void (*kernel)(Argument), cudaStream_t stream, std::int64_t threads, Argument argument) {
  const auto blocks = static_cast<unsigned>((threads + block_size - 1) / block_size);
  void* arguments[] = {&argument};
  return cudaLaunchKernel(kernel, dim3(blocks), dim3(block_size), arguments, 0, stream);
}

__device__ std::int64_t position() { return std::int64_t{blockIdx.x} * block_size + threadIdx.x; }

__global__ void copy_to_slices_kernel(SlicedCopy copy) {
  const std::int64_t row = position();
  if (row >= copy.rows) return;
  std::int64_t to = copy.slice_offsets[row / slice_rows] + row % slice_rows;
  for (std::int64_t from = copy.offsets[row]; from < copy.offsets[row + 1]; ++from, to += slice_rows) {
    copy.sliced_columns[to] = copy.columns[from];
    for (int part = 0; part < copy.parts; ++part) {
      copy.sliced_values[to * copy.parts + part] = copy.values[from * copy.parts + part];
    }
  }
}

__global__ void cg_step_kernel(CgState state) {
  const std::int64_t i = position();
  if (i >= state.size) return;
  // Every load comes before the first store, which might alias them for all that the compiler knows.
  const double rho = *state.rho;
  const double alpha = rho / *state.curvature;
  const double x = state.x[i] + alpha * state.p[i];
  const double r = state.r[i] - alpha * state.q[i];
  state.x[i] = x;
  state.r[i] = r;
  if (i == 0) *state.last_rho = rho;
}

__global__ void cg_turn_kernel(CgState state) {
  const std::int64_t i = position();
  if (i < state.size) state.p[i] = state.r[i] + *state.rho / *state.last_rho * state.p[i];
}

}  // namespace

cudaError_t copy_to_slices(cudaStream_t stream, const SlicedCopy& copy) {
  return launch(copy_to_slices_kernel, stream, copy.rows, copy);
}

cudaError_t cg_step(cudaStream_t stream, const CgState& state) {
  return launch(cg_step_kernel, stream, state.size, state);
}

cudaError_t cg_turn(cudaStream_t stream, const CgState& state) {
  return launch(cg_turn_kernel, stream, state.size, state);
}

}  // namespace gabbro::bench::cuda
