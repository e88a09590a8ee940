// Solves with a band's factors. A wide factor goes by panels, each of which is a triangular solve and a product.
#include "dense/band/blocks.hpp"
#include "dense/band/narrow.hpp"

namespace gabbro::impl::dense {
namespace {

constexpr Index panel_width = 64;

// As sweep_narrow. `room` holds a panel.
template <class T>
void sweep_wide(Queue& queue, const BandFactors<const T>& lu, Triangle factor, Op op, Pointer<const i32> pivots,
                MatrixView<T> b, Pointer<T> room) {
  const bool is_l = factor == Triangle::lower;
  for_each_block(b.rows(), panel_width, factor, op, [&](Index k, Index width) {
    // The panel has a triangle, and `reach` other rows below or above it.
    const Index reach = std::min(lu.reach(factor), is_l ? b.rows() - k - width : k);
    const Index top = is_l ? k : k - reach;
    const Index others = is_l ? k + width : top;
    const MatrixView<T> panel = take_block(queue, lu, top, k, width + reach, width, room);
    if (is_l) reorder_multipliers(queue, pivots + k, k, panel, Direction::forwards);
    const Triangular<T> triangle{panel.block(k - top, 0, width, width), factor,
                                 is_l ? Diagonal::unit : Diagonal::stored};
    const Input<T> coupling = panel.block(others - top, 0, reach, width);
    const MatrixView<T> own = b.block(k, 0, width, b.cols());
    const MatrixView<T> coupled = b.block(others, 0, reach, b.cols());

    if (op == Op::none) {
      if (is_l) interchange_rows(queue, b, pivots, k, k + width);
      solve_from_left(queue, triangle, own);
      subtract_product(queue, coupling, own, coupled);
    } else {
      subtract_product(queue, coupling.with(op), coupled, own);
      solve_from_left(queue, triangle.with(op), own);
      if (is_l) interchange_rows(queue, b, pivots, k, k + width, Direction::backwards);
    }
  });
}

}  // namespace

template <class T>
void gbtrs(Queue& queue, Op op, const Like<BandMatrixView<const T>>& lu, Pointer<const i32> pivots, MatrixView<T> b) {
  if (b.rows() == 0 || b.cols() == 0) return;
  const BandFactors<const T> factors(lu);
  const auto is_narrow = [&](Triangle factor) { return narrow_sweep_steps(queue, factors.reach(factor), b) > 0; };
  // U is at least as wide as L.
  const Array<T> room(queue, is_narrow(Triangle::upper) ? 0 : (panel_width + factors.above) * panel_width);
  const Triangle first = op == Op::none ? Triangle::lower : Triangle::upper;
  for (const Triangle factor : {first, opposite(first)}) {
    if (is_narrow(factor)) {
      sweep_narrow(queue, factors, factor, op, pivots, b);
    } else {
      sweep_wide(queue, factors, factor, op, pivots, b, room.data());
    }
  }
}

#define GABBRO_INSTANTIATE(T) \
  template void gbtrs<T>(Queue&, Op, const BandMatrixView<const T>&, Pointer<const i32>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
