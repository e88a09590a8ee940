// The tiled CSR product, tuned for CUDA. tiled.cl holds its twin, and describes the tiles.
#include "runtime/kernel/cuda_prelude.cuh"
#include "sparse/tuned_product.hpp"

namespace gabbro::impl::cuda {
namespace {

// Its entries are those from `begin` to `end` after the entry `base`, which starts a cache line: a load that straddled
// two would cost L2 one more look-up.
struct Tile {
  i64 first_row;
  i64 open_row;
  i64 base;
  int begin;
  int end;
};

template <class T, class I>
__device__ __forceinline__ Tile own_tile(const TiledArguments<T, I>& a) {
  const i64 first_row = a.tile_rows[GROUP_ID];
  const i64 open_row = a.tile_rows[GROUP_ID + 1];
  const i64 first = GROUP_ID * a.tile_items - first_row;
  const i64 end = smaller((GROUP_ID + 1) * a.tile_items - open_row, a.nnz);
  const i64 base = first / tiled_alignment * tiled_alignment;
  return {first_row, open_row, base, static_cast<int>(first - base), static_cast<int>(end - base)};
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

// A lane per row.
template <class T, class I>
__device__ __forceinline__ void add_rows(const TiledArguments<T, I>& a, const Tile& tile, const T* terms) {
  const RawProduct<T>& product = a.product;
  const T alpha = ProductSteps<T>::coefficient(product.alpha, product.alpha_on_device);
  const T beta = ProductSteps<T>::coefficient(product.beta, product.beta_on_device);
  const i64 end_row = smaller(tile.open_row + 1, a.rows);
  for (i64 row = tile.first_row + THREAD_ID; row - lane_id() < end_row; row += tiled_threads) {
    const int begin = row < end_row ? static_cast<int>(larger<i64>(a.offsets[row] - tile.base, tile.begin)) : 0;
    const int end = row < end_row ? static_cast<int>(smaller<i64>(a.offsets[row + 1] - tile.base, tile.end)) : 0;
    const T sum = sum_ranges(terms, begin, end);
    if (row < tile.open_row) product.y[row] = ProductSteps<T>::row_result(alpha, sum, beta, product.y + row);
    if (row == tile.open_row) a.carries[GROUP_ID] = sum;
  }
}

// A group per tile, and a thread per entry with all of its gathers in flight at once. Scattered columns are bound by
// how many cache lines a second L2 can look up.
template <class T, class I>
__device__ __forceinline__ void multiply_tiled(const TiledArguments<T, I>& a) {
  constexpr int items = tiled_items_per_thread<T>;
  if (a.product.stop != nullptr && *a.product.stop != 0) return;
  T* const terms = reinterpret_cast<T*>(shared_memory());
  const Tile tile = own_tile(a);
  I columns[items];
  T values[items];
  GABBRO_UNROLL
  for (int item = 0; item < items; ++item) {
    const int k = item * tiled_threads + THREAD_ID;
    const bool inside = k >= tile.begin && k < tile.end;
    columns[item] = inside ? load_once(a.columns + tile.base + k) : -1;
    values[item] = inside ? load_once(a.values + tile.base + k) : T{};
  }
  GABBRO_UNROLL
  for (int item = 0; item < items; ++item) {
    const T x = columns[item] >= 0 ? a.product.x[columns[item]] : T{};
    values[item] = ProductSteps<T>::add_term(T{}, values[item], x, a.product.conjugated);
  }
  GABBRO_UNROLL
  for (int item = 0; item < items; ++item) terms[item * tiled_threads + THREAD_ID] = values[item];
  __syncthreads();
  add_rows(a, tile, terms);
}

}  // namespace

template <class T>
using WideTiledArguments = TiledArguments<T, i64>;

GABBRO_TUNED_KERNEL(tuned_tiled, tiled, TiledArguments, tiled_threads, 4, multiply_tiled(arguments))
GABBRO_TUNED_KERNEL(tuned_tiled, tiled_wide, WideTiledArguments, tiled_threads, 4, multiply_tiled(arguments))

}  // namespace gabbro::impl::cuda
