// One group on each unit holds the hubs' elements of x in shared memory. Each warp has one run of entries, of equal
// length, and adds up its rows by a segmented scan. Bound by L2's look-ups for the other columns.
#include "runtime/cuda/gatherer.cuh"
#include "runtime/kernel/cuda_prelude.cuh"
#include "sparse/hubs/arguments.hpp"
#include "sparse/tuned_product.hpp"

namespace gabbro::impl::cuda {
namespace {

using Codes = Pack<u32, 2>;

template <class T>
__device__ __forceinline__ Pack<T, 2> load_values(const HubArguments<T>& a, i64 at) {
  if constexpr (sizeof(T) < 16) {
    if (at + 1 < a.nnz) return load_once(reinterpret_cast<const Pack<T, 2>*>(a.values + at));
  }
  return {at < a.nnz ? load_once(a.values + at) : T{}, at + 1 < a.nnz ? load_once(a.values + at + 1) : T{}};
}

template <class T>
__device__ __forceinline__ T* result_of(const HubArguments<T>& a, int rank) {
  return a.product.y + (a.row_order != nullptr ? a.row_order[rank] : rank);
}

// The sums of one warp's rows, which it numbers by their rank among the rows with entries.
template <class T>
class RowSums {
 public:
  __device__ RowSums(const HubArguments<T>& a, T* ring, int first_rank)
      : a_(a),
        alpha_(ProductSteps<T>::coefficient(a.product.alpha, a.product.alpha_on_device)),
        beta_(ProductSteps<T>::coefficient(a.product.beta, a.product.beta_on_device)),
        ring_(ring),
        ended_(first_rank),
        stored_(first_rank) {}

  // Each lane brings two neighbouring terms.
  __device__ __forceinline__ void add(Codes codes, T first, T second) {
    const int lane = lane_id();
    const bool first_ends = (codes.at[0] & ends_row) != 0;
    const bool second_ends = (codes.at[1] & ends_row) != 0;
    const u32 firsts = __ballot_sync(all_lanes, first_ends ? 1 : 0);
    const u32 seconds = __ballot_sync(all_lanes, second_ends ? 1 : 0);
    const u32 below = (1U << lane) - 1;
    if (lane == 0) first += carry_;
    const T last = first_ends ? second : first + second;
    T open = second_ends ? T{} : last;
    const int reach = lane - (warp_size - 1 - __clz(((firsts | seconds) & (2 * below + 1)) | 1));
    GABBRO_UNROLL
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const T earlier = shuffle(open, lane - distance + warp_size);
      if (distance <= reach) open += earlier;
    }
    carry_ = shuffle(open, lane - 1 + warp_size);
    const T before = lane == 0 ? T{} : carry_;
    const int rank = ended_ + __popc(firsts & below) + __popc(seconds & below);
    if (first_ends) ring_[rank & (hub_ring - 1)] = before + first;
    if (second_ends) ring_[(first_ends ? rank + 1 : rank) & (hub_ring - 1)] = first_ends ? last : before + last;
    ended_ += __popc(firsts) + __popc(seconds);
    store_until(ended_ & -warp_size);
  }

  // In the first lane, returns what the run has of a row that ends in a later one.
  __device__ __forceinline__ T finish() {
    store_until(ended_);
    return carry_;
  }

 private:
  __device__ __forceinline__ void store_until(int end) {
    __syncwarp();
    while (stored_ < end) {
      const int rank = (stored_ & -warp_size) + lane_id();
      if (rank >= stored_ && rank < end) {
        T* const y = result_of(a_, rank);
        *y = ProductSteps<T>::row_result(alpha_, ring_[rank & (hub_ring - 1)], beta_, y);
      }
      stored_ = smaller(end, (stored_ | (warp_size - 1)) + 1);
    }
    __syncwarp();
  }

  const HubArguments<T>& a_;
  T alpha_;
  T beta_;
  T* ring_;
  int ended_;
  int stored_;
  T carry_{};
};

// All loads of a batch are in flight together: no warp has other work to hide them behind.
template <class T>
__device__ __forceinline__ void fetch_hubs(const HubArguments<T>& a, T* hubs) {
  constexpr int batch = sizeof(T) == 16 ? 16 : 32;
  for (int first = THREAD_ID; first < a.hub_count; first += batch * hub_threads) {
    T x[batch];
    GABBRO_UNROLL
    for (int k = 0; k < batch; ++k) x[k] = a.product.x[a.hubs[smaller(first + k * hub_threads, a.hub_count - 1)]];
    GABBRO_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (first + k * hub_threads < a.hub_count) hubs[first + k * hub_threads] = x[k];
    }
  }
}

