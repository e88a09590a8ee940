// The product on the CPU: Gustavson's, with a table of the row's columns for each thread.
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
  return std::min(31, static_cast<int>(std::bit_width(static_cast<u64>(std::max<Index>(2 * entries, 2047)))));
}

// Each thread's table has a slot for every column of B if that takes less room than B does. Else it is hashed.
struct Tables {
  Tables(Queue& queue, const PatternRows& a, const PatternRows& b, Index longest_row)
      : threads(std::min(cpu_groups_for(queue, a.nnz * (b.mean_length() + 1)),
                         cpu_groups_for(queue, Index{queue.traits().compute_units} << 18))),
        hashed(threads * b.cols > std::max<Index>(b.nnz, 1 << 16)),
        slots(hashed ? Index{1} << table_bits(longest_row) : b.cols + 16),
        room(longest_row + 16) {
    threads = std::min(threads, 1 + std::max(b.nnz, Index{1} << 24) / slots);
    keys = {queue, threads * slots};
    used = {queue, threads * room};
  }

  Index threads;
  bool hashed;
  Index slots;
  Index room;
  Array<i32> keys;
  Array<u32> used;
};

// The columns of one row, and the slots that they took, in the order of their arrival.
template <bool Hashed>
struct Table {
  i32* keys;
  u32* used;
  int bits;
  Index size = 0;

  Table(const Tables& tables, Index thread, Index entries)
      : keys(tables.keys.data().raw() + thread * tables.slots),
        used(tables.used.data().raw() + thread * tables.room),
        bits(table_bits(entries)) {}

  [[nodiscard]] u32 find(i32 column) const {
    if (!Hashed) return column;
    u32 slot = home_slot(column, bits);
    // An empty slot is all ones, so this is one branch.
    while (std::min(static_cast<u32>(keys[slot] ^ column), static_cast<u32>(~keys[slot])) != 0) {
      slot = (slot + 1) & ((1U << bits) - 1);
    }
    return slot;
  }

  u32 insert(i32 column) {
    const u32 slot = find(column);
    used[size] = slot;
    size += keys[slot] == empty_slot ? 1 : 0;
    keys[slot] = column;
    return slot;
  }

  void clear() const {
    for (Index k = 0; k < size; ++k) keys[used[k]] = empty_slot;
  }
};

// Calls body(row, thread, whether the tables are hashed). Threads take runs of rows as they come free, which changes no
// result.
template <class Body>
void for_each_row(Queue& queue, Index rows, const Tables& tables, Body body) {
  const Index run = std::clamp<Index>(rows / (16 * tables.threads), 1, 1024);
  std::atomic<Index> next = 0;
  launch_on_cpu(queue, tables.threads, [&](HostGroup group) {
    std::fill_n(tables.keys.data().raw() + group.id * tables.slots, tables.slots, empty_slot);
    for (Index first = next.fetch_add(run); first < rows; first = next.fetch_add(run)) {
      for (Index row = first; row < std::min(rows, first + run); ++row) {
        tables.hashed ? body(row, group.id, std::true_type()) : body(row, group.id, std::false_type());
      }
    }
  });
}

// Calls body(entry of A, entry of B, its column).
template <class Body>
void for_each_term(const PatternRows& a, const PatternRows& b, Index row, Body body) {
  const i32* const a_columns = a.columns.raw();
  const i32* const b_offsets = b.offsets.raw();
  const i32* const b_columns = b.columns.raw();
  for (Index k = a.offsets.raw()[row], end = a.offsets.raw()[row + 1]; k < end; ++k) {
    for (Index e = b_offsets[a_columns[k]], b_end = b_offsets[a_columns[k] + 1]; e < b_end; ++e)
      body(k, e, b_columns[e]);
  }
}

}  // namespace

void count_on_cpu(Queue& queue, const PatternRows& a, const PatternRows& b, Pointer<i32> counts) {
  const Index longest_row = std::min(count_terms(queue, a, b).largest, b.cols);
  const Tables tables(queue, a, b, longest_row);
  for_each_row(queue, a.rows, tables, [&](Index row, Index thread, auto hashed) {
    Table<hashed> table(tables, thread, longest_row);
    for_each_term(a, b, row, [&](Index /*k*/, Index /*e*/, i32 column) { table.insert(column); });
    counts.raw()[row] = static_cast<i32>(table.size);
    table.clear();
  });
}

template <class T>
void fill_on_cpu(Queue& queue, const SparseRows<T>& a, const SparseRows<T>& b, const ProductRows<T>& c) {
  const Tables tables(queue, a.pattern, b.pattern, c.longest_row);
  const Array<T> all_sums(queue, tables.keys.size());
  queue.zero(all_sums.data(), all_sums.size());
  for_each_row(queue, a.pattern.rows, tables, [&](Index row, Index thread, auto hashed) {
    const i32 place = c.offsets.raw()[row];
    const i32 count = c.offsets.raw()[row + 1] - place;
    i32* const columns = c.columns.raw() + place;
    T* const values = c.values.raw() + place;
    T* const sums = all_sums.data().raw() + thread * tables.slots;
    const auto add = [sums, weights = a.values.raw(), terms = b.values.raw()](Index k, Index e, u32 slot) {
      sums[slot] = mul_add(weights[k], terms[e], sums[slot]);
    };
    Table<hashed> table(tables, thread, count);
    if (!hashed && c.order == RowOrder::as_it_is) {
      for_each_term(a.pattern, b.pattern, row, add);
    } else {
      for_each_term(a.pattern, b.pattern, row, [&](Index k, Index e, i32 column) { add(k, e, table.insert(column)); });
    }
    if (c.order != RowOrder::as_it_is) {
      for (i32 k = 0; k < count; ++k) columns[k] = table.keys[table.used[k]];
    }
    if (c.order == RowOrder::sorted) std::sort(columns, columns + count);
    for (i32 k = 0; k < count; ++k) values[k] = std::exchange(sums[table.find(columns[k])], T{});
    table.clear();
  });
}

#define INSTANTIATE(T) \
  template void fill_on_cpu(Queue&, const SparseRows<T>&, const SparseRows<T>&, const ProductRows<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl::spgemm
