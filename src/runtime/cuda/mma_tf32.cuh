// The product of mma.cuh for floats that have been rounded to 11 bits, which all tensor cores since 8.0 take.
#pragma once

#include "runtime/cuda/mma.cuh"

namespace gabbro::impl::cuda {

__device__ __forceinline__ float round_to_tf32(float value) {
#ifdef GABBRO_EMULATED
  return isfinite(value) ? __uint_as_float((__float_as_uint(value) + 0x1000U) & ~0x1fffU) : value;
#elif __CUDA_ARCH__ >= 800
  u32 bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return __uint_as_float(bits);
#else
  return value;
#endif
}

__device__ __forceinline__ void multiply_add_tf32(Tile<float>& d, const Tile<float>& a, const float (&b)[2]) {
#ifdef GABBRO_EMULATED
  multiply_on_tensor_cores(d, a, b);
#elif __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, "
      "%3};"
      : "+f"(d.at[0][0]), "+f"(d.at[0][1]), "+f"(d.at[1][0]), "+f"(d.at[1][1])
      : "r"(__float_as_uint(a.at[0][0])), "r"(__float_as_uint(a.at[1][0])), "r"(__float_as_uint(a.at[0][1])),
        "r"(__float_as_uint(a.at[1][1])), "r"(__float_as_uint(b[0])), "r"(__float_as_uint(b[1])));
#else
  multiply_by_shuffles(d, a, b);
#endif
}

}  // namespace gabbro::impl::cuda