template <class T>
__device__ __forceinline__ void multiply_runs(const HubArguments<T>& a) {
  constexpr int steps = hub_tile_steps<T>;
  constexpr i64 tile_size = i64{steps} * hub_step;
  const RawProduct<T>& product = a.product;
  if (product.stop != nullptr && *product.stop != 0) return;
  T* const rings = reinterpret_cast<T*>(shared_memory());
  T* const hubs = rings + hub_warps * hub_ring;
  fetch_hubs(a, hubs);
  __syncthreads();

  // Neighbouring runs go to different units, so that no unit has only the cheap entries of one long row.
  const i64 run = uniform_warp_id() * GROUP_COUNT + GROUP_ID;
  if (run >= a.runs) return;
  const Gatherer<T> gatherer(product.x, a.cols, a.held_bytes);
  const auto element = [&](u32 code) {
    return (code & is_hub) != 0 ? hubs[code & (is_hub - 1)] : gatherer[code & (is_hub - 1)];
  };
  const auto term = [&](T value, T x) { return ProductSteps<T>::add_term(T{}, value, x, product.conjugated); };
  Codes next[steps];
  const auto load_codes = [&](i64 at) {
    GABBRO_UNROLL
    for (int k = 0; k < steps; ++k) next[k] = load_once(reinterpret_cast<const Codes*>(a.codes + at + k * hub_step));
  };

  RowSums<T> sums(a, rings + warp_id() * hub_ring, a.first_ranks[run]);
  const i64 end = smaller<i64>((run + 1) * a.run, a.nnz);
  const int place = 2 * lane_id();
  load_codes(run * a.run + place);
  for (i64 tile = run * a.run; tile < end; tile += tile_size) {
    Codes codes[steps];
    T x[steps][2];
    Pack<T, 2> values[steps];
    GABBRO_UNROLL
    for (int k = 0; k < steps; ++k) {
      codes[k] = next[k];
      x[k][0] = element(codes[k].at[0]);
      x[k][1] = element(codes[k].at[1]);
      values[k] = load_values(a, tile + place + i64{k} * hub_step);
    }
    if (tile + tile_size < end) load_codes(tile + place + tile_size);
    GABBRO_UNROLL
    for (int k = 0; k < steps; ++k) sums.add(codes[k], term(values[k].at[0], x[k][0]), term(values[k].at[1], x[k][1]));
  }
  const T carry = sums.finish();
  if (lane_id() == 0) a.carries[run] = carry;
}

// The first run that left a row unfinished adds all of that row's carries, in order. Rows without entries get beta y.
template <class T>
__device__ __forceinline__ void finish_rows(const HubArguments<T>& a) {
  const RawProduct<T>& product = a.product;
  if (product.stop != nullptr && *product.stop != 0) return;
  const T alpha = ProductSteps<T>::coefficient(product.alpha, product.alpha_on_device);
  const T beta = ProductSteps<T>::coefficient(product.beta, product.beta_on_device);
  const i64 item = GROUP_ID * hub_threads + THREAD_ID;
  if (item < a.runs - 1 && (item == 0 || a.first_ranks[item] != a.first_ranks[item + 1])) {
    const int rank = a.first_ranks[item + 1];
    T sum{};
    for (i64 run = item; run < a.runs - 1 && a.first_ranks[run + 1] == rank; ++run) sum += a.carries[run];
    *result_of(a, rank) += ProductSteps<T>::scaled(alpha, sum);
  }
  for (i64 rank = a.first_ranks[a.runs] + item; rank < a.rows; rank += GROUP_COUNT * hub_threads) {
    T* const y = result_of(a, static_cast<int>(rank));
    *y = ProductSteps<T>::row_result(alpha, T{}, beta, y);
  }
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_hubs, multiply, HubArguments, hub_threads, 1, multiply_runs(arguments))
GABBRO_TUNED_KERNEL(tuned_hubs, finish, HubArguments, hub_threads, 1, finish_rows(arguments))

}  // namespace gabbro::impl::cuda
