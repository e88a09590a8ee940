// All inline PTX, each piece with its twin for the emulator, and everything that depends on the architecture.
// Under GABBRO_EMULATED the emulator's header supplies CUDA's own names and the namespace gabbro::emulator.
#pragma once

#include "runtime/cuda/geometry.hpp"
#include "runtime/kernel/number.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#ifdef GABBRO_EMULATED
#define GABBRO_UNROLL
#define GABBRO_ROLLED
#define GABBRO_OUT_OF_LINE
#define GABBRO_ENTRY_POINT(name, threads, groups_per_unit, parameters) GABBRO_EMULATED_ENTRY(name, threads, parameters)
#else
#define GABBRO_UNROLL _Pragma("unroll")
#define GABBRO_ROLLED _Pragma("unroll 1")
#define GABBRO_OUT_OF_LINE __noinline__
// Declares a kernel with at most `threads` threads, with few enough registers that this many groups share a unit.
#define GABBRO_ENTRY_POINT(name, threads, groups_per_unit, parameters) \
  extern "C" __global__ void __launch_bounds__(threads, groups_per_unit) name parameters
#endif

// The entry point of a tuned kernel in all four scalar types. `call` may use T and `arguments`, and the bounds T.
#define GABBRO_TUNED_VARIANT(entry, Scalar, Arguments, threads, groups_per_unit, ...)                    \
  namespace entry##_scope {                                                                              \
    using T = Scalar;                                                                                    \
    GABBRO_ENTRY_POINT(entry, threads, groups_per_unit, (const Arguments<T> arguments)) { __VA_ARGS__; } \
  }
