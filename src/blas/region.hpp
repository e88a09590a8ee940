// A part of a matrix as kernels are given it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "blas/operand.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

inline Index divide_up(Index n, Index by) { return (n + by - 1) / by; }

// The least power of two that reaches n, but at most `limit`.
inline i32 power_reaching(Index n, Index limit) {
  return static_cast<i32>(std::bit_ceil(static_cast<u64>(std::clamp<Index>(n, 1, limit))));
}

// Whether a walk down the columns takes the shorter steps through memory.
template <class T>
bool by_columns(const MatrixView<T>& a) {
  if (a.rows() == 1 || a.cols() == 1) return a.cols() == 1;
  return std::abs(a.row_stride()) <= std::abs(a.col_stride());
}

// The elements (i, j) with least <= i - j <= most.
struct Region {
  Index rows;
  Index cols;
  Index least;
  Index most;

  template <class T>
  static Region of(const MatrixView<T>& a, Part part = Part::all) {
    return {a.rows(), a.cols(), part == Part::lower ? 0 : -a.cols(), part == Part::upper ? 0 : a.rows()};
  }

  [[nodiscard]] bool empty() const { return rows == 0 || cols == 0; }
  [[nodiscard]] Region transposed() const { return {cols, rows, -most, -least}; }

  // Of a triangle.
  [[nodiscard]] Region without_diagonal() const { return {rows, cols, least == 0 ? 1 : least, most == 0 ? -1 : most}; }
};

// Sets the TILES of a kernel of blas/tiles.cl, and returns how many there are. `crossed` is for a kernel that also
// walks a matrix of the other order.
template <class Kernel>
Index set_tiles(const Queue& queue, Kernel& kernel, const Region& region, bool crossed = false) {
  const Index area = region.rows * region.cols < (Index{1} << 22) ? 1024 : 4096;
  const Index tallest = crossed ? area / power_reaching(region.cols, area == 1024 ? 32 : 64) : area;
  kernel.rows = region.rows;
  kernel.cols = region.cols;
  kernel.least = region.least;
  kernel.most = region.most;
  kernel.height = power_reaching(region.rows, tallest);
  kernel.width = static_cast<i32>(area / kernel.height);
  // With 8 lanes down, a warp covers whole 32-byte sectors in both directions, and needs no shared memory.
  const Index lanes = crossed && region.cols >= 32 ? std::min(8, kernel.height / 4) : kernel.height / 4;
  kernel.lanes = power_reaching(lanes, queue.traits().group_size);
  return divide_up(region.rows, kernel.height) * divide_up(region.cols, kernel.width);
}

template <class Kernel>
void launch_on_tiles(Queue& queue, Kernel kernel, const Region& region, bool crossed = false) {
  if (region.empty()) return;
  const Index tiles = set_tiles(queue, kernel, region, crossed);
  const bool on_cpu = queue.traits().backend == Backend::cpu;
  const Index most = on_cpu ? cpu_groups_for(queue, region.rows * region.cols) : Index{1} << 22;
  launch(queue, {.groups = std::min(tiles, most)}, kernel);
}

}  // namespace gabbro::impl
