// The product of sliced storage, tuned for CUDA. sliced.cl holds its twin.
#include "runtime/kernel/cuda_prelude.cuh"
#include "sparse/sliced_layout.h"
#include "sparse/tuned_product.hpp"

namespace gabbro::impl::cuda {
namespace {

constexpr int slots_in_flight = 4;

// What a thread reads of a slot's pattern, for its Rows neighbouring rows.
template <int Encoding, int Rows>
struct SlotPattern {
  using Word = std::conditional_t<Encoding == BY_DELTAS, i16, i32>;
  static constexpr int word_count = Encoding == BY_DIAGONALS ? 2 : Rows;
  using Words = Pack<Word, word_count>;
  Words words;

  __device__ __forceinline__ void load(const i32* pattern, i64 slot, int lane) {
    if constexpr (Encoding == BY_DIAGONALS) {
      words = reinterpret_cast<const Words*>(pattern)[slot];
    } else {
      words =
          load_once(reinterpret_cast<const Words*>(reinterpret_cast<const Word*>(pattern) + slot * SLICE_ROWS + lane));
    }
  }

  __device__ __forceinline__ void clear() {
    constexpr Word no_entry = Encoding == BY_DELTAS ? NO_DELTA : NO_COLUMN;
    constexpr Word none = Encoding == BY_DIAGONALS ? 0 : no_entry;
    GABBRO_UNROLL
    for (int k = 0; k < word_count; ++k) words.at[k] = none;
  }

  template <class T>
  __device__ __forceinline__ T gather(const T* x, i64 first_row, int lane, int r) const {
    if constexpr (Encoding == BY_DIAGONALS) {
      return ((static_cast<u32>(words.at[1]) >> (lane + r)) & 1U) != 0 ? x[first_row + r + words.at[0]] : T{};
    } else if constexpr (Encoding == BY_DELTAS) {
      return words.at[r] != NO_DELTA ? x[first_row + r + words.at[r]] : T{};
    } else {
      return words.at[r] != NO_COLUMN ? x[words.at[r]] : T{};
    }
  }
};

template <int Encoding, class T, int Rows = sliced_rows_per_thread<T>>
__device__ __forceinline__ Pack<T, Rows> row_sums(const SlicedArguments<T>& a, i64 first_row) {
  const int lane = static_cast<int>(first_row) & (SLICE_ROWS - 1);
  const i32* const starts = a.slot_starts + (static_cast<u32>(first_row) / SLICE_ROWS);
  i64 slot = starts[0];
  Pack<T, Rows> sums{};
  for (i32 left = starts[1] - starts[0]; left > 0; left -= slots_in_flight, slot += slots_in_flight) {
    Pack<T, Rows> values[slots_in_flight];
    SlotPattern<Encoding, Rows> patterns[slots_in_flight];
    GABBRO_UNROLL
    for (int k = 0; k < slots_in_flight; ++k) {
      values[k] = {};
      patterns[k].clear();
      if (k < left) {
        patterns[k].load(a.pattern, slot + k, lane);
        values[k] = load_once(reinterpret_cast<const Pack<T, Rows>*>(a.values + (slot + k) * SLICE_ROWS + lane));
      }
    }
    GABBRO_UNROLL
    for (int k = 0; k < slots_in_flight; ++k) {
      GABBRO_UNROLL
      for (int r = 0; r < Rows; ++r) {
        const T x = patterns[k].gather(a.product.x, first_row, lane, r);
        sums.at[r] = ProductSteps<T>::add_term(sums.at[r], values[k].at[r], x, a.product.conjugated);
      }
    }
  }
  return sums;
}

template <class T>
__device__ __forceinline__ void leave_dots(const RawProduct<T>& product, T cross, T squares) {
  T* const of_warps = reinterpret_cast<T*>(shared_memory());
  cross = warp_sum(cross);
  squares = warp_sum(squares);
  if (lane_id() == 0) {
    of_warps[warp_id()] = cross;
    of_warps[warp_size + warp_id()] = squares;
  }
  __syncthreads();
  if (warp_id() >= 2) return;
  const bool filled = lane_id() < static_cast<int>(blockDim.x) / warp_size;
  const T total = warp_sum(filled ? of_warps[threadIdx.x] : T{});
  if (lane_id() == 0) (warp_id() == 0 ? product.w_dot_y : product.y_dot_y)[blockIdx.x] = total;
}

// A thread owns as many neighbouring rows as fill 16 bytes, and keeps slots_in_flight slots' loads in flight. Bound by
// reading the values.
template <int Encoding, class T>
__device__ __forceinline__ void multiply_sliced(const SlicedArguments<T>& a) {
  constexpr int rows = sliced_rows_per_thread<T>;
  const RawProduct<T>& product = a.product;
  if (product.stop != nullptr && *product.stop != 0) return;
  const bool packs_fit = reinterpret_cast<std::uintptr_t>(product.y) % sizeof(Pack<T, rows>) == 0;
  const u32 tile_rows = blockDim.x * rows;
  T cross{};
  RealOf<T> squares = 0;
  const auto end = static_cast<u32>(a.rows);
  for (u32 row = blockIdx.x * tile_rows + threadIdx.x * rows; row < end; row += gridDim.x * tile_rows) {
    Pack<T, rows> results = row_sums<Encoding>(a, row);
    const T alpha = ProductSteps<T>::coefficient(product.alpha, product.alpha_on_device);
    const T beta = ProductSteps<T>::coefficient(product.beta, product.beta_on_device);
    const bool whole = packs_fit && row + rows <= end;
    GABBRO_UNROLL
    for (int r = 0; r < rows; ++r) {
      if (row + r >= end) break;
      results.at[r] = ProductSteps<T>::row_result(alpha, results.at[r], beta, product.y + row + r);
      if (product.w != nullptr) {
        cross += conj_mul(product.w[row + r], results.at[r]);
        squares += abs_squared(results.at[r]);
      }
      if (!whole) product.y[row + r] = results.at[r];
    }
    if (whole) *reinterpret_cast<Pack<T, rows>*>(product.y + row) = results;
  }
  if (product.w != nullptr) leave_dots(product, cross, make<T>(squares));
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_sliced, by_columns, SlicedArguments, 1024, 1, multiply_sliced<BY_COLUMNS>(arguments))
GABBRO_TUNED_KERNEL(tuned_sliced, by_deltas, SlicedArguments, 1024, 1, multiply_sliced<BY_DELTAS>(arguments))
GABBRO_TUNED_KERNEL(tuned_sliced, by_diagonals, SlicedArguments, 1024, 1, multiply_sliced<BY_DIAGONALS>(arguments))

}  // namespace gabbro::impl::cuda