#define GABBRO_TUNED_KERNEL(family, name, ...)                           \
  GABBRO_TUNED_VARIANT(family##_s32_##name, float, __VA_ARGS__)          \
  GABBRO_TUNED_VARIANT(family##_d32_##name, double, __VA_ARGS__)         \
  GABBRO_TUNED_VARIANT(family##_c32_##name, Complex<float>, __VA_ARGS__) \
  GABBRO_TUNED_VARIANT(family##_z32_##name, Complex<double>, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

namespace gabbro::impl::cuda {

inline constexpr unsigned all_lanes = 0xffffffffU;

__device__ __forceinline__ int lane_id() { return static_cast<int>(threadIdx.x % warp_size); }
__device__ __forceinline__ int warp_id() { return static_cast<int>(threadIdx.x / warp_size); }

// The same, by the whole warp. The compiler then knows that a branch on it splits no warp.
__device__ __forceinline__ int uniform_warp_id() { return __shfl_sync(all_lanes, warp_id(), 0); }

// The group's dynamic shared memory. There is no static kind: the emulator keeps several groups alive at once.
__device__ __forceinline__ char* shared_memory() {
#ifdef GABBRO_EMULATED
  return emulator::shared_memory();
#else
  extern __shared__ __align__(16) char dynamic_shared[];
  return dynamic_shared;
#endif
}

// The value of the lane whose number differs from this one's by the bits of `mask`.
template <class T>
__device__ __forceinline__ T shuffle_xor(T value, int mask) {
  if constexpr (has_imaginary<T>) {
    return {shuffle_xor(value.x, mask), shuffle_xor(value.y, mask)};
  } else {
    return __shfl_xor_sync(all_lanes, value, mask);
  }
}

// The value of this lane of the caller's run of `width` lanes.
template <class T>
__device__ __forceinline__ T shuffle(T value, int lane, int width = warp_size) {
  if constexpr (has_imaginary<T>) {
    return {shuffle(value.x, lane, width), shuffle(value.y, lane, width)};
  } else {
    return __shfl_sync(all_lanes, value, lane, width);
  }
}

// The largest value in the caller's run of `Team` lanes, a power of two.
template <int Team>
__device__ __forceinline__ u32 team_max(u32 value) {
#if !defined(GABBRO_EMULATED) && __CUDA_ARCH__ >= 800
  if (Team == warp_size) value = __reduce_max_sync(all_lanes, value);
  constexpr int widest = Team == warp_size ? 0 : Team / 2;
#else
  constexpr int widest = Team / 2;
#endif
  GABBRO_UNROLL
  for (int mask = widest; mask > 0; mask /= 2) value = larger(value, shuffle_xor(value, mask));
  return value;
}

// Every lane gets the same bits: the sum over its run of `width` lanes, a power of two.
template <class T>
__device__ __forceinline__ T warp_sum(T value, int width = warp_size) {
  GABBRO_UNROLL
  for (int mask = warp_size / 2; mask > 0; mask /= 2) {
    if (mask < width) value += shuffle_xor(value, mask);
  }
  return value;
}

// 1 / x to within a unit in the last place, where both are normal. It lacks division's branch for the other cases.
template <class R>
__device__ __forceinline__ R reciprocal_of_normal(R x) {
#ifdef GABBRO_EMULATED
  return 1 / x;
#else
  R estimate;
  if constexpr (is_double<R>) {
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
    const R error = fma(-x, estimate, R{1});
    return fma(estimate, fma(error, error, error), estimate);
  } else {
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(x));
    return fma(estimate, fma(-x, estimate, R{1}), estimate);
  }
#endif
}

template <class R>
__device__ __forceinline__ R reciprocal_root(R x) {
#ifdef GABBRO_EMULATED
  return 1 / sqrt(x);
#else
  if constexpr (is_double<R>) {
    return rsqrt(x);
  } else {
    const R estimate = rsqrtf(x);
    return fma(estimate / 2, fma(-x * estimate, estimate, R{1}), estimate);
  }
#endif
}

// pointer + count * stride, computed where it stands. The compiler would rather keep each product of a constant and a
// stride in registers of its own, for the length of a kernel. count * sizeof(T) fits in 31 bits.
template <class T>
__device__ __forceinline__ T* advanced(T* pointer, int count, int stride) {
#ifdef GABBRO_EMULATED
  // NOLINTNEXTLINE(performance-no-int-to-ptr): an idle lane's address may be anything
  return reinterpret_cast<T*>(reinterpret_cast<u64>(pointer) + static_cast<u64>(i64{count} * stride) * sizeof(T));
#else
  asm volatile("mad.wide.s32 %0, %1, %2, %0;" : "+l"(pointer) : "r"(stride), "r"(count * static_cast<int>(sizeof(T))));
  return pointer;
#endif
}

// The same value, of which the compiler knows nothing.
template <class T>
__device__ __forceinline__ T opaque(T value) {
#ifndef GABBRO_EMULATED
  if constexpr (sizeof(T) == 8) {
    asm volatile("" : "+l"(value));
  } else {
    asm volatile("" : "+r"(value));
  }
#endif
  return value;
}

// Lets a pointer of unknown origin be used with the faster instructions for global memory.
template <class T>
__device__ __forceinline__ T* in_global_memory(T* pointer) {
#ifndef GABBRO_EMULATED
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

// Neighbouring elements that one instruction loads or stores.
template <class T, int Count>
struct alignas(sizeof(T) * Count) Pack {
  T at[Count];
};

// Loads data that is read once and that no kernel is writing. It passes L1 by and is first to leave L2, so that both
// stay with the vector that is being gathered from.
template <class T>
__device__ __forceinline__ T load_once(const T* from) {
#if !defined(GABBRO_EMULATED) && __CUDA_ARCH__ >= 800
  u64 policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
#define GABBRO_LOAD_ONCE "ld.global.nc.L1::no_allocate.L2::cache_hint"
  T value;
  if constexpr (sizeof(T) == 16) {
    u64 bits[2];
    asm volatile(GABBRO_LOAD_ONCE ".v2.b64 {%0, %1}, [%2], %3;"
                 : "=l"(bits[0]), "=l"(bits[1])
                 : "l"(from), "l"(policy));
    memcpy(&value, bits, sizeof value);
  } else if constexpr (sizeof(T) == 8) {
    u64 bits;
    asm volatile(GABBRO_LOAD_ONCE ".b64 %0, [%1], %2;" : "=l"(bits) : "l"(from), "l"(policy));
    memcpy(&value, &bits, sizeof value);
  } else if constexpr (sizeof(T) == 4) {
    u32 bits;
    asm volatile(GABBRO_LOAD_ONCE ".b32 %0, [%1], %2;" : "=r"(bits) : "l"(from), "l"(policy));
    memcpy(&value, &bits, sizeof value);
  } else {
    static_assert(sizeof(T) == 2);
    u16 bits;
    asm volatile(GABBRO_LOAD_ONCE ".b16 %0, [%1], %2;" : "=h"(bits) : "l"(from), "l"(policy));
    memcpy(&value, &bits, sizeof value);
  }
  return value;
#undef GABBRO_LOAD_ONCE
#else
  return *from;
#endif
}

// Adds 1, after all that this thread has written or has seen written.
__device__ __forceinline__ void increment_releasing(u32* counter) {
#ifdef GABBRO_EMULATED
  ++*counter;
#elif __CUDA_ARCH__ >= 700
  asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
#else
  __threadfence();
  atomicAdd(counter, 1);
#endif
}

// For a loop that waits on another group: what that group released is visible afterwards.
__device__ __forceinline__ u32 poll_acquiring(const u32* counter) {
#ifdef GABBRO_EMULATED
  emulator::yield();
  return *counter;
#elif __CUDA_ARCH__ >= 700
  u32 value;
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
  return value;
#else
  const u32 value = *static_cast<const volatile u32*>(counter);
  __threadfence();
  return value;
#endif
}

}  // namespace gabbro::impl::cuda
