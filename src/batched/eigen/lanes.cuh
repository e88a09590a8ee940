// What the lanes that share an eigenproblem do together.
#pragma once

#include "batched/eigen/arguments.hpp"
#include "runtime/cuda/intrinsics.cuh"

namespace gabbro::impl::cuda {

// Some lanes of a warp, or if Wide a whole group. The teams of a warp make each call together.
template <class T, bool Wide>
class Lanes {
 public:
  __device__ __forceinline__ Lanes(int width, char* sums) : width_(width), sums_(sums) {}

  static __device__ __forceinline__ void sync() {
    if constexpr (Wide) {
      __syncthreads();
    } else {
      __syncwarp();
    }
  }

  // The most that any team which must keep step has.
  [[nodiscard]] static __device__ __forceinline__ int common(int own) {
    return Wide ? own : static_cast<int>(team_max<warp_size>(own));
  }

  // Both of these sync as well.
  template <class Value>
  __device__ __forceinline__ Value sum(Value own) {
    return of_warps(warp_sum(own, Wide ? warp_size : width_), [](Value a, Value b) { return a + b; });
  }

  __device__ __forceinline__ u32 largest(u32 own) {
    if (Wide || width_ == warp_size) {
      own = team_max<warp_size>(own);
    } else {
      for (int mask = width_ / 2; mask > 0; mask /= 2) own = larger(own, shuffle_xor(own, mask));
    }
    return of_warps(own, [](u32 a, u32 b) { return larger(a, b); });
  }

 private:
  // Calls take turns with two sets of places, so one barrier is enough.
  template <class Value, class Combine>
  __device__ __forceinline__ Value of_warps(Value own, const Combine& combine) {
    if constexpr (Wide) {
      turn_ = EighRoom<T>::most_warps * EighRoom<T>::size - turn_;
      auto* const parts = reinterpret_cast<Value*>(sums_ + turn_);
      if (lane_id() == 0) parts[warp_id()] = own;
      sync();
      own = parts[0];
      GABBRO_ROLLED
      for (int warp = 1; warp < width_ / warp_size; ++warp) own = combine(own, parts[warp]);
    } else {
      sync();
    }
    return own;
  }

  int width_;
  char* sums_;
  int turn_ = 0;
};

}  // namespace gabbro::impl::cuda
