// Sorts problems into bins by size, largest first. The order within a bin varies from run to run, which changes no
// problem's result.
#include "batched/tuned/arguments.hpp"
#include "runtime/kernel/cuda_prelude.cuh"

namespace gabbro::impl::cuda {
namespace {

// This thread's problem's bin, or -1, and its place among those of its group in that bin.
struct Entry {
  int bin = -1;
  int rank = 0;
};

__device__ __forceinline__ Entry tally_group(const BinArguments& x, i32* tallies) {
  if (THREAD_ID < bin_count) tallies[THREAD_ID] = 0;
  __syncthreads();
  Entry entry;
  if (const i64 problem = GROUP_ID * bin_threads + THREAD_ID; problem < x.count) {
    // A size beyond its bounds goes to any kernel, which reports it.
    const auto size = [&](const i32* sizes, i32 most) {
      return sizes != nullptr ? smaller(larger(sizes[problem], 0), most) : most;
    };
    entry.bin = bin_of(larger(size(x.rows, x.most_rows), size(x.cols, x.most_cols)));
    entry.rank = atomicAdd(tallies + entry.bin, 1);
  }
  __syncthreads();
  return entry;
}

__device__ __forceinline__ void tally(const BinArguments& x) {
  i32* const own = reinterpret_cast<i32*>(shared_memory());
  tally_group(x, own);
  if (THREAD_ID < bin_count && own[THREAD_ID] > 0) atomicAdd(x.tallies + THREAD_ID, own[THREAD_ID]);
}

__device__ __forceinline__ void scatter(const BinArguments& x) {
  i32* const own = reinterpret_cast<i32*>(shared_memory());
  i32* const totals = own + bin_count;
  if (THREAD_ID < bin_count) totals[THREAD_ID] = x.tallies[THREAD_ID];
  const Entry entry = tally_group(x, own);
  if (THREAD_ID <= bin_count) {
    i32 start = 0;
    for (int bin = 0; bin < THREAD_ID; ++bin) start += totals[bin];
    if (GROUP_ID == 0) x.starts[THREAD_ID] = start;
    if (THREAD_ID < bin_count && own[THREAD_ID] > 0) {
      own[THREAD_ID] = start + atomicAdd(x.tallies + bin_count + THREAD_ID, own[THREAD_ID]);
    }
  }
  __syncthreads();
  if (entry.bin >= 0) x.order[own[entry.bin] + entry.rank] = static_cast<i32>(GROUP_ID * bin_threads + THREAD_ID);
}

}  // namespace

GABBRO_ENTRY_POINT(tuned_bins_s32_tally, bin_threads, 1, (const BinArguments arguments)) { tally(arguments); }
GABBRO_ENTRY_POINT(tuned_bins_s32_scatter, bin_threads, 1, (const BinArguments arguments)) { scatter(arguments); }

}  // namespace gabbro::impl::cuda
