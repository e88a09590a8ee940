// The sparse products, tuned for CUDA. sliced.cl and tiled.cl hold their portable twins.
#include "runtime/kernel/cuda_prelude.cuh"
#include "sparse/sliced_layout.h"
#include "sparse/tuned_arguments.hpp"

namespace gabbro::impl::cuda {
namespace {

template <class T>
struct Shared {
  GABBRO_KERNEL_TYPES(T, i32);
#include "core/factor.cl"
#include "sparse/product.cl"
};

constexpr int slots_in_flight = 4;

template <int G, class T> __device__ __forceinline__ T gather_x(const T* x, int c, int knob) {  // SWEEP
#ifdef __CUDACC__  // SWEEP
  if constexpr (G > 0 && std::is_same_v<T, double>) { double v; u64 last, first, normal; asm("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(last)); asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(first)); asm("createpolicy.fractional.L2::evict_normal.b64 %0, 1.0;" : "=l"(normal));  // SWEEP
    if (G == 1) asm volatile("ld.global.nc.L2::cache_hint.f64 %0,[%1],%2;" : "=d"(v) : "l"(x + c), "l"(last));  // SWEEP
    if (G == 2) { if (c < knob) v = x[c]; else asm volatile("ld.global.nc.L1::no_allocate.L2::cache_hint.f64 %0,[%1],%2;" : "=d"(v) : "l"(x + c), "l"(normal)); }  // SWEEP
    if (G == 3) { if (c < knob) asm volatile("ld.global.nc.L2::cache_hint.f64 %0,[%1],%2;" : "=d"(v) : "l"(x + c), "l"(last)); else asm volatile("ld.global.nc.L2::cache_hint.f64 %0,[%1],%2;" : "=d"(v) : "l"(x + c), "l"(first)); }  // SWEEP
    if (G == 4) v = c < knob ? x[c] : 0;  // SWEEP
    if (G == 5) v = c >= knob ? x[c] : 0;  // SWEEP
    return v; }  // SWEEP
#endif  // SWEEP
  return x[c]; }  // SWEEP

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
      words = load_once(reinterpret_cast<const Words*>(reinterpret_cast<const Word*>(pattern) + slot * SLICE_ROWS + lane));
    }
  }

