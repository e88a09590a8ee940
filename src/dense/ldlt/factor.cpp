// Blocked LDL^T. Most of the work lands in a product after each panel.
#include "dense/ldlt/ldlt.hpp"
#include "dense/pivoting.hpp"
#include "dense/staging.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(ldlt_panel);

namespace dense {
namespace {

template <class T>
struct LdltKernels {
  GABBRO_PORTABLE_KERNELS(ldlt_panel, T, i32);
#include "dense/ldlt/panel.cl"
};

// Of L and W. A panel has one column less, which leaves room for a pair that starts in its last.
template <class T>
Index work_width(const Queue& queue, Index n) {
  const Index fitting = (staging_bytes(queue) - ballot_bytes(queue)) / Index{sizeof(T)};
  return std::min({fitting, n + 1, Index{65}});
}

// `ballots` has two sets: a launch reads one and writes the other.
template <class Kernel>
void take_stages(Queue& queue, const Grid& grid, Kernel kernel, i32 stages, Pointer<i32> ballots) {
  const i32 step = grid.groups == 1 ? stages : 1;
  for (kernel.first = 0; kernel.first < stages; kernel.first += step) {
    kernel.end = kernel.first + step;
    kernel.ballots = ballots + kernel.first % 2 * grid.groups;
    kernel.next_ballots = ballots + (kernel.first + 1) % 2 * grid.groups;
    launch(queue, grid, kernel);
  }
}

}  // namespace

template <class T>
void ldlt_factor(Queue& queue, const Ldlt<T>& ldlt, Pointer<i32> info, Arithmetic arithmetic) {
  using Kernel = typename LdltKernels<T>::take_stages;
  const Index n = ldlt.a.rows();
  if (n == 0) return queue.zero(info, 1);
  const bool downwards = ldlt.triangle == Triangle::lower;
  const Index width = work_width<T>(queue, n);
  // Even the last panels exchange whole rows.
  const Grid grid{.groups = panel_groups<Kernel>(queue, n),
                  .shared_bytes = width * Index{sizeof(T)} + ballot_bytes(queue)};
  const Workspace<T> workspace(queue, n, 2 * width + 2);
  const MatrixView<T> work = workspace.view();
  const Array<i32> rows(queue, 1 + 2 * grid.groups);
  Kernel kernel{.n = static_cast<i32>(n),
                .way = downwards ? 1 : -1,
                .hermitian = ldlt.hermitian ? 1 : 0,
                .a = ldlt.a.data(),
                .down = ldlt.a.row_stride(),
                .across = ldlt.a.col_stride(),
                .e = ldlt.e,
                .pivots = ldlt.pivots,
                .info = info,
                .work = work.data(),
                .pitch = work.col_stride(),
                .width = static_cast<i32>(width),
                .rival_row = rows.data()};

  queue.zero(info, 1);
  for (Index done = 0; done < n; done += width - 1) {
    const Index count = std::min(width - 1, n - done);
    queue.zero(work.data(), 2 * width * work.col_stride());
    kernel.start = static_cast<i32>(downwards ? done : n - 1 - done);
    take_stages(queue, grid, kernel, static_cast<i32>(count) * LdltKernels<T>::stages, rows.data() + 1);

    const Index rest = n - done - count;
    const Index top = downwards ? done + count : 0;
    subtract_product(queue, work.block(top, 0, rest, width), work.block(top, width, rest, width).transposed(),
                     ldlt.a.block(top, top, rest, rest), {part_of(ldlt.triangle), ldlt.hermitian, arithmetic});
  }
}

#define GABBRO_INSTANTIATE(T) template void ldlt_factor(Queue&, const Ldlt<T>&, Pointer<i32>, Arithmetic);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense
}  // namespace gabbro::impl
