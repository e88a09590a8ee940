// CUDA's own names, for a kernel that is compiled as host C++. __shared__ is left out on purpose: a static array
// cannot belong to each of several living groups.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "emulator/kernel_interface.hpp"

namespace gabbro::emulator {

inline int lane() { return static_cast<int>(position.thread.x % 32); }

// A source outside the caller's run of `width` lanes means the caller itself.
template <class T>
T shuffle(unsigned mask, T value, int source, int width) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "CUDA shuffles only plain numbers");
  const int first = lane() & -width;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = collect(Collective::shuffle, mask, bits, source >= first && source < first + width ? source : lane());
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// No other thread runs between the read and the write.
template <class T>
T update(T* place, T value) {
  static_assert(std::is_integral_v<T>, "floating-point atomics would make results vary from run to run");
  return std::exchange(*place, value);
}

}  // namespace gabbro::emulator

#define __device__
#define __host__
#define __forceinline__ inline
#define __grid_constant__
#define __align__(bytes) alignas(bytes)

inline constexpr const gabbro::emulator::Dim& threadIdx = gabbro::emulator::position.thread;
inline constexpr const gabbro::emulator::Dim& blockIdx = gabbro::emulator::position.group;
inline constexpr const gabbro::emulator::Dim& blockDim = gabbro::emulator::position.group_size;
inline constexpr const gabbro::emulator::Dim& gridDim = gabbro::emulator::position.group_count;

#define GABBRO_EMULATED_VECTORS(name, T)                     \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };         \
  struct alignas(16) name##4 { T x, y, z, w; };              \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; } \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
GABBRO_EMULATED_VECTORS(int, int)
GABBRO_EMULATED_VECTORS(uint, unsigned)
GABBRO_EMULATED_VECTORS(float, float)
GABBRO_EMULATED_VECTORS(double, double)
#undef GABBRO_EMULATED_VECTORS

using std::max;
using std::min;

inline int __syncthreads_count(int vote, gabbro::emulator::Place place = gabbro::emulator::Place::of_caller()) {
  return gabbro::emulator::barrier(vote != 0, place);
}
inline void __syncthreads(gabbro::emulator::Place place = gabbro::emulator::Place::of_caller()) {
  __syncthreads_count(0, place);
}
inline int __syncthreads_or(int vote, gabbro::emulator::Place place = gabbro::emulator::Place::of_caller()) {
  return __syncthreads_count(vote, place) != 0 ? 1 : 0;
}
inline int __syncthreads_and(int vote, gabbro::emulator::Place place = gabbro::emulator::Place::of_caller()) {
  return __syncthreads_count(vote == 0 ? 1 : 0, place) == 0 ? 1 : 0;
}
inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __nanosleep(unsigned /*nanoseconds*/) { gabbro::emulator::yield(); }

inline void __syncwarp(unsigned mask = ~0U) {
  gabbro::emulator::collect(gabbro::emulator::Collective::sync, mask, 0, 0);
}
inline unsigned __ballot_sync(unsigned mask, int vote) {
  return static_cast<unsigned>(
      gabbro::emulator::collect(gabbro::emulator::Collective::ballot, mask, vote != 0 ? 1 : 0, 0));
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0 ? 1 : 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote == 0 ? 1 : 0) == 0 ? 1 : 0; }

template <class T>
T __shfl_sync(unsigned mask, T value, int source, int width = 32) {
  return gabbro::emulator::shuffle(mask, value, (gabbro::emulator::lane() & -width) + (source & (width - 1)), width);
}
template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  return gabbro::emulator::shuffle(mask, value, gabbro::emulator::lane() - static_cast<int>(delta), width);
}
template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  return gabbro::emulator::shuffle(mask, value, gabbro::emulator::lane() + static_cast<int>(delta), width);
}
// This one may read an earlier run of lanes, but not a later one.
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int bits, int width = 32) {
  const int lane = gabbro::emulator::lane();
  const int source = lane ^ bits;
  return gabbro::emulator::shuffle(mask, value, source < (lane & -width) + width ? source : lane, 32);
}

inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __popcll(unsigned long long bits) { return std::popcount(bits); }
inline int __clz(unsigned bits) { return std::countl_zero(bits); }
inline int __ffs(unsigned bits) { return bits == 0 ? 0 : std::countr_zero(bits) + 1; }

inline int __float_as_int(float value) { return std::bit_cast<int>(value); }
inline unsigned __float_as_uint(float value) { return std::bit_cast<unsigned>(value); }
inline float __int_as_float(int bits) { return std::bit_cast<float>(bits); }
inline float __uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }
inline long long __double_as_longlong(double value) { return std::bit_cast<long long>(value); }
inline double __longlong_as_double(long long bits) { return std::bit_cast<double>(bits); }

#define GABBRO_EMULATED_LOAD(name) \
  template <class T>               \
  T name(const T* from) {          \
    return *from;                  \
  }
GABBRO_EMULATED_LOAD(__ldg)
GABBRO_EMULATED_LOAD(__ldcg)
GABBRO_EMULATED_LOAD(__ldcs)
#undef GABBRO_EMULATED_LOAD

template <class T>
void __stcs(T* to, std::type_identity_t<T> value) {
  *to = value;
}
template <class T>
void __stcg(T* to, std::type_identity_t<T> value) {
  *to = value;
}

#define GABBRO_EMULATED_ATOMIC(name, result)             \
  template <class T>                                     \
  T name(T* place, std::type_identity_t<T> value) {      \
    return gabbro::emulator::update<T>(place, (result)); \
  }
GABBRO_EMULATED_ATOMIC(atomicAdd, *place + value)
GABBRO_EMULATED_ATOMIC(atomicSub, *place - value)
GABBRO_EMULATED_ATOMIC(atomicMin, std::min(*place, value))
GABBRO_EMULATED_ATOMIC(atomicMax, std::max(*place, value))
GABBRO_EMULATED_ATOMIC(atomicAnd, *place& value)
GABBRO_EMULATED_ATOMIC(atomicOr, *place | value)
GABBRO_EMULATED_ATOMIC(atomicInc, *place >= value ? 0 : *place + 1)
GABBRO_EMULATED_ATOMIC(atomicExch, value)
#undef GABBRO_EMULATED_ATOMIC

template <class T>
T atomicCAS(T* place, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return gabbro::emulator::update<T>(place, *place == expected ? value : *place);
}
