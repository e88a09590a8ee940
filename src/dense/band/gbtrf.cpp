// Band LU. A wide band goes by panels, each of which is a dense LU and a product.
#include "dense/band/blocks.hpp"
#include "dense/band/narrow.hpp"
#include "dense/lu/lu.hpp"

namespace gabbro::impl::dense {
namespace {

// The band cuts a corner off a panel and off the rows of U beside it, so these two are taken out. What they update lies
// wholly inside.
template <class T>
class WideBand {
 public:
  WideBand(Queue& queue, const BandFactors<T>& lu)
      : queue_(&queue),
        lu_(lu),
        step_(std::min<Index>(lu.steps(), lu.below < 256 ? 32 : 64)),
        panel_(queue, std::min(step_ + lu.below, lu.a.rows()) * step_),
        beside_(queue, step_ * lu.above),
        panel_info_(queue, 1) {}

  void factor(Pointer<i32> pivots, Pointer<i32> info) const {
    for_each_block(lu_.steps(), step_, Triangle::lower, Op::none, [&](Index k, Index width) {
      const Index rows = std::min(width + lu_.below, lu_.a.rows() - k);
      const MatrixView<T> panel = take_block(*queue_, lu_, k, k, rows, width, panel_.data());
      getrf(*queue_, panel, pivots + k, panel_info_.data());
      update(k, panel, pivots + k);
      reorder_multipliers(*queue_, pivots + k, 0, panel, Direction::backwards);
      put_block(*queue_, lu_, k, k, panel);
      record_pivots(*queue_, lu_, k, width, panel_info_.data(), pivots + k, info);
    });
  }

 private:
  void update(Index k, MatrixView<T> panel, Pointer<const i32> pivots) const {
    const Index next = k + panel.cols();
    const Index cols = std::min(lu_.above, lu_.a.cols() - next);
    if (cols == 0) return;
    const Quarters<T> l = split(panel, panel.cols());
    const MatrixView<T> u = take_block(*queue_, lu_, k, next, panel.cols(), cols, beside_.data());
    const MatrixView<T> rest = lu_.a.block(next, next, l.a21.rows(), cols);
    exchange_rows(*queue_, pivots, u, rest);
    solve_from_left(*queue_, lower(l.a11, Diagonal::unit), u);
    subtract_product(*queue_, l.a21, u, rest);
    put_block(*queue_, lu_, k, next, u);
  }

  Queue* queue_;
  BandFactors<T> lu_;
  Index step_;
  Array<T> panel_;
  Array<T> beside_;
  Array<i32> panel_info_;
};

}  // namespace

template <class T>
void gbtrf(Queue& queue, const BandMatrixView<T>& a, Pointer<i32> pivots, Pointer<i32> info) {
  const BandFactors<T> lu(a);
  if (lu.steps() == 0) return queue.zero(info, 1);
  const auto prepare = [&] {
    queue.zero(info, 1);
    copy_diagonals(queue, -lu.above, -a.upper() - 1, {}, lu.a);
  };
  if (narrow_steps(queue, lu) > 0) {
    prepare();
    factor_narrow(queue, lu, pivots, info);
  } else {
    const WideBand<T> wide(queue, lu);
    prepare();
    wide.factor(pivots, info);
  }
}

#define GABBRO_INSTANTIATE(T) template void gbtrf(Queue&, const BandMatrixView<T>&, Pointer<i32>, Pointer<i32>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
