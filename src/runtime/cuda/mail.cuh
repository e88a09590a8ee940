// Passes a value from one running group to others. It bears a stamp that tells it from what was there before, so it
// needs no flag and no fence, and takes about half the time of a barrier. It orders no other memory.
#pragma once

#include "runtime/cuda/intrinsics.cuh"
#include "runtime/cuda/letter.hpp"

namespace gabbro::impl::cuda {

template <class T>
__device__ __forceinline__ void store_letter(Letter<T>* to, const Letter<T>& letter) {
#ifdef GABBRO_EMULATED
  *to = letter;
#else
  if constexpr (sizeof(T) == 4) {
    asm volatile("st.volatile.global.u64 [%0], %1;" ::"l"(to), "l"(letter.words[0]));
  } else {
    GABBRO_UNROLL
    for (int k = 0; k < static_cast<int>(sizeof(T) / 4); k += 2) {
      asm volatile("st.volatile.global.v2.u64 [%0], {%1, %2};" ::"l"(to->words + k), "l"(letter.words[k]),
                   "l"(letter.words[k + 1]));
    }
  }
#endif
}

template <class T>
__device__ __forceinline__ Letter<T> load_letter(const Letter<T>* from) {
#ifdef GABBRO_EMULATED
  emulator::yield();
  return *from;
#else
  Letter<T> letter;
  if constexpr (sizeof(T) == 4) {
    asm volatile("ld.volatile.global.u64 %0, [%1];" : "=l"(letter.words[0]) : "l"(from));
  } else {
    GABBRO_UNROLL
    for (int k = 0; k < static_cast<int>(sizeof(T) / 4); k += 2) {
      asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
                   : "=l"(letter.words[k]), "=l"(letter.words[k + 1])
                   : "l"(from->words + k));
    }
  }
  return letter;
#endif
}

template <class T>
__device__ __forceinline__ Letter<T> seal(u32 stamp, T value) {
  u32 contents[sizeof(T) / 4];
  memcpy(contents, &value, sizeof value);
  Letter<T> letter;
  GABBRO_UNROLL
  for (int k = 0; k < static_cast<int>(sizeof(T) / 4); ++k) letter.words[k] = u64{stamp} << 32 | contents[k];
  return letter;
}

template <class T>
__device__ __forceinline__ void send(Letter<T>* to, u32 stamp, T value) {
  store_letter(to, seal(stamp, value));
}

// Whether the whole letter has this stamp. Only then is `value` its contents.
template <class T>
__device__ __forceinline__ bool open(const Letter<T>& letter, u32 stamp, T& value) {
  u32 contents[sizeof(T) / 4];
  u32 difference = 0;
  GABBRO_UNROLL
  for (int k = 0; k < static_cast<int>(sizeof(T) / 4); ++k) {
    contents[k] = static_cast<u32>(letter.words[k]);
    difference |= static_cast<u32>(letter.words[k] >> 32) ^ stamp;
  }
  memcpy(&value, contents, sizeof value);
  return difference == 0;
}

// A receiver that is in no hurry pauses between its looks, which leaves the way free for one that is.
template <class T>
__device__ __forceinline__ T receive(const Letter<T>* from, u32 stamp, [[maybe_unused]] u32 pause_nanoseconds = 0) {
  T value;
  while (!open(load_letter(from), stamp, value)) {
#if !defined(GABBRO_EMULATED) && __CUDA_ARCH__ >= 700
    if (pause_nanoseconds > 0) __nanosleep(pause_nanoseconds);
#endif
  }
  return value;
}

}  // namespace gabbro::impl::cuda
