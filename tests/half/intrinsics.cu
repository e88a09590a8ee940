// Compares conversions with CUDA's intrinsics, where those run. Each kernel has a thread for each of n elements.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <device_launch_parameters.h>

#include <cstdint>

#include "findings.hpp"

#ifndef __CUDACC__
// For the linter, which reads this as C++.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
unsigned long long atomicAdd(unsigned long long* sum, unsigned long long term);
unsigned __float_as_uint(float x);
long long __double_as_longlong(double x);
float __double2float_rd(double x);
float __double2float_ru(double x);
float __double2float_rz(double x);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
#endif

namespace {

using gabbro::test::Findings;

__device__ std::int64_t own_element() { return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__device__ void compare(std::uint64_t input, std::uint64_t ours, std::uint64_t theirs, Findings* findings) {
  if (threadIdx.x == 0) atomicAdd(&findings->groups, 1);
  if (ours == theirs) return;
  const unsigned long long place = atomicAdd(&findings->mismatches, 1);
  if (place < Findings::most_examples) findings->examples[place] = {input, ours, theirs};
}

// The modes are in the order of gabbro_rounding.
__device__ std::uint16_t narrowed(float x, int bfloat, int mode) {
  if (bfloat != 0) {
    if (mode == 0) return __bfloat16_as_ushort(__float2bfloat16_rn(x));
    if (mode == 1) return __bfloat16_as_ushort(__float2bfloat16_ru(x));
    return __bfloat16_as_ushort(mode == 2 ? __float2bfloat16_rd(x) : __float2bfloat16_rz(x));
  }
  if (mode == 0) return __half_as_ushort(__float2half_rn(x));
  if (mode == 1) return __half_as_ushort(__float2half_ru(x));
  return __half_as_ushort(mode == 2 ? __float2half_rd(x) : __float2half_rz(x));
}

}  // namespace

extern "C" __global__ void count_up(std::int64_t n, std::uint32_t first, std::uint32_t* bits) {
  if (const std::int64_t i = own_element(); i < n) bits[i] = first + static_cast<std::uint32_t>(i);
}

extern "C" __global__ void from_float(std::int64_t n, const float* x, const std::uint16_t* ours, int bfloat, int mode,
                                      Findings* findings) {
  const std::int64_t i = own_element();
  if (i < n) compare(__float_as_uint(x[i]), ours[i], narrowed(x[i], bfloat, mode), findings);
}

// Only the nearest has an intrinsic. In the other modes, rounding twice the same way is rounding once.
extern "C" __global__ void from_double(std::int64_t n, const double* x, const std::uint16_t* ours, int bfloat, int mode,
                                       Findings* findings) {
  const std::int64_t i = own_element();
  if (i >= n) return;
  std::uint16_t theirs = 0;
  if (mode == 0) {
    theirs = bfloat != 0 ? __bfloat16_as_ushort(__double2bfloat16(x[i])) : __half_as_ushort(__double2half(x[i]));
  } else {
    const float down_or_in = mode == 2 ? __double2float_rd(x[i]) : __double2float_rz(x[i]);
    theirs = narrowed(mode == 1 ? __double2float_ru(x[i]) : down_or_in, bfloat, mode);
  }
  compare(__double_as_longlong(x[i]), ours[i], theirs, findings);
}

extern "C" __global__ void to_float(std::int64_t n, const std::uint16_t* x, const std::uint32_t* ours, int bfloat,
                                    int /*mode*/, Findings* findings) {
  const std::int64_t i = own_element();
  if (i >= n) return;
  const float theirs =
      bfloat != 0 ? __bfloat162float(__ushort_as_bfloat16(x[i])) : __half2float(__ushort_as_half(x[i]));
  compare(x[i], ours[i], __float_as_uint(theirs), findings);
}
