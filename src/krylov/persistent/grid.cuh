// Barriers and sums over all groups of a persistent kernel, which are all running at once.
#pragma once

#include "krylov/persistent/arguments.hpp"
#include "runtime/cuda/intrinsics.cuh"

namespace gabbro::impl::cuda {

__device__ __forceinline__ bool first_in_grid() { return blockIdx.x == 0 && threadIdx.x == 0; }

// Every thread makes each call. What any thread wrote before a call, every thread can read after it.
class WholeGrid {
 public:
  __device__ __forceinline__ explicit WholeGrid(u32* barrier) : barrier_(barrier), arrivals_(barrier[1]) {}

  __device__ __forceinline__ void wait_for_all() {
    __syncthreads();
    arrivals_ += gridDim.x;
    if (gridDim.x == 1) return;
    if (threadIdx.x == 0) meet();
    __syncthreads();
  }

  // Every thread gets the same bits. `partials` has two halves, so that a group may be one call ahead of another.
  template <class S, int Count>
  __device__ __forceinline__ void sum(S (&values)[Count], void* partials) {
    S* const of_warps = reinterpret_cast<S*>(shared_memory());
    S* const totals = reinterpret_cast<S*>(shared_memory() + persistent_scratch_bytes) - Count;
    GABBRO_UNROLL
    for (int k = 0; k < Count; ++k) values[k] = warp_sum(values[k]);
    GABBRO_UNROLL
    for (int k = 0; k < Count; ++k) {
      if (lane_id() == 0) of_warps[k * warp_size + warp_id()] = values[k];
    }
    __syncthreads();
    arrivals_ += gridDim.x;
    half_ ^= 1;
    if (warp_id() == 0) {
      const int warps = static_cast<int>(blockDim.x) / warp_size;
      GABBRO_UNROLL
      for (int k = 0; k < Count; ++k)
        values[k] = warp_sum(lane_id() < warps ? of_warps[k * warp_size + lane_id()] : S{});
      if (gridDim.x > 1) sum_across_groups(values, static_cast<S*>(partials) + half_ * 3 * most_persistent_groups);
      GABBRO_UNROLL
      for (int k = 0; k < Count; ++k) {
        if (lane_id() == 0) totals[k] = values[k];
      }
    }
    __syncthreads();
    GABBRO_UNROLL
    for (int k = 0; k < Count; ++k) values[k] = totals[k];
  }

  // Ends the launch, which must have made one of the other calls: only so have all groups read the old count.
  __device__ __forceinline__ void leave() const {
    if (first_in_grid() && gridDim.x > 1) barrier_[1] = arrivals_;
  }

 private:
  __device__ __forceinline__ void meet() const {
    increment_releasing(barrier_);
    while (static_cast<i32>(poll_acquiring(barrier_) - arrivals_) < 0) {
    }
  }

  // By one warp.
  template <class S, int Count>
  __device__ __forceinline__ void sum_across_groups(S (&values)[Count], S* partials) const {
    static_assert(Count <= 3);
    if (lane_id() == 0) {
      GABBRO_UNROLL
      for (int k = 0; k < Count; ++k) partials[k * most_persistent_groups + blockIdx.x] = values[k];
      meet();
    }
    __syncwarp();
    GABBRO_UNROLL
    for (int k = 0; k < Count; ++k) {
      values[k] = S{};
      GABBRO_UNROLL
      for (int first = 0; first < most_persistent_groups; first += warp_size) {
        const int group = first + lane_id();
        values[k] += group < static_cast<int>(gridDim.x) ? partials[k * most_persistent_groups + group] : S{};
      }
    }
    GABBRO_UNROLL
    for (int k = 0; k < Count; ++k) values[k] = warp_sum(values[k]);
  }

  u32* barrier_;
  u32 arrivals_;
  int half_ = 0;
};

}  // namespace gabbro::impl::cuda
