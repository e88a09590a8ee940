// A panel's reflectors are gathered as Q = I - W V^H, with Y = A W, so that the rest of A is updated by products.
// Each column still needs the product of that rest with a vector, which bounds the reduction.
#include "dense/schur/hessenberg.hpp"

#include "blas/elements.hpp"
#include "dense/schur/kernels.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense::schur {
namespace {

constexpr Index panel_width = 32;

template <class T>
class Panel {
 public:
  // The panel starts in `a`, which is what lies below the diagonal element of its first column, and to the right.
  Panel(Queue& queue, MatrixView<T> a, MatrixView<T> room, MatrixView<T> products)
      : queue_(queue),
        a_(a),
        rows_(a.rows()),
        width_(std::min(panel_width, rows_)),
        room_(room.block(0, 0, 3 * rows_, width_)),
        products_(products) {
    set_part(queue, Part::all, T{}, T{}, room_);
  }

  void factor(Pointer<T> tau) const {
    for (Index j = 0; j < width_; ++j) {
      const MatrixView<T> column = a_.block(0, j, rows_, 1);
      const MatrixView<T> overlaps = products_.block(0, 0, j, 1);
      if (j > 0) {
        subtract_product(queue_, y(0, j), adjoint(v(0, j).block(j - 1, 0, 1, j)), column);
        multiply(queue_, adjoint(w(0, j)), column, overlaps);
        subtract_product(queue_, v(0, j), overlaps, column);
      }
      const Index length = rows_ - j;
      const MatrixView<T> new_w = w(j, 1).block(j, 0, length, 1);
      launch(queue_, {.groups = 1},
             typename Kernels<T>::reflect_column{
                 .n = length, .x = column.data() + j, .tau = tau + j, .v = v(j, 1).data() + j, .w = new_w.data()});
      multiply(queue_, a_.block(0, j + 1, rows_, length), new_w, y(j, 1));
      if (j == 0) continue;
      multiply(queue_, adjoint(v(0, j).block(j, 0, length, j)), new_w, overlaps);
      subtract_product(queue_, room_.block(0, 0, 2 * rows_, j), overlaps, room_.block(0, j, 2 * rows_, 1));
    }
  }

  // `above` has the rows above the panel, from its second column on.
  void update(MatrixView<T> above) const {
    const MatrixView<T> weights = products_.block(0, 0, width_, above.rows()).transposed();
    multiply(queue_, above, w(0, width_), weights);
    subtract_product(queue_, weights, adjoint(v(0, width_)), above);

    const MatrixView<T> rest = a_.block(0, width_, rows_, a_.cols() - width_);
    const MatrixView<T> overlaps = products_.block(0, 0, width_, rest.cols());
    subtract_product(queue_, y(0, width_), adjoint(v(0, width_).block(width_ - 1, 0, rest.cols(), width_)), rest);
    multiply(queue_, adjoint(w(0, width_)), rest, overlaps);
    subtract_product(queue_, v(0, width_), overlaps, rest);
  }

 private:
  // Y and W lie above each other, so that one product corrects a new column of both.
  [[nodiscard]] MatrixView<T> y(Index first, Index count) const { return room_.block(0, first, rows_, count); }
  [[nodiscard]] MatrixView<T> w(Index first, Index count) const { return room_.block(rows_, first, rows_, count); }
  [[nodiscard]] MatrixView<T> v(Index first, Index count) const { return room_.block(2 * rows_, first, rows_, count); }

  Queue& queue_;
  MatrixView<T> a_;
  Index rows_;
  Index width_;
  MatrixView<T> room_;
  MatrixView<T> products_;
};

}  // namespace

template <class T>
void reduce_to_hessenberg(Queue& queue, MatrixView<T> a, Pointer<T> tau) {
  const Index n = a.rows();
  const Workspace<T> room(queue, 3 * n, panel_width);
  const Workspace<T> products(queue, panel_width, n);
  for (Index k = 0; k + 1 < n; k += panel_width) {
    const Panel<T> panel(queue, a.block(k + 1, k, n - k - 1, n - k), room.view(), products.view());
    panel.factor(tau + k);
    panel.update(a.block(0, k + 1, k + 1, n - k - 1));
  }
}

#define GABBRO_INSTANTIATE(T) template void reduce_to_hessenberg(Queue&, MatrixView<T>, Pointer<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense::schur
