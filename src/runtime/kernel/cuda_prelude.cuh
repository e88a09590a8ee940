// The portable kernel language as CUDA C++. The build includes each source once per variant, in a namespace of its
// own, with KERNEL_PREFIX set to <family>_<variant>_.
#pragma once

#include "runtime/cuda/intrinsics.cuh"
#include "runtime/kernel/number.hpp"
#include "runtime/kernel/parameters.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GLOBAL
#define LOCAL
#define FUNCTION [[maybe_unused]] static __device__ __forceinline__
#define UNROLL GABBRO_UNROLL

#define GROUP_ID static_cast<i64>(blockIdx.x)
#define GROUP_COUNT static_cast<i64>(gridDim.x)
#define GROUP_SIZE (::gabbro::impl::cuda::portable_group_size)
#define THREAD_ID static_cast<i32>(threadIdx.x)
#define BARRIER() __syncthreads()
#define SHARED(type) \
  (reinterpret_cast<type*>(::gabbro::impl::cuda::shared_memory() + ::gabbro::impl::cuda::portable_scratch_bytes))

#define FOR_EACH_IN_PART(i, n, part, parts) \
  for (i64 i = (part) * GROUP_SIZE + THREAD_ID; i < (n); i += (parts) * GROUP_SIZE)
#define FOR_EACH(i, n) FOR_EACH_IN_PART (i, n, GROUP_ID, GROUP_COUNT)

#define EMPTY_SUM ZERO
#define ADD_TO(sum, term) ((sum) += (term))
#define THREAD_TOTAL(sum) (sum)

#define VALUE_RECEIVE(type, name) KERNEL_COMMA const type name
#define POINTER_RECEIVE(type, name) KERNEL_COMMA type* const name
#define POINTER_PASS(type, name) name
#define KERNEL_WITHOUT_FIRST_(first, ...) __VA_ARGS__
#define KERNEL_WITHOUT_FIRST(...) KERNEL_WITHOUT_FIRST_(__VA_ARGS__)

#define KERNEL(name, list)                                                                           \
  static __device__ __forceinline__ void name##_body(Group group KERNEL_WALK(KERNEL_DECLARE, list)); \
  GABBRO_ENTRY_POINT(KERNEL_JOIN(KERNEL_PREFIX, name), GROUP_SIZE, 4,                                \
                     (KERNEL_WITHOUT_FIRST(none KERNEL_WALK(KERNEL_RECEIVE, list)))) {               \
    name##_body(Group {} KERNEL_WALK(KERNEL_PASS, list));                                            \
  }                                                                                                  \
  static __device__ __forceinline__ void name##_body([[maybe_unused]] Group group KERNEL_WALK(KERNEL_DECLARE, list))
// NOLINTEND(bugprone-macro-parentheses)

namespace gabbro::impl {

struct Group {};

template <class T>
__device__ __forceinline__ void group_sums(Group /*group*/, T* values, int count) {
  constexpr int warps = cuda::portable_group_size / cuda::warp_size;
  T* const scratch = reinterpret_cast<T*>(cuda::shared_memory());
  GABBRO_UNROLL
  for (int k = 0; k < count; ++k) {
    const T of_warp = cuda::warp_sum(values[k]);
    if (cuda::lane_id() == 0) scratch[k * warps + cuda::warp_id()] = of_warp;
  }
  __syncthreads();
  GABBRO_UNROLL
  for (int k = 0; k < count; ++k) {
    const int first = k * warps;
    values[k] = scratch[first];
    GABBRO_UNROLL
    for (int warp = 1; warp < warps; ++warp) values[k] += scratch[first + warp];
  }
  __syncthreads();
}

__device__ __forceinline__ void raise_flag(i32* flag) { *flag = 1; }

__device__ __forceinline__ i32 count_bits(u32 bits) { return __popc(bits); }

__device__ __forceinline__ i32 atomic_add_i32(i32* to, i32 value) { return atomicAdd(to, value); }

}  // namespace gabbro::impl
