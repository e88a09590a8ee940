// Interchanges rows for thousands of pivots at once. Memory serves a whole column in order about as fast as a thousand
// of its elements at random, so each column is read once, and put in its new order from shared memory.
#include "blas/tuned/strided.cuh"
#include "dense/tuned/arguments.hpp"

namespace gabbro::impl::cuda {
namespace {

// A thread follows one row back through the pivots, and notes where it was before each block.
template <class T>
__device__ __forceinline__ void trace(const LuPermuteArguments<T>& x) {
  i32* const pivots = reinterpret_cast<i32*>(shared_memory());
  const int row = static_cast<int>(blockIdx.x * blockDim.x) + THREAD_ID;
  int source = row;
  for (int block = (x.end - x.first - 1) / x.block_width; block >= 0; --block) {
    const int first = x.first + block * x.block_width;
    __syncthreads();
    for (int k = THREAD_ID; k < x.block_width; k += static_cast<int>(blockDim.x)) {
      pivots[k] = first + k < x.end ? x.pivots[first + k] - 1 : first + k;
    }
    __syncthreads();
    GABBRO_ROLLED
    for (int end = x.block_width; end > 0; end -= 16) {
      GABBRO_UNROLL
      for (int back = 1; back <= 16; ++back) {
        const int pivot = pivots[end - back];
        const int unless_pivot = source == first + end - back ? pivot : source;
        source = source == pivot ? first + end - back : unless_pivot;
      }
    }
    if (row < x.rows) x.sources[i64{block} * x.rows + row] = source;
  }
}

// A group has a column at a time. What does not fit in shared memory waits in the group's own part of `overflow`.
template <class T>
__device__ __forceinline__ void gather(const LuPermuteArguments<T>& x) {
  constexpr int at_once = sizeof(T) == 16 ? 4 : 8;
  T* const near = reinterpret_cast<T*>(shared_memory());
  T* const far = x.overflow + i64{blockIdx.x} * x.overflow_rows;
  const auto kept = [&](int i) -> T& { return i < x.shared_rows ? near[i] : far[i - x.shared_rows]; };
  for (int j = static_cast<int>(blockIdx.x); j < x.cols; j += static_cast<int>(gridDim.x)) {
    const int top = x.first + j / x.run_width * x.block_width;
    const int height = x.rows - top;
    const Strided<T> column = Strided<T>{x.a, 1, x.leading}.from(top, j);
    const i32* const sources = x.sources + (i64{j / x.run_width} * x.rows + top);
    const auto in_batches = [&](const auto& read, const auto& write) {
      GABBRO_ROLLED
      for (int first = THREAD_ID; first - THREAD_ID < height; first += at_once * lu_permute_threads) {
        decltype(read(0)) values[at_once];
        GABBRO_UNROLL
        for (int k = 0; k < at_once; ++k) values[k] = read(smaller(first + k * lu_permute_threads, height - 1));
        GABBRO_UNROLL
        for (int k = 0; k < at_once; ++k) write(first + k * lu_permute_threads, values[k]);
      }
      __syncthreads();
    };
    in_batches([&](int i) { return column(i, 0); },
               [&](int i, T value) {
                 if (i < height) kept(i) = value;
               });
    // Only the sectors that change are written, but those whole.
    in_batches([&](int i) { return sources[i] - top; },
               [&](int i, int source) {
                 constexpr int sector = 32 / sizeof(T);
                 const u32 moved = __ballot_sync(all_lanes, i < height && source != i) >> (lane_id() & -sector);
                 if (i < height && moved % (1U << sector) != 0) column(i, 0) = kept(source);
               });
  }
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_lu_permute, trace, LuPermuteArguments, lu_permute_threads, 1, trace(arguments))
GABBRO_TUNED_KERNEL(tuned_lu_permute, gather, LuPermuteArguments, lu_permute_threads, 1, gather(arguments))

}  // namespace gabbro::impl::cuda