  __device__ __forceinline__ void clear() {
    constexpr Word none = Encoding == BY_DIAGONALS ? 0 : (Encoding == BY_DELTAS ? NO_DELTA : NO_COLUMN);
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
        sums.at[r] = Shared<T>::add_term(sums.at[r], values[k].at[r], x, a.product.conjugated);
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

// A thread owns as many neighbouring rows as fill 16 bytes, and keeps slots_in_flight slots' loads in flight. Bound by reading
// the values.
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
      const T alpha = Shared<T>::coefficient(product.alpha, product.alpha_on_device);
      const T beta = Shared<T>::coefficient(product.beta, product.beta_on_device);
      const bool whole = packs_fit && row + rows <= end;
      GABBRO_UNROLL
      for (int r = 0; r < rows; ++r) {
        if (row + r >= end) break;
        results.at[r] = Shared<T>::row_result(alpha, results.at[r], beta, product.y + row + r);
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

// Each lane's sum of terms [begin, end). A lane adds a short range itself; the whole warp takes the long ones in turn.
template <class T>
__device__ __forceinline__ T sum_ranges(const T* terms, int begin, int end) {
  const bool is_long = end - begin > warp_size;
  T sum{};
  if (!is_long) {
    for (int k = begin; k < end; ++k) sum += terms[k];
  }
  for (u32 waiting = __ballot_sync(all_lanes, is_long); waiting != 0; waiting &= waiting - 1) {
    const int owner = __ffs(static_cast<int>(waiting)) - 1;
    const int owner_end = __shfl_sync(all_lanes, end, owner);
    T part{};
    for (int k = __shfl_sync(all_lanes, begin, owner) + lane_id(); k < owner_end; k += warp_size) part += terms[k];
    part = warp_sum(part);
    if (lane_id() == owner) sum = part;
  }
  return sum;
}

// A group per tile: a thread per entry to multiply, with all of its gathers in flight at once, and then a lane per row
// to add. Bound by gathering x.
template <int Items, int Hint, class T, class I>
__device__ __forceinline__ void multiply_tiled(const TiledArguments<T, I>& a) {
  const RawProduct<T>& product = a.product;
  if (product.stop != nullptr && *product.stop != 0) return;
  T* const terms = reinterpret_cast<T*>(shared_memory());
  const i64 tile = blockIdx.x;
  const int threads = static_cast<int>(blockDim.x);
  const i64 first_row = a.tile_rows[tile];
  const i64 open_row = a.tile_rows[tile + 1];
  const i64 first = tile * a.tile_items - first_row;
  const int count = static_cast<int>(smaller((tile + 1) * a.tile_items - open_row, a.nnz) - first);

  I columns[Items];
  T values[Items];
  GABBRO_UNROLL
  for (int item = 0; item < Items; ++item) {
    const int k = item * threads + THREAD_ID;
    columns[item] = k < count ? load_once(a.columns + first + k) : NO_COLUMN;
    values[item] = k < count ? load_once(a.values + first + k) : T{};
  }
  GABBRO_UNROLL
  for (int item = 0; item < Items; ++item) {
    const T x = columns[item] != NO_COLUMN ? gather_x<Hint>(product.x, columns[item], a.knob) : T{};
    values[item] = Shared<T>::add_term(T{}, values[item], x, product.conjugated);
  }
  GABBRO_UNROLL
  for (int item = 0; item < Items; ++item) terms[item * threads + THREAD_ID] = values[item];
  __syncthreads();

  const T alpha = Shared<T>::coefficient(product.alpha, product.alpha_on_device);
  const T beta = Shared<T>::coefficient(product.beta, product.beta_on_device);
  const i64 end_row = smaller(open_row + 1, a.rows);
  for (i64 row = first_row + THREAD_ID; row - lane_id() < end_row; row += threads) {
    const int begin = row < end_row ? static_cast<int>(larger<i64>(a.offsets[row] - first, 0)) : 0;
    const int end = row < end_row ? static_cast<int>(smaller<i64>(a.offsets[row + 1] - first, count)) : 0;
    const T sum = sum_ranges(terms, begin, end);
    if (row < open_row) product.y[row] = Shared<T>::row_result(alpha, sum, beta, product.y + row);
    if (row == open_row) a.carries[tile] = sum;
  }
}

}  // namespace

template <class T>
using WideTiledArguments = TiledArguments<T, i64>;

GABBRO_TUNED_KERNEL(tuned_product, by_columns, SlicedArguments, 1024, 1, multiply_sliced<BY_COLUMNS>(arguments))
GABBRO_TUNED_KERNEL(tuned_product, by_deltas, SlicedArguments, 1024, 1, multiply_sliced<BY_DELTAS>(arguments))
GABBRO_TUNED_KERNEL(tuned_product, by_diagonals, SlicedArguments, 1024, 1, multiply_sliced<BY_DIAGONALS>(arguments))
GABBRO_TUNED_KERNEL(tuned_product, tiled, TiledArguments, tiled_threads, 4, multiply_tiled<tiled_items_per_thread<T>, 0>(arguments))
GABBRO_TUNED_KERNEL(tuned_product, tiled_wide, WideTiledArguments, tiled_threads, 4, multiply_tiled<tiled_items_per_thread<T>, 0>(arguments))

#ifndef GABBRO_EMULATED  // SWEEP
#define ST(N, H, B) GABBRO_TUNED_VARIANT(tuned_product_d32_tiled_##N##_##H##_##B, double, TiledArguments, 256, B, multiply_tiled<N, H>(arguments))  // SWEEP
ST(8,0,4) ST(8,1,4) ST(8,2,4) ST(8,3,4) ST(8,4,4) ST(8,5,4) ST(2,2,8)  // SWEEP
#endif  // SWEEP

}  // namespace gabbro::impl::cuda
