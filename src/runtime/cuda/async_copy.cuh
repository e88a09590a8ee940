// Copies from global to shared memory that pass the registers by. Before compute capability 8.0 they are plain ones.
#pragma once

#include "runtime/cuda/intrinsics.cuh"

namespace gabbro::impl::cuda {

// Unless it is `wanted`, `from` is not read and `to` becomes zero.
template <class T>
__device__ __forceinline__ void start_copy(T* to, const T* from, bool wanted) {
#if !defined(GABBRO_EMULATED) && __CUDA_ARCH__ >= 800
  const auto place = static_cast<u32>(__cvta_generic_to_shared(to));
  const int bytes = wanted ? static_cast<int>(sizeof(T)) : 0;
  if constexpr (sizeof(T) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(place), "l"(from), "r"(bytes));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %3, %2;" ::"r"(place), "l"(from), "r"(bytes), "n"(sizeof(T)));
  }
#else
  *to = wanted ? *from : T{};
#endif
}

// The thread's copies since the last call make a batch.
__device__ __forceinline__ void close_copies() {
#if !defined(GABBRO_EMULATED) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;");
#endif
}

// Waits for all of the thread's batches but the latest few.
template <int Latest>
__device__ __forceinline__ void await_copies() {
#if !defined(GABBRO_EMULATED) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Latest) : "memory");
#endif
}

__device__ __forceinline__ void prefetch_to_l2([[maybe_unused]] const void* address) {
#ifndef GABBRO_EMULATED
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

}  // namespace gabbro::impl::cuda
