// Recursive LU. Nearly all of the work lands in products and triangular solves.
#include "blas/interchange.hpp"
#include "blas/vendor/vendor.hpp"
#include "dense/cpu/lapack.hpp"
#include "dense/lu/lu.hpp"
#include "dense/lu/panel.hpp"
#include "dense/tuned/tuned.hpp"

namespace gabbro::impl::dense {
namespace {

template <class T>
struct Elimination {
  Queue& queue;
  MatrixView<T> a;
  Pointer<i32> pivots;
  Pointer<i32> info;
  Arithmetic arithmetic;
  LuPanels<T> panels;

  [[nodiscard]] MatrixView<T> columns(Index first, Index end, Index top = 0) const {
    return a.block(top, first, a.rows() - top, end - first);
  }

  // The columns from `first` up to `end`, which those to their left have updated.
  void factor(Index first, Index end) const {
    const Index leaves = (end - first + panels.width() - 1) / panels.width();
    if (leaves == 1) return panels.factor(columns(first, end, first), first, pivots, info);
    const Index middle = first + leaves / 2 * panels.width();
    factor(first, middle);
    update(first, middle, end);
    factor(middle, end);
    interchange_rows(queue, columns(first, middle), pivots, middle, end);
  }

  // Applies the factored columns before `middle` to those from there on.
  void update(Index first, Index middle, Index end) const {
    interchange_rows(queue, columns(middle, end), pivots, first, middle);
    const auto [a11, a12, a21, a22] = split(columns(first, end, first), middle - first);
    solve_from_left(queue, lower(a11, Diagonal::unit), a12, arithmetic);
    subtract_product(queue, a21, a12, a22, {.arithmetic = arithmetic});
  }
};

}  // namespace

template <class T>
void getrf(Queue& queue, MatrixView<T> a, Pointer<i32> pivots, Pointer<i32> info, Arithmetic arithmetic) {
  const Index steps = std::min(a.rows(), a.cols());
  if (steps == 0) return queue.zero(info, 1);
  if (getrf_by_lapack(queue, a, pivots, info)) return;
  vendor::prepare<T>(queue, a.rows() - steps / 2, a.cols() - steps / 2, steps);
  if (tuned::getrf(queue, a, pivots, info, arithmetic)) return;
  const Elimination<T> elimination{queue, a, pivots, info, arithmetic, {queue, a.rows()}};
  queue.zero(info, 1);
  elimination.factor(0, steps);
  if (a.cols() > steps) elimination.update(0, steps, a.cols());
}

#define GABBRO_INSTANTIATE(T) template void getrf(Queue&, MatrixView<T>, Pointer<i32>, Pointer<i32>, Arithmetic);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
