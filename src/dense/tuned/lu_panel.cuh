// LU of a tall panel by several groups, a row for each thread, in registers. Pivoting relabels the rows, and the
// columns rotate through the registers, so the loop need not be unrolled.
//
// For each column every group sends the others its best candidate, and that trip through L2 bounds the panel. A warp
// without rows leads the exchange. A candidate bears its element of the next column, which is all that the next search
// needs, so the rest of the pivot's row is fetched during that search, and subtracted during the next exchange.
#pragma once

#include "batched/tuned/pivot.cuh"
#include "dense/tuned/step.cuh"
#include "runtime/cuda/mail.cuh"
#include "runtime/cuda/roles.cuh"

namespace gabbro::impl::cuda {

// The lane's warp's offer, as a claim.
template <class T>
__device__ __forceinline__ Claim claim_of(const LuOffer<T>& offer, int warps) {
  return claim_of(offer.value, offer.position, lane_id() < warps && offer.eligible != 0);
}

// Exactly one lane wins, even if none is eligible.
__device__ __forceinline__ u32 winning_lane(Claim claim) {
  claim.high = larger(claim.high, lane_id() == 0 ? 1 : 0);
  return winners<warp_size>(claim);
}

__device__ __forceinline__ bool in_every_lane(bool holds) { return __all_sync(all_lanes, holds ? 1 : 0) != 0; }
__device__ __forceinline__ bool is_own_lane(u32 lanes) { return (lanes >> lane_id() & 1) != 0; }

template <class T>
class PanelRows {
 public:
  static constexpr int width = step_width<T>;

  __device__ __forceinline__ PanelRows(const LuStepArguments<T>& x, const T* staging) : x_(x) {
    take_staged_row(a_, x.step, staging);
  }

  __device__ __forceinline__ void factor() {
    const Step<T>& step = x_.step;
    const int end = opaque(step.first + step.width);
    const int rows = opaque(step.rows);
    LuOffer<T> offer{a_[0], a_[1], T{}, position_, position_ < rows};
    GABBRO_ROLLED
    for (int k = step.first;; ++k) {
      if (is_own_lane(winning_lane(claim_of(offer.value, position_, offer.eligible != 0)))) *own_offer_ = offer;
      sync_roles();
      if (k > step.first) eliminate(offer.multiplier, position_ >= k);
      if (k == end) break;
      share_row_if_best(k);
      sync_roles();
      const LuPivot<T> pivot = shared_.pivot;
      position_ = interchanged(position_, k, pivot.position);
      const T multiplier = position_ > k ? mul(a_[0] * pivot.scale, pivot.inverse) : T{};
      offer = {minus_product(a_[1], multiplier, pivot.next), a_[2], multiplier, position_,
               position_ > k && position_ < rows};
    }
    store();
  }

 private:
  // Finished rows have a multiplier of 0, which changes them only if U is not finite.
  __device__ __forceinline__ void eliminate(T multiplier, bool below) {
    const T finished = below ? multiplier : a_[0];
    for_line<width>(shared_.pivot_row, 1, [&](int j, T u) { a_[j - 1] = minus_product(a_[j], multiplier, u); });
    a_[width - 1] = finished;
  }

  __device__ __forceinline__ void share_row_if_best(int k) const {
    const int warps = x_.step.group_rows / warp_size;
    const u32 best = winning_lane(claim_of(shared_.offers[smaller(lane_id(), warps - 1)], warps));
    if ((best >> warp_ & 1) == 0) return;
    if (position_ == own_offer_->position) store_line(shared_.offered_row, a_, 0);
    if (x_.step.panel_groups == 1) return;
    __syncwarp();
    if (lane_id() < width) send(&x_.board->rows[k & 1][blockIdx.x][lane_id()], k + 1, shared_.offered_row[lane_id()]);
  }

  __device__ __forceinline__ void store() const {
    const Step<T>& step = x_.step;
    const int own = first_position();
    if (own >= step.rows) return;
    const int unused = width - step.width;
    Strided<T> row = matrix_of(step).from(position_, step.first - unused);
    GABBRO_UNROLL
    for (int j = 0; j < width; ++j, row.next_column()) {
      if (j >= unused) *row = a_[j];
    }
    Moves& moves = x_.board->moves[step.first / width % 2];
    if (position_ < step.first + step.width) moves.sources[position_ - step.first] = own;
    if (own < step.first + step.width) moves.destinations[own - step.first] = position_;
  }

  [[nodiscard]] __device__ __forceinline__ int first_position() const {
    return x_.step.first + static_cast<int>(blockIdx.x) * x_.step.group_rows + THREAD_ID;
  }

  const LuStepArguments<T>& x_;
  LuStepShared<T>& shared_ = *held_in_register(&step_shared<T, LuStepShared<T>>());
  T a_[width];
  int position_ = first_position();
  int warp_ = uniform_warp_id();
  LuOffer<T>* own_offer_ = held_in_register(&shared_.offers[warp_]);
};

// Each of its lanes looks after the candidates of up to Shares groups. With none, the group is alone.
template <class T, int Shares>
class PanelLead {
 public:
  static constexpr int width = step_width<T>;

  __device__ __forceinline__ explicit PanelLead(const LuStepArguments<T>& x) : x_(x) {}

