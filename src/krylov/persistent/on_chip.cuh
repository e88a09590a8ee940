// A group's rows of the matrix, in shared memory (see OnChipLayout).
#pragma once

#include "krylov/persistent/arguments.hpp"
#include "runtime/cuda/intrinsics.cuh"

namespace gabbro::impl::cuda {

// One thread's share of a row. Rows past the matrix's end are empty.
struct RowShare {
  i32 row;
  i32 first;  // Its first entry in shared memory; the next is a warp further.
  i32 levels;
  bool exists;
  bool leads;  // It exists, and this is the lane that speaks for it.
};

template <class T>
class OnChipMatrix {
 public:
  __device__ __forceinline__ explicit OnChipMatrix(const PersistentArguments<T>& arguments) : a_(arguments) {}

  [[nodiscard]] __device__ __forceinline__ static T* method_scalars() {
    return reinterpret_cast<T*>(shared_memory() + persistent_scratch_bytes);
  }

  [[nodiscard]] __device__ __forceinline__ RowShare share(int pass) const {
    const int warps = static_cast<int>(blockDim.x) / warp_size;
    const int first_strip = static_cast<int>(blockIdx.x) * a_.layout.passes * warps;
    const int strip = first_strip + pass * warps + warp_id();
    const i32* const starts = a_.layout.strip_starts;
    const i32 row = (strip * warp_size + lane_id()) >> a_.layout.lane_bits;
    return {.row = row,
            .first = (starts[strip] - starts[first_strip]) * warp_size + lane_id(),
            .levels = starts[strip + 1] - starts[strip],
            .exists = row < a_.layout.rows,
            .leads = row < a_.layout.rows && lane_in_row() == 0};
  }

  // Each thread reads back only what it stored itself. Padding is a zero times a column that exists.
  __device__ __forceinline__ void load(const RowShare& share) const {
    const i32 begin = share.exists ? a_.offsets[share.row] + lane_in_row() : 0;
    const i32 end = share.exists ? a_.offsets[share.row + 1] : 0;
    const i32 padding_column = share.exists ? share.row : 0;
    for (int level = 0; level < share.levels; ++level) {
      const i32 entry = begin + (level << a_.layout.lane_bits);
      values()[share.first + level * warp_size] = entry < end ? a_.values[entry] : T{};
      columns()[share.first + level * warp_size] = entry < end ? a_.columns[entry] : padding_column;
    }
  }

  // The row times the vector whose elements are combine(fetch(column)), for all of the row's lanes. Depth fetches are
  // in flight at once.
  template <int Depth, class Fetch, class Combine>
  [[nodiscard]] __device__ __forceinline__ T times(const RowShare& share, Fetch fetch, Combine combine) const {
    T sum{};
    for (int level = 0; level < share.levels; level += Depth) {
      decltype(fetch(0)) fetched[Depth] = {};
      const int at = share.first + level * warp_size;
      GABBRO_UNROLL
      for (int k = 0; k < Depth; ++k) {
        if (level + k < share.levels) fetched[k] = fetch(columns()[at + k * warp_size]);
      }
      GABBRO_UNROLL
      for (int k = 0; k < Depth; ++k) {
        if (level + k < share.levels) sum = mul_add(values()[at + k * warp_size], combine(fetched[k]), sum);
      }
    }
    return a_.layout.lane_bits == 0 ? sum : warp_sum(sum, 1 << a_.layout.lane_bits);
  }

  template <int Depth>
  [[nodiscard]] __device__ __forceinline__ T times(const RowShare& share, const T* x) const {
    return times<Depth>(share, [&](i32 column) { return x[column]; }, [](T value) { return value; });
  }

 private:
  [[nodiscard]] __device__ __forceinline__ int lane_in_row() const {
    return lane_id() & ((1 << a_.layout.lane_bits) - 1);
  }
  [[nodiscard]] __device__ __forceinline__ T* values() const { return method_scalars() + a_.layout.method_scalars; }
  [[nodiscard]] __device__ __forceinline__ i32* columns() const {
    return reinterpret_cast<i32*>(values() + a_.layout.most_levels * warp_size);
  }

  const PersistentArguments<T>& a_;
};

// As many fetches in flight as the registers of a kernel with this many rows a thread allow.
template <class T, int Rows>
inline constexpr int fetch_depth = (Rows == 1 ? 8 : 4) / (sizeof(T) == 16 ? 2 : 1);

}  // namespace gabbro::impl::cuda
