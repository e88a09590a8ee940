// Triangular solves.
#include "batched/blas/blas.hpp"
#include "blas/level3.hpp"

namespace gabbro::impl {

template <class T>
void solve_from_left(Queue& queue, Like<Triangular<T>> a, MatrixView<T> b, Arithmetic /*arithmetic*/) {
  if (b.rows() == 0 || b.cols() == 0) return;
  const auto form = a.triangle == Triangle::lower ? batched::Form::lower : batched::Form::upper;
  batched::solve_with_factors<T>(queue, {1}, {form, a.matrix.conjugated, a.diagonal}, constant<T>(1),
                                 {a.matrix.view, 1, 0}, {}, {b, 1, 0});
}

#define GABBRO_INSTANTIATE(T) template void solve_from_left<T>(Queue&, Triangular<T>, MatrixView<T>, Arithmetic);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
