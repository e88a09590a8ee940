// The sparse product, tuned for CUDA: a warp per row, with a hash table in shared memory. merge.cl holds its twin. It
// is bound by instructions and by the latency of B's rows.
#include "runtime/kernel/cuda_prelude.cuh"
#include "sparse/spgemm/hash.hpp"

namespace gabbro::impl::cuda {
namespace {

using spgemm::empty_slot;
using spgemm::HashArguments;

struct Table {
  i32* keys;
  int bits;

  [[nodiscard]] __device__ __forceinline__ int slots() const { return 1 << bits; }

  __device__ __forceinline__ u32 insert(i32 column, bool& is_new) const {
    for (u32 slot = spgemm::home_slot(column, bits);; slot = (slot + 1) & (slots() - 1)) {
      i32 key = static_cast<volatile i32*>(keys)[slot];
      if (key == empty_slot) key = atomicCAS(keys + slot, empty_slot, column);
      is_new = key == empty_slot;
      if (is_new || key == column) return slot;
    }
  }

  [[nodiscard]] __device__ __forceinline__ u32 find(i32 column) const {
    u32 slot = spgemm::home_slot(column, bits);
    while (keys[slot] != column) slot = (slot + 1) & (slots() - 1);
    return slot;
  }
};

__device__ __forceinline__ int bits_for(int count) { return 32 - __clz(static_cast<int>(larger(count, 2) - 1)); }

template <class T>
struct Term {
  i32 column;  // empty_slot if this lane has none.
  int teams;   // Those at work.
  T weight;
  T value;
};

constexpr int steps_in_flight = 4;

// The whole warp calls step(term) for the terms of a row, until it returns false. Its teams have a row of B each.
template <bool Weighted, class T, class Step>
__device__ __forceinline__ void for_each_term(const HashArguments<T>& a, i32 row, Step step) {
  const int team_size = 1 << a.team_bits;
  const int teams = warp_size >> a.team_bits;
  const u32 row_end = a.a_offsets[row + 1];
  for (u32 base = a.a_offsets[row]; base < row_end; base += warp_size) {
    const int lists = static_cast<int>(smaller<u32>(row_end - base, warp_size));
    u32 own_begin = 0;
    u32 own_end = 0;
    T own_weight{};
    if (lane_id() < lists) {
      const i32 list = a.a_columns[base + lane_id()];
      if (Weighted) own_weight = a.a_values[base + lane_id()];
      own_begin = a.b_offsets[list];
      own_end = a.b_offsets[list + 1];
    }
    int first = -teams;
    u32 entry = 0;
    u32 end = 0;
    T weight{};
    while (first < lists) {
      Term<T> terms[steps_in_flight];
      GABBRO_UNROLL
      for (Term<T>& term : terms) {
        entry += team_size;
        if (first < lists && __any_sync(all_lanes, entry < end) == 0) {
          first += teams;
          const int owner = first + (lane_id() >> a.team_bits);
          entry = shuffle(own_begin, owner) + (lane_id() & (team_size - 1));
          end = first < lists ? shuffle(own_end, owner) : 0;
          if (Weighted) weight = shuffle(own_weight, owner);
        }
        term = {entry < end ? a.b_columns[entry] : empty_slot, smaller(teams, lists - first), weight,
                Weighted && entry < end ? a.b_values[entry] : T{}};
      }
      GABBRO_UNROLL
      for (const Term<T>& term : terms) {
        if (term.teams > 0 && !step(term)) return;
      }
    }
  }
}

template <class T, class Body>
__device__ __forceinline__ void for_each_row(const HashArguments<T>& a, Body body) {
  const u32 warps = blockDim.x / warp_size;
  for (u32 row = blockIdx.x * warps + uniform_warp_id(); row < static_cast<u32>(a.rows); row += gridDim.x * warps) {
    body(static_cast<i32>(row));
  }
}

__device__ __forceinline__ void count_rows(const HashArguments<float>& a) {
  const int first_slot = warp_id() * 2 * a.most_entries;
  const Table table{reinterpret_cast<i32*>(shared_memory()) + first_slot, bits_for(2 * a.most_entries)};
  for_each_row(a, [&](i32 row) {
    if (a.least_entries > 0 && a.counts[row] != spgemm::overflowed) return;
    __syncwarp();
    for (int k = lane_id(); k < table.slots() / 4; k += warp_size) {
      reinterpret_cast<Pack<i32, 4>*>(table.keys)[k] = {{empty_slot, empty_slot, empty_slot, empty_slot}};
    }
    __syncwarp();
    int count = 0;
    for_each_term<false>(a, row, [&](const Term<float>& term) {
      bool is_new = false;
      if (term.column != empty_slot) table.insert(term.column, is_new);
      count += __popc(__ballot_sync(all_lanes, is_new));
      return count <= a.most_entries;
    });
    if (lane_id() != 0) return;
    a.counts[row] = count <= a.most_entries ? count : spgemm::overflowed;
    if (count > a.most_entries) *a.overflow = 1;
  });
}

// Bitonic, for a power of two of keys.
__device__ __forceinline__ void sort_keys(i32* keys, int size) {
  for (int run = 2; run <= size; run *= 2) {
    for (int distance = run / 2; distance > 0; distance /= 2) {
      for (int pair = lane_id(); pair < size / 2; pair += warp_size) {
        const int low = 2 * pair - (pair & (distance - 1));
        const i32 first = keys[low];
        const i32 second = keys[low + distance];
        if ((first > second) == ((low & run) == 0)) {
          keys[low] = second;
          keys[low + distance] = first;
        }
      }
      __syncwarp();
    }
  }
}

template <class T>
__device__ __forceinline__ void write_row(const Table& table, const T* sums, i32* list, int count, i32* columns,
                                          T* values) {
  int listed = 0;
  for (int slot = lane_id(); slot < table.slots(); slot += warp_size) {
    const i32 key = table.keys[slot];
    const u32 taken = __ballot_sync(all_lanes, key != empty_slot);
    if (key != empty_slot) list[listed + __popc(taken & ((1U << lane_id()) - 1))] = key;
    listed += __popc(taken);
  }
  const int size = larger(table.slots() / 2, warp_size);
  for (int k = count + lane_id(); k < size; k += warp_size) list[k] = 0x7fffffff;
  __syncwarp();
  if (count > warp_size) sort_keys(list, size);
  for (int k = lane_id(); k < count; k += warp_size) {
    const i32 column = list[k];
    int place = k;
    if (count <= warp_size) {
      place = 0;
      for (int four = 0; 4 * four < count; ++four) {
        const Pack<i32, 4> others = reinterpret_cast<const Pack<i32, 4>*>(list)[four];
        GABBRO_UNROLL
        for (const i32 other : others.at) place += other < column ? 1 : 0;
      }
    }
    columns[place] = column;
    values[place] = sums[table.find(column)];
  }
}

template <class T>
__device__ __forceinline__ void fill_rows(const HashArguments<T>& a) {
  const int first_word = warp_id() * a.most_entries * static_cast<int>(2 * sizeof(T) / 4 + 3);
  T* const sums = reinterpret_cast<T*>(reinterpret_cast<i32*>(shared_memory()) + first_word);
  i32* const keys = reinterpret_cast<i32*>(sums + 2 * a.most_entries);
  for_each_row(a, [&](i32 row) {
    const i32 place = a.offsets[row];
    const int count = a.offsets[row + 1] - place;
    if (count < a.least_entries || count > a.most_entries) return;
    const Table table{keys, bits_for(2 * larger(count, warp_size))};
    __syncwarp();
    for (int slot = lane_id(); slot < table.slots(); slot += warp_size) {
      keys[slot] = empty_slot;
      sums[slot] = T{};
    }
    __syncwarp();
    for_each_term<true>(a, row, [&](const Term<T>& term) {
      bool is_new = false;
      const u32 slot = term.column != empty_slot ? table.insert(term.column, is_new) : 0;
      // A team's columns differ from each other. The teams take turns, which fixes the order of each sum.
      const int turn = term.column != empty_slot ? lane_id() >> a.team_bits : -1;
      for (int team = 0; team < term.teams; ++team) {
        if (team == turn) sums[slot] = mul_add(term.weight, term.value, sums[slot]);
        __syncwarp();
      }
      return true;
    });
    if (a.has_columns == 0) {
      write_row(table, sums, keys + 2 * a.most_entries, count, a.columns + place, a.values + place);
    } else {
      for (int k = lane_id(); k < count; k += warp_size) a.values[place + k] = sums[table.find(a.columns[place + k])];
    }
  });
}

}  // namespace

GABBRO_TUNED_VARIANT(tuned_hash_s32_count, float, HashArguments, spgemm::hash_threads, 4, count_rows(arguments))
GABBRO_TUNED_KERNEL(tuned_hash, fill, HashArguments, spgemm::hash_threads, sizeof(T) == 16 ? 2 : 4,
                    fill_rows(arguments))

}  // namespace gabbro::impl::cuda
