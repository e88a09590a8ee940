// The order in which LU and Cholesky take their columns.
#pragma once

#include <algorithm>
#include <array>

#include "blas/tuned/tuned.hpp"
#include "dense/tuned/arguments.hpp"

namespace gabbro::impl::dense::tuned {

using impl::tuned::addressable;

// Steps factor `inner` columns, and update no others. Above them blocks double in width, up to `outer`.
struct Blocks {
  Index inner;
  Index outer;
};

// A width that was measured on an H100, for a card that updates more or less in a panel's time.
inline Index scaled_width(const DeviceTraits& device, Index width) {
  return std::min(width, divide_up(width * device.compute_units, Index{132} * 64) * 64);
}

struct BlocksUpTo {
  Index rows;  // The last of a table serves all larger matrices too.
  Blocks blocks;
};

// A wider inner block needs more time for its update than a panel takes.
using BlockTable = std::array<BlocksUpTo, 3>;

inline Blocks blocks_for(const DeviceTraits& device, const BlockTable& table, Index rows) {
  const auto fits = [rows](const BlocksUpTo& row) { return rows <= row.rows; };
  const Blocks blocks = std::find_if(table.begin(), table.end() - 1, fits)->blocks;
  return {scaled_width(device, blocks.inner), scaled_width(device, blocks.outer)};
}

// Calls factor(first, end) for each inner block, and update(first, middle, end) to take the factored columns up to
// `middle` out of those from there to `end`.
template <class FactorBlock, class Update>
void in_blocks(Blocks blocks, Index first, Index end, const FactorBlock& factor, const Update& update) {
  while (end - first > blocks.inner) {
    const Index middle = first + std::min(blocks.outer, divide_up(end - first, 2 * blocks.inner) * blocks.inner);
    in_blocks(blocks, first, middle, factor, update);
    update(first, middle, end);
    first = middle;
  }
  factor(first, end);
}

template <class T>
Step<T> step_of(MatrixView<T> a, Pointer<i32> info, Index previous, Index first, Index block_end) {
  return {.a = a.data().raw(),
          .row_stride = static_cast<i32>(a.row_stride()),
          .col_stride = static_cast<i32>(a.col_stride()),
          .rows = static_cast<i32>(a.rows()),
          .cols = static_cast<i32>(a.cols()),
          .first = static_cast<i32>(first),
          .width = static_cast<i32>(std::min<Index>(step_width<T>, block_end - first)),
          .previous = static_cast<i32>(previous),
          .block_end = static_cast<i32>(block_end),
          .panel_groups = 0,
          .group_rows = 0,
          .info = info.raw()};
}

template <class T, class Shared>
Index step_shared_bytes(Index group_rows) {
  return step_block_bytes<T> + Index{sizeof(Shared)} +
         Index{sizeof(T)} * step_width<T> * staging_pitch(static_cast<int>(group_rows));
}

// The most rows of a panel, up to one for each thread, that a group has room for.
template <class T, class Shared>
Index most_group_rows(const DeviceTraits& device, Index threads) {
  while (threads > 0 && step_shared_bytes<T, Shared>(threads) > device.shared_bytes) threads -= cuda::warp_size;
  return threads;
}

// How many bands of 16 rows a step updates beside its panel.
template <class T>
Index bands_of(const Step<T>& step) {
  if (step.previous == step.first) return 0;
  return divide_up(step.block_end - step.first - step.width, step_span<T>) * divide_up(step.rows - step.first, 16);
}

}  // namespace gabbro::impl::dense::tuned
