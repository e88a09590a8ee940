// merge.cl's product, tuned for CUDA. A warp gathers its 32 rows in shared memory and writes them as one run, since
// rows that grow an entry at a time leave L2 before their lines are full. Bound by L1's rate of scattered loads.
#include "runtime/kernel/cuda_prelude.cuh"
#include "sparse/spgemm/hash.hpp"

namespace gabbro::impl::cuda {
namespace {

using spgemm::HashArguments;

template <class T>
struct Merging {
  GABBRO_KERNEL_TYPES(T, i32);
#include "sparse/spgemm/merge_row.cl"
};

template <class T>
__device__ __forceinline__ void fill_rows(const HashArguments<T>& a) {
  const int room = warp_size * a.most_entries;
  const int first_byte = warp_id() * room * static_cast<int>(sizeof(T) + sizeof(i32));
  T* const values = reinterpret_cast<T*>(shared_memory() + first_byte);
  i32* const columns = reinterpret_cast<i32*>(values + room);
  const i64 row = GROUP_ID * blockDim.x + THREAD_ID;
  const i32 begin = a.offsets[smaller<i64>(row - lane_id(), a.rows)];
  const i32 end = a.offsets[smaller<i64>(row - lane_id() + warp_size, a.rows)];
  if (row < a.rows) {
    const i32 place = a.offsets[row] - begin;
    Merging<T>::merge_row(a.a_offsets[row], a.a_offsets[row + 1] - a.a_offsets[row], a.a_columns, a.a_values,
                          a.b_offsets, a.b_columns, a.b_values, columns + place, values + place);
  }
  __syncwarp();
  for (int k = lane_id(); k < end - begin; k += warp_size) {
    a.columns[begin + k] = columns[k];
    a.values[begin + k] = values[k];
  }
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_merge, fill, HashArguments, spgemm::merge_threads, 4, fill_rows(arguments))

}  // namespace gabbro::impl::cuda