  __device__ __forceinline__ void factor() {
    const Step<T>& step = x_.step;
    const int warps = opaque(step.group_rows / warp_size);
    const LuOffer<T>* const offers = held_in_register(&shared_.offers[smaller(lane_id(), warps - 1)]);
    const int end = opaque(step.first + step.width);
    int own_pivot = 0;
    int singular = 0;
    if (lane_id() == 0) shared_.pivot_row[2] = T{};
    sync_roles();
    GABBRO_ROLLED
    for (int k = step.first; k < end; ++k) {
      const LuOffer<T> offer = *offers;
      Candidate own{{offer.value, minus_product(offer.next, offer.multiplier, shared_.pivot_row[2])}, offer.position};
      Claim claim = claim_of(offer, warps);
      if constexpr (Shares > 0) {
        if (is_own_lane(winning_lane(claim))) post(own, offer.eligible != 0, k);
        claim = collect(own, k);
      }

      const bool zero = is_zero(own.values.at[0]);
      const u32 winner = winning_lane(claim);
      LuPivot<T> pivot{own.values.at[0], own.values.at[1], 1, own.position};
      if (is_own_lane(winner) && !can_invert(pivot.inverse)) pivot.scale = moderate(pivot.inverse);
      pivot.inverse = invert(pivot.inverse);
      if (is_own_lane(winner)) shared_.pivot = pivot;
      const Letter<T>* row = nullptr;
      Letter<T> fetched{};
      if constexpr (Shares > 0) {
        const u32 group = team_max<warp_size>(is_own_lane(winner) ? own.group : 0);
        row = rows_ + ((k & 1) * most_panel_groups + group) * width;
        fetched = load_letter(row);
      }
      sync_roles();

      if (lane_id() == k - step.first) own_pivot = shared_.pivot.position;
      if ((__ballot_sync(all_lanes, zero ? 1 : 0) & winner) != 0 && singular == 0) singular = k + 1;
      T value = shared_.offered_row[lane_id() % width];
      if constexpr (Shares > 0) {
        while (!in_every_lane(open(fetched, k + 1, value))) fetched = load_letter(row);
      }
      // The columns that have rotated to the end are finished.
      if (lane_id() < width) shared_.pivot_row[lane_id()] = lane_id() < width - (k - step.first) ? value : T{};
      sync_roles();
    }
    if (blockIdx.x != 0) return;
    if (lane_id() < step.width) x_.pivots[step.first + lane_id()] = own_pivot + 1;
    if (lane_id() == 0 && singular != 0 && *step.info == 0) *step.info = singular;
  }

 private:
  using Values = TwoValues<T>;
  struct Candidate {
    Values values;
    int position;
    u32 group = 0;
  };

  // The first word's stamp leaves room for the position.
  static constexpr int position_bits = 20;
  static constexpr u32 no_position = (1U << position_bits) - 1;

  __device__ __forceinline__ void post(const Candidate& own, bool eligible, int k) const {
    const u32 stamp = k + 1;
    Letter<Values> letter = seal(stamp, own.values);
    letter.words[0] =
        u64{stamp << position_bits | (eligible ? own.position : no_position)} << 32 | static_cast<u32>(letter.words[0]);
    store_letter(own_candidate_ + (k & 1) * most_panel_groups, letter);
  }

  // Waits for all groups, and gives the best of the lane's.
  __device__ __forceinline__ Claim collect(Candidate& best, int k) const {
    const u32 stamp = k + 1;
    Candidate all[Shares];
    for (bool arrived = false; !arrived; arrived = in_every_lane(arrived)) {
      Letter<Values> letters[Shares];
      GABBRO_UNROLL
      for (int h = 0; h < Shares; ++h) {
        all[h].group = smaller(lane_id() + h * warp_size, last_group_);
        letters[h] = load_letter(candidates_ + ((k & 1) * most_panel_groups + all[h].group));
      }
      arrived = true;
      GABBRO_UNROLL
      for (int h = 0; h < Shares; ++h) {
        const u32 position = static_cast<u32>(letters[h].words[0] >> 32) ^ stamp << position_bits;
        letters[h].words[0] = u64{stamp} << 32 | static_cast<u32>(letters[h].words[0]);
        arrived &= open(letters[h], stamp, all[h].values) & (position <= no_position);
        all[h].position = static_cast<int>(position);
      }
    }
    Claim claim{};
    GABBRO_UNROLL
    for (int h = 0; h < Shares; ++h) {
      const bool eligible = lane_id() + h * warp_size <= last_group_ && all[h].position != no_position;
      const Claim other = claim_of(all[h].values.at[0], all[h].position, eligible);
      const bool better = h == 0 || beats(other, claim);
      claim = better ? other : claim;
      best = better ? all[h] : best;
    }
    return claim;
  }

  const LuStepArguments<T>& x_;
  LuStepShared<T>& shared_ = *held_in_register(&step_shared<T, LuStepShared<T>>());
  int last_group_ = opaque(x_.step.panel_groups - 1);
  Letter<Values>* candidates_ = opaque(&x_.board->candidates[0]);
  Letter<Values>* own_candidate_ = opaque(candidates_ + blockIdx.x);
  const Letter<T>* rows_ = opaque(&x_.board->rows[0][0][lane_id() % width]);
};

template <class T>
__device__ __forceinline__ void lead_panel(const LuStepArguments<T>& x) {
  static_assert(most_panel_groups == 3 * warp_size);
  if (x.step.panel_groups == 1) return PanelLead<T, 0>(x).factor();
  if (x.step.panel_groups <= warp_size) return PanelLead<T, 1>(x).factor();
  PanelLead<T, 3>(x).factor();
}

}  // namespace gabbro::impl::cuda
