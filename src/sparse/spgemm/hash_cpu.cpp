// The product on the CPU: Gustavson's, with a hash table for each thread that stays in the first cache.
#include <algorithm>
#include <atomic>
#include <bit>

#include "runtime/launch.hpp"
#include "sparse/spgemm/hash.hpp"
#include "sparse/spgemm/kernels.hpp"
#include "sparse/spgemm/spgemm.hpp"

namespace gabbro::impl::spgemm {
namespace {

// A small table is sparse, so that a probe is seldom mispredicted.
int table_bits(Index entries) {
  return static_cast<int>(std::bit_width(static_cast<u64>(entries))) + (entries < 1024 ? 2 : 1);
}

// The columns of one row, and the slots that they took, in the order of their arrival.
class Table {
 public:
  Table(i32* keys, u32* used, Index entries) : keys_(keys), used_(used), bits_(std::min(table_bits(entries), 31)) {}

  [[nodiscard]] u32 find(i32 column) const {
    u32 slot = home_slot(column, bits_);
    // An empty slot is all ones, so this is one branch.
    while (std::min(static_cast<u32>(keys_[slot] ^ column), static_cast<u32>(~keys_[slot])) != 0) {
      slot = (slot + 1) & ((1U << bits_) - 1);
    }
    return slot;
  }

  u32 insert(i32 column) {
    const u32 slot = find(column);
    used_[size_] = slot;
    size_ += keys_[slot] == empty_slot ? 1 : 0;
    keys_[slot] = column;
    return slot;
  }

  [[nodiscard]] Index size() const { return size_; }

  void clear() {
    for (Index k = 0; k < size_; ++k) keys_[used_[k]] = empty_slot;
  }

 private:
  i32* keys_;
  u32* used_;
  int bits_;
  Index size_ = 0;
};

// A table for each thread, with room for the longest row.
struct Tables {
  Tables(Queue& queue, const PatternRows& a, const PatternRows& b, Index longest_row)
      : slots(Index{1} << std::max(table_bits(longest_row), table_bits(std::min<Index>(longest_row, 1023)))),
        threads(std::min({cpu_groups_for(queue, a.nnz * (b.mean_length() + 1)),
                          cpu_groups_for(queue, Index{queue.traits().compute_units} << 18),
                          1 + std::max(b.nnz, Index{1} << 24) / slots})),
        keys(queue, threads * slots),
        used(queue, threads * slots) {}

  Index slots;
  Index threads;
  Array<i32> keys;
  Array<u32> used;
};

// Calls body(row, the thread's first slot). Threads take runs of rows as they come free, which changes no result.
template <class Body>
void for_each_row(Queue& queue, Index rows, const Tables& tables, Body body) {
  const Index run = std::clamp<Index>(rows / (16 * tables.threads), 1, 1024);
  std::atomic<Index> next = 0;
  launch_on_cpu(queue, tables.threads, [&](HostGroup group) {
    const Index first_slot = group.id * tables.slots;
    std::fill_n(tables.keys.data().raw() + first_slot, tables.slots, empty_slot);
    for (Index first = next.fetch_add(run); first < rows; first = next.fetch_add(run)) {
      for (Index row = first; row < std::min(rows, first + run); ++row) body(row, first_slot);
    }
  });
}

}  // namespace

void count_on_cpu(Queue& queue, const PatternRows& a, const PatternRows& b, Pointer<i32> counts) {
  const Tables tables(queue, a, b, std::min(count_terms(queue, a, b).largest, b.cols));
  const i32* const a_offsets = a.offsets.raw();
  const i32* const a_columns = a.columns.raw();
  const i32* const b_offsets = b.offsets.raw();
  const i32* const b_columns = b.columns.raw();
  for_each_row(queue, a.rows, tables, [&](Index row, Index first_slot) {
    const i32 end = a_offsets[row + 1];
    Index terms = 0;
    for (i32 k = a_offsets[row]; k < end; ++k) terms += b_offsets[a_columns[k] + 1] - b_offsets[a_columns[k]];
    Table table(tables.keys.data().raw() + first_slot, tables.used.data().raw() + first_slot, std::min(terms, b.cols));
    for (i32 k = a_offsets[row]; k < end; ++k) {
      const i32 b_end = b_offsets[a_columns[k] + 1];
      for (i32 e = b_offsets[a_columns[k]]; e < b_end; ++e) table.insert(b_columns[e]);
    }
    counts.raw()[row] = static_cast<i32>(table.size());
    table.clear();
  });
}

template <class T>
void fill_on_cpu(Queue& queue, const SparseRows<T>& a, const SparseRows<T>& b, const ProductRows<T>& c) {
  const Tables tables(queue, a.pattern, b.pattern, c.longest_row);
  const Array<T> all_sums(queue, tables.keys.size());
  queue.zero(all_sums.data(), all_sums.size());
  const i32* const a_offsets = a.pattern.offsets.raw();
  const i32* const a_columns = a.pattern.columns.raw();
  const i32* const b_offsets = b.pattern.offsets.raw();
  const i32* const b_columns = b.pattern.columns.raw();
  const T* const b_values = b.values.raw();
  for_each_row(queue, a.pattern.rows, tables, [&](Index row, Index first_slot) {
    const i32 place = c.offsets.raw()[row];
    const i32 count = c.offsets.raw()[row + 1] - place;
    i32* const keys = tables.keys.data().raw() + first_slot;
    u32* const used = tables.used.data().raw() + first_slot;
    T* const sums = all_sums.data().raw() + first_slot;
    Table table(keys, used, count);
    for (i32 k = a_offsets[row], end = a_offsets[row + 1]; k < end; ++k) {
      const T weight = a.values.raw()[k];
      const i32 b_end = b_offsets[a_columns[k] + 1];
      for (i32 e = b_offsets[a_columns[k]]; e < b_end; ++e) {
        T& sum = sums[table.insert(b_columns[e])];
        sum = mul_add(weight, b_values[e], sum);
      }
    }
    i32* const columns = c.columns.raw() + place;
    for (i32 k = 0; k < count; ++k) columns[k] = keys[used[k]];
    if (c.sorted) std::sort(columns, columns + count);
    for (i32 k = 0; k < count; ++k) {
      c.values.raw()[place + k] = std::exchange(sums[c.sorted ? table.find(columns[k]) : used[k]], T{});
    }
    table.clear();
  });
}

#define INSTANTIATE(T) \
  template void fill_on_cpu(Queue&, const SparseRows<T>&, const SparseRows<T>&, const ProductRows<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl::spgemm
