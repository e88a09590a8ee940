// The few kernels that the CUDA peers need beside cuSPARSE and cuBLAS. Each function returns its launch's status.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace gabbro::bench::cuda {

inline constexpr int slice_rows = 32;

struct SlicedCopy {
  std::int64_t rows;
  int parts;  // The doubles in a value: 2 for a complex one.
  const std::int32_t* offsets;
  const std::int32_t* columns;
  const double* values;
  const std::int32_t* slice_offsets;
  std::int32_t* sliced_columns;
  double* sliced_values;
};

// Copies CSR into sliced ELL, which is column-major within a slice. It leaves the padding as it finds it.
cudaError_t copy_to_slices(cudaStream_t stream, const SlicedCopy& copy);

// CG's scalars are real, so a complex vector counts as twice as many doubles.
struct CgState {
  std::int64_t size;
  double* x;
  double* r;
  double* p;
  double* q;
  double* rho;        // r' r
  double* last_rho;   // The same, an iteration earlier.
  double* curvature;  // p' q
};

// x += alpha p and r -= alpha q, with alpha = rho / curvature; and last_rho = rho.
cudaError_t cg_step(cudaStream_t stream, const CgState& state);

// p = r + (rho / last_rho) p
cudaError_t cg_turn(cudaStream_t stream, const CgState& state);

}  // namespace gabbro::bench::cuda
