// A thread per row or per element.
#include "cuda_kernels.hpp"

namespace gabbro::bench::cuda {
namespace {

constexpr int block_size = 256;

unsigned blocks_for(std::int64_t count) { return static_cast<unsigned>((count + block_size - 1) / block_size); }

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
  copy_to_slices_kernel<<<blocks_for(copy.rows), block_size, 0, stream>>>(copy);
  return cudaGetLastError();
}

cudaError_t cg_step(cudaStream_t stream, const CgState& state) {
  cg_step_kernel<<<blocks_for(state.size), block_size, 0, stream>>>(state);
  return cudaGetLastError();
}

cudaError_t cg_turn(cudaStream_t stream, const CgState& state) {
  cg_turn_kernel<<<blocks_for(state.size), block_size, 0, stream>>>(state);
  return cudaGetLastError();
}

}  // namespace gabbro::bench::cuda
