// Deals a product out to the threads, in blocks of the result. Each packs its own factors, so none waits for another.
#include <atomic>
#include <cstdlib>

#include "blas/cpu/cpu.hpp"
#include "blas/cpu/kernels.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl::cpu {
namespace {

Index pieces(Index size, Index piece) { return (size + piece - 1) / piece; }

template <class T>
T value_of(Factor<T> factor) {
  return factor.on_device ? *factor.on_device.raw() : factor.value;
}

template <class T>
BlockProduct<T> transposed(BlockProduct<T> p) {
  std::swap(p.rows, p.cols);
  std::swap(p.a, p.b);
  std::swap(p.conjugate_a, p.conjugate_b);
  p.a = p.a.transposed();
  p.b = p.b.transposed();
  p.c = p.c.transposed();
  if (p.part != Part::all) p.part = p.part == Part::lower ? Part::upper : Part::lower;
  return p;
}

// Calls work(task, packed) for each task, on whichever thread comes free. The bits do not depend on which.
template <class R, class Work>
void deal(Queue& queue, Index threads, Index tasks, const Work& work) {
  auto& room = queue.state<PackingRoom>();
  threads = std::min(threads, tasks);
  room.grow_to(threads);
  std::atomic<Index> next = 0;
  launch_on_cpu(queue, threads, [&](HostGroup group) {
    for (Index task = next++; task < tasks; task = next++) work(task, room.part<R>(group.id));
  });
}

// The blocks are as square as can be, which packs least, and come in whole rounds of the threads.
template <class T>
void multiply_blocks(Queue& queue, Index threads, const BlockProduct<T>& whole) {
  const Level3<T>& kernels = widest_level3<T>();
  Index down = 1;
  Index across = pieces(whole.cols, packed_cols);
  const Index wanted = threads > 1 && whole.part != Part::all ? 6 * threads : pieces(across, threads) * threads;
  Index least_time = 0;
  for (Index columns = across; columns <= wanted; ++columns) {
    const Index rows = pieces(wanted, columns);
    const Index height = pieces(whole.rows, rows * kernels.tile_rows) * kernels.tile_rows;
    const Index width = pieces(whole.cols, columns * kernels.tile_cols) * kernels.tile_cols;
    constexpr Index packing_cost = 24;  // Of an element, in multiplications.
    const Index time = pieces(rows * columns, threads) * (height * width + packing_cost * (height + width));
    if (least_time > 0 && time >= least_time) continue;
    least_time = time;
    down = rows;
    across = columns;
  }

  const Index height = pieces(whole.rows, down * kernels.tile_rows) * kernels.tile_rows;
  const Index width = pieces(whole.cols, across * kernels.tile_cols) * kernels.tile_cols;
  down = pieces(whole.rows, height);
  deal<RealOf<T>>(queue, threads, down * pieces(whole.cols, width), [&](Index task, RealOf<T>* packed) {
    const Index top = task % down * height;
    const Index left = task / down * width;
    BlockProduct<T> block = whole;
    block.rows = std::min(height, whole.rows - top);
    block.cols = std::min(width, whole.cols - left);
    block.a = whole.a.from(top, 0);
    block.b = whole.b.from(0, left);
    block.c = whole.c.from(top, left);
    block.diagonal = top - left;
    if (whole.part == Part::lower && left >= top + block.rows) return;
    if (whole.part == Part::upper && top >= left + block.cols) return;
    kernels.multiply(block, packed);
  });
}

// For a small result of long sums. Each thread sums a slice, the first into C, and the slices are then added in order.
template <class T>
void multiply_slices(Queue& queue, Index threads, const BlockProduct<T>& whole) {
  const Level3<T>& kernels = widest_level3<T>();
  const Index depth = pieces(whole.depth, threads);
  const Index slices = pieces(whole.depth, depth);
  const Index size = whole.rows * whole.cols;
  std::vector<T> sums(static_cast<std::size_t>((slices - 1) * size));
  deal<RealOf<T>>(queue, threads, slices, [&](Index slice, RealOf<T>* packed) {
    BlockProduct<T> block = whole;
    block.depth = std::min(depth, whole.depth - slice * depth);
    block.a = whole.a.from(0, slice * depth);
    block.b = whole.b.from(slice * depth, 0);
    if (slice > 0) {
      block.c = {sums.data() + (slice - 1) * size, 1, whole.rows};
      block.beta = {};
    }
    kernels.multiply(block, packed);
  });
  deal<RealOf<T>>(queue, threads, whole.cols, [&](Index j, RealOf<T>* /*packed*/) {
    const Index first = whole.part == Part::lower ? j : 0;
    const Index end = whole.part == Part::upper ? std::min(j + 1, whole.rows) : whole.rows;
    for (Index slice = 1; slice < slices; ++slice) {
      const T* column = sums.data() + (slice - 1) * size + j * whole.rows;
      for (Index i = first; i < end; ++i) whole.c(i, j) += column[i];
    }
  });
}

}  // namespace

template <class T>
bool gemm(Queue& queue, Like<Factor<T>> alpha, Like<Input<T>> a, Like<Input<T>> b, Like<Factor<T>> beta,
          MatrixView<T> c, GemmMode mode) {
  if (!queue.tuned_for(Backend::cpu) || std::min(c.rows(), c.cols()) < 2 || a.cols() == 0) return false;
  if (is_zero(value_of(alpha))) return false;
  BlockProduct<T> whole{.rows = c.rows(),
                        .cols = c.cols(),
                        .depth = a.cols(),
                        .alpha = value_of(alpha),
                        .beta = value_of(beta),
                        .a = strided(a.view),
                        .b = strided(b.view),
                        .conjugate_a = a.conjugated,
                        .conjugate_b = b.conjugated,
                        .c = strided(c),
                        .part = mode.part,
                        .real_diagonal = has_imaginary<T> && mode.real_diagonal && mode.part != Part::all,
                        .diagonal = 0};
  if (std::abs(c.row_stride()) > std::abs(c.col_stride())) whole = transposed(whole);

  // Waking a thread pays for about so many multiplications.
  constexpr double least_work = has_imaginary<T> ? 3e4 : 1.2e5;
  const Index size = c.rows() * c.cols();
  const double work = static_cast<double>(size) * static_cast<double>(whole.depth + 8);
  const auto threads = static_cast<Index>(std::clamp(work / least_work, 1.0, static_cast<double>(threads_of(queue))));
  const bool long_sums = whole.depth >= 4 * std::max(whole.rows, whole.cols) && whole.depth >= 64 * threads;
  if (threads > 1 && long_sums && whole.cols <= packed_cols && size * Index{sizeof(T)} <= Index{1} << 19) {
    multiply_slices(queue, threads, whole);
  } else {
    multiply_blocks(queue, threads, whole);
  }
  return true;
}

#define GABBRO_INSTANTIATE(T) \
  template bool gemm<T>(Queue&, Factor<T>, Input<T>, Input<T>, Factor<T>, MatrixView<T>, GemmMode);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::cpu
