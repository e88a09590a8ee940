#include "core/sort.hpp"

#include <bit>
#include <utility>

#include "core/scan.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(sort);

namespace {

template <class I>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(sort, float, I);
#include "core/sort.cl"
};

struct TileShape {
  Index threads;
  i32 items;  // Keys for each thread.
  i32 bits;   // Of a digit.

  [[nodiscard]] Index keys() const { return threads * items; }
  [[nodiscard]] Index shared_bytes() const {
    const Index counters = threads * ((Index{1} << bits) + 2);
    const Index totals = threads + 16;
    return 2 * (counters + totals + keys()) + keys();
  }
};

// A group of many threads needs narrow digits, as each thread has its own counters. A run of 20 digits is an odd
// number of words, which spreads the threads over the banks.
TileShape largest_tile(const DeviceTraits& traits) {
  TileShape shape = traits.group_size == 1 ? TileShape{1, 8192, 8} : TileShape{traits.group_size, 20, 5};
  while (shape.shared_bytes() > traits.shared_bytes && shape.bits > 1) {
    shape.items = std::max(1, shape.items * 3 / 5);
    --shape.bits;
  }
  return shape;
}

}  // namespace

template <class I>
void sort_pairs(Queue& queue, Array<I>& keys, Array<I>& values, Index limit) {
  const Index n = keys.size();
  if (n <= 1 || limit <= 1) return;

  TileShape shape = largest_tile(queue.traits());
  const auto key_bits = static_cast<i32>(std::bit_width(static_cast<u64>(limit - 1)));
  const i32 passes = (key_bits + shape.bits - 1) / shape.bits;
  shape.bits = (key_bits + passes - 1) / passes;

  const Grid grid{.groups = (n + shape.keys() - 1) / shape.keys(), .shared_bytes = shape.shared_bytes()};
  const Index counts = grid.groups << shape.bits;
  const Array<I> offsets(queue, counts + 1);
  Array<I> moved_keys(queue, n);
  Array<I> moved_values(queue, n);
  for (i32 shift = 0; shift < key_bits; shift += shape.bits) {
    launch(queue, grid,
           typename Kernels<I>::count_digits{.n = n,
                                             .items = shape.items,
                                             .shift = shift,
                                             .bits = shape.bits,
                                             .keys = keys.data(),
                                             .counts = offsets.data()});
    counts_to_offsets(queue, offsets.data(), counts);
    launch(queue, grid,
           typename Kernels<I>::move_pairs{.n = n,
                                           .items = shape.items,
                                           .shift = shift,
                                           .bits = shape.bits,
                                           .keys = keys.data(),
                                           .values = values.data(),
                                           .offsets = offsets.data(),
                                           .moved_keys = moved_keys.data(),
                                           .moved_values = moved_values.data()});
    std::swap(keys, moved_keys);
    std::swap(values, moved_values);
  }
}

template <class I>
Array<I> sort_keys(Queue& queue, Array<I>& keys, Index limit) {
  const Index n = keys.size();
  Array<I> positions(queue, n);
  launch_over(queue, n, typename Kernels<I>::number_positions{.n = n, .positions = positions.data()});
  sort_pairs(queue, keys, positions, limit);
  return positions;
}

template void sort_pairs(Queue&, Array<i32>&, Array<i32>&, Index);
template void sort_pairs(Queue&, Array<i64>&, Array<i64>&, Index);
template Array<i32> sort_keys(Queue&, Array<i32>&, Index);
template Array<i64> sort_keys(Queue&, Array<i64>&, Index);

}  // namespace gabbro::impl
