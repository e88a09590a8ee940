// Picks the kernel for a product.
#include "batched/blas/blas.hpp"
#include "blas/cpu/cpu.hpp"
#include "blas/level3.hpp"
#include "blas/vendor/vendor.hpp"

namespace gabbro::impl {

template <class T>
void gemm(Queue& queue, Like<Factor<T>> alpha, Like<Input<T>> a, Like<Input<T>> b, Like<Factor<T>> beta,
          MatrixView<T> c, GemmMode mode) {
  if (c.rows() == 0 || c.cols() == 0) return;
  if (vendor::gemm<T>(queue, alpha, a, b, beta, c, mode)) return;
  if (cpu::gemm<T>(queue, alpha, a, b, beta, c, mode)) return;
  const Index square = mode.part == Part::all ? 0 : std::min(c.rows(), c.cols());
  const auto part = [&](Index i, Index j, Index m, Index n, Part which) {
    batched::multiply<T>(
        queue, {1},
        {a.conjugated, b.conjugated, static_cast<batched::Part>(which), mode.real_diagonal && which != Part::all},
        alpha, {a.view.block(i, 0, m, a.cols()), 1, 0}, {b.view.block(0, j, b.rows(), n), 1, 0}, beta,
        {c.block(i, j, m, n), 1, 0});
  };
  if (square == 0) return part(0, 0, c.rows(), c.cols(), Part::all);
  part(0, 0, square, square, mode.part);
  if (mode.part == Part::lower && c.rows() > square) part(square, 0, c.rows() - square, square, Part::all);
  if (mode.part == Part::upper && c.cols() > square) part(0, square, square, c.cols() - square, Part::all);
}

#define GABBRO_INSTANTIATE(T) \
  template void gemm<T>(Queue&, Factor<T>, Input<T>, Input<T>, Factor<T>, MatrixView<T>, GemmMode);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
