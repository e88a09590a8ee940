#include "precond/multigrid/cycle.hpp"

#include "blas/level3.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(cycle);

namespace multigrid {
namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(cycle, T, i32);
#include "precond/multigrid/cycle.cl"
};

}  // namespace

template <class T>
void Cycle<T>::multiply(const Level<T>& grid, Pointer<const T> x, Pointer<T> product) const {
  if (adjoint) {
    grid.a->apply_adjoint(queue, x, product, stop);
  } else {
    grid.a->apply(queue, x, product, stop);
  }
}

template <class T>
void Cycle<T>::sweep(const Level<T>& grid, std::size_t which, Pointer<const T> b, Pointer<const T> product,
                     Pointer<T> x) const {
  launch_over(queue, grid.a->rows(),
              typename Kernels<T>::sweep{.n = grid.a->rows(),
                                         .damping = grid.damping[which],
                                         .inverse_diagonal = grid.weights.inverse_diagonal.data(),
                                         .adjoint = adjoint ? 1 : 0,
                                         .b = b,
                                         .product = product,
                                         .x = x,
                                         .stop = stop});
}

// x += P A_next^-1 R (b - A x)
template <class T>
void Cycle<T>::correct(std::size_t index, Pointer<const T> b, Pointer<T> x, Pointer<T> product) const {
  const Level<T>& grid = hierarchy.grids[index];
  const Index n = grid.a->rows();
  multiply(grid, x, product);
  launch_over(queue, n, typename Kernels<T>::form_residual{.n = n, .b = b, .product = product, .stop = stop});
  if (grid.descent) return grid.descent->correct(queue, adjoint, product, x, stop);
  const Array<T> next_b(queue, grid.restriction->rows());
  const Array<T> next_x(queue, grid.restriction->rows());
  grid.restriction->apply(queue, product, next_b.data(), stop);
  solve(index + 1, next_b.data(), next_x.data());
  grid.prolongation->add_product(queue, next_x.data(), x, stop);
}

template <class T>
void Cycle<T>::between_outer_sweeps(std::size_t index, Pointer<const T> b, Pointer<T> x, Pointer<T> product) const {
  const Level<T>& grid = hierarchy.grids[index];
  for (std::size_t which = 1; which < grid.damping.size(); ++which) {
    multiply(grid, x, product);
    sweep(grid, which, b, product, x);
  }
  if (grid.prolongation || grid.descent) correct(index, b, x, product);
  for (std::size_t which = grid.damping.size() - 1; which > 0; --which) {
    multiply(grid, x, product);
    sweep(grid, which, b, product, x);
  }
  multiply(grid, x, product);
}

template <class T>
void Cycle<T>::solve(std::size_t index, Pointer<const T> b, Pointer<T> x) const {
  const Level<T>& grid = hierarchy.grids[index];
  const Index n = grid.a->rows();
  if (!grid.prolongation && hierarchy.inverse.size() > 0) {
    const MatrixView<const T> inverse(hierarchy.inverse.data(), n, n);
    impl::multiply<T>(queue, {adjoint ? inverse.transposed() : inverse, adjoint}, MatrixView<const T>(b, n, 1),
                      MatrixView<T>(x, n, 1));
    return;
  }
  const Array<T> product(queue, n);
  sweep(grid, 0, b, {}, x);
  between_outer_sweeps(index, b, x, product.data());
  sweep(grid, 0, b, product.data(), x);
}

#define INSTANTIATE(T) template struct Cycle<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace multigrid
}  // namespace gabbro::impl
