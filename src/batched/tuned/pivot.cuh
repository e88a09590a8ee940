// Partial pivoting among the lanes of a team.
#pragma once

#include "blas/tuned/arithmetic.cuh"

namespace gabbro::impl::cuda {

// A row's claim to be the pivot. The largest magnitude wins, and among equals the first position, as in LAPACK.
struct Claim {
  u32 high;  // 0 for none.
  u32 low;
  i32 position;
};

template <class T>
__device__ __forceinline__ Claim claim_of(T value, int position, bool eligible) {
  const RealOf<T> size = has_imaginary<T> ? abs_sum(value) : real_part(value);
  return {eligible ? high_bits(size) | 0x80000000U : 0, low_bits(size), position};
}

__device__ __forceinline__ bool beats(const Claim& a, const Claim& b) {
  if (a.high != b.high) return a.high > b.high;
  return a.low != b.low ? a.low > b.low : a.position < b.position;
}

// The lanes whose claims win, one in each team. Each team has a claim. The leading bits nearly always settle it.
template <int Team>
__device__ __forceinline__ u32 winners(const Claim& claim) {
  u32 leaders = __ballot_sync(all_lanes, claim.high == team_max<Team>(claim.high));
  if (Team == warp_size ? (leaders & (leaders - 1)) != 0 : __popc(leaders) > warp_size / Team) {
    u32 key = claim.low;
    GABBRO_ROLLED
    for (int round = 0; round < 2; ++round) {
      const bool leads = (leaders & 1U << lane_id()) != 0;
      leaders &= __ballot_sync(all_lanes, key == team_max<Team>(leads ? key : 0));
      key = ~static_cast<u32>(claim.position);
    }
  }
  return leaders;
}

template <int Team>
__device__ __forceinline__ bool wins(const Claim& claim) {
  return (winners<Team>(claim) & 1U << lane_id()) != 0;
}

// Where a row goes when rows k and pivot change places.
__device__ __forceinline__ int interchanged(int position, int k, int pivot) {
  const int unless_pivot = position == k ? pivot : position;
  return position == pivot ? k : unless_pivot;
}

// Makes a pivot that cannot be inverted into one that can, and returns what its column is to be multiplied by.
// A zero becomes 1, which leaves the column as it is.
template <class T>
__device__ __forceinline__ RealOf<T> moderate(T& pivot) {
  const RealOf<T> scale = is_zero(pivot) ? 1 : Scale<RealOf<T>>(leading_bits(pivot)).down;
  pivot = is_zero(pivot) ? make<T>(1) : pivot * scale;
  return scale;
}

}  // namespace gabbro::impl::cuda
