// Sparse substitution with no barrier between levels. A warp has some rows of one level, which are neighbours in
// memory, and a team of its lanes has a row. It loads the row, and only then waits for the unknowns, which come by
// mail. Groups take their rows in the order that they start in, so none waits for one that is not running. Bound by one
// trip through L2 for each level. substitute.cl holds its twin.
#include "blas/tuned/arithmetic.cuh"
#include "runtime/cuda/mail.cuh"
#include "sparse/triangular/tuning.hpp"

namespace gabbro::impl::cuda {
namespace {

using Tuning = SubstitutionTuning;
constexpr int held = Tuning::entries_held;
constexpr u32 stamp = 1;

// The entries of a row that one lane has in registers.
template <class T>
struct Terms {
  i32 columns[held];
  T values[held];

  // Every `lanes`-th entry, from the one that is `before` short of the row's end. The row may not reach back so far.
  __device__ __forceinline__ void load(const SubstitutionArguments<T>& a, i32 end, i32 length, i64 before, int lanes) {
    GABBRO_UNROLL
    for (int k = 0; k < held; ++k, before -= lanes) {
      const bool present = before <= length;
      columns[k] = present ? load_once(a.columns + (end - before)) : -1;
      values[k] = present ? load_once(a.values + (end - before)) : T{};
    }
  }

  // All letters that are still missing are asked for at once, and the terms are added in a fixed order.
  [[nodiscard]] __device__ __forceinline__ T subtract_from(T sum, const SubstitutionArguments<T>& a) const {
    Letter<T> letters[held];
    bool missing[held];
    GABBRO_UNROLL
    for (int k = 0; k < held; ++k) {
      letters[k] = seal(stamp, T{});
      missing[k] = columns[k] >= 0;
    }
    T known[held];
    bool waiting = true;
    while (waiting) {
      GABBRO_UNROLL
      for (int k = 0; k < held; ++k) {
        if (missing[k]) letters[k] = load_letter(a.letters + columns[k]);
      }
      waiting = false;
      GABBRO_UNROLL
      for (int k = 0; k < held; ++k) {
        missing[k] = !open(letters[k], stamp, known[k]);
        waiting = waiting || missing[k];
      }
    }
    GABBRO_UNROLL
    for (int k = 0; k < held; ++k) sum = minus_product(sum, conjugate_if(a.conjugated, values[k]), known[k]);
    return sum;
  }
};

template <class T>
__device__ __forceinline__ void substitute(const SubstitutionArguments<T>& a) {
  if (a.stop != nullptr && *a.stop != 0) return;
  i32& ticket = *reinterpret_cast<i32*>(shared_memory());
  if (threadIdx.x == 0) ticket = atomicAdd(a.tickets, 1);
  __syncthreads();
  const i64 warp = i64{ticket} * (Tuning::threads / warp_size) + uniform_warp_id();
  if (warp >= a.warp_count) return;

  const WarpRows rows = load_once(a.warps + warp);
  const int lanes = 1 << rows.team_shift;
  const int team = lane_id() >> rows.team_shift;
  const int lane = lane_id() & (lanes - 1);
  const bool leads = team < rows.count && lane == 0;
  const i32 place = rows.first + smaller(team, rows.count - 1);
  const i32 end = load_once(a.offsets + place + 1);
  const i32 begin = load_once(a.offsets + place);
  const i32 row = load_once(a.order + place);
  const T inverse = a.inverses != nullptr ? conjugate_if(a.conjugated, load_once(a.inverses + place)) : T{};
  // This brings the letter into L2, where a write to a part of a sector would leave the first reader to wait for DRAM.
  if (leads) load_letter(a.letters + place);
  const i32 length = team < rows.count ? end - begin : 0;

  // All rows of the warp end in the same round, which has the unknowns that come last. Only that one waits at the gate,
  // so that no load of a longer row comes between the arrival of those unknowns and the sending of these.
  const int span = lanes * held;
  const auto longest = static_cast<i32>(team_max<warp_size>(static_cast<u32>(length)));
  Terms<T> terms;
  T sum = leads ? a.b[row] : T{};
  for (i32 rounds_after = larger(longest - 1, 0) / span; rounds_after >= 0; --rounds_after) {
    terms.load(a, end, length, rounds_after * i64{span} + span - lane, lanes);
    if (rounds_after == 0 && rows.gate >= 0) receive(a.letters + rows.gate, stamp, Tuning::gate_pause_nanoseconds);
    sum = terms.subtract_from(sum, a);
  }
  if (lanes > 1) sum = warp_sum(sum, lanes);
  if (!leads) return;
  if (a.inverses != nullptr) sum = mul(sum, inverse);
  send(a.letters + place, stamp, sum);
  a.x[row] = sum;
}

// Plans the solve: a thread for each row, of which the first also have a warp each. The gates are spread over their
// level, so that no address is polled by many.
__device__ __forceinline__ void deal(const DealArguments& a) {
  const LevelWarps all = a.levels[a.level_count];
  const i64 item = i64{blockIdx.x} * Tuning::threads + threadIdx.x;
  if (item < all.first_place) a.places[a.order[item]] = static_cast<i32>(item);
  if (item >= all.first_warp) return;

  i32 level = 0;
  for (i32 beyond = a.level_count; beyond - level > 1;) {
    const i32 middle = level + (beyond - level) / 2;
    (a.levels[middle].first_warp <= item ? level : beyond) = middle;
  }
  const LevelWarps own = a.levels[level];
  const LevelWarps next = a.levels[level + 1];
  const i64 turn = item - own.first_warp;
  const i32 teams = warp_size >> own.team_shift;
  const i32 first = own.first_place + static_cast<i32>(turn) * teams;
  i32 gate = -1;
  if (level >= Tuning::gate_distance) {
    const LevelWarps* const earlier = a.levels + (level - Tuning::gate_distance);
    const i64 along = turn * (earlier[1].first_place - earlier[0].first_place) / (next.first_warp - own.first_warp);
    gate = earlier[0].first_place + static_cast<i32>(along);
  }
  a.warps[item] = {first, smaller(next.first_place - first, teams), own.team_shift, gate};
}

}  // namespace

GABBRO_ENTRY_POINT(tuned_sparse_substitution_s32_deal, Tuning::threads, 1, (const DealArguments arguments)) {
  deal(arguments);
}

GABBRO_TUNED_KERNEL(tuned_sparse_substitution, substitute, SubstitutionArguments, Tuning::threads,
                    sizeof(T) == 16 ? Tuning::groups_per_unit / 2 : Tuning::groups_per_unit, substitute(arguments))

}  // namespace gabbro::impl::cuda
