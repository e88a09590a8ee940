#include "blas/symmetric.hpp"

#include "blas/elements.hpp"
#include "blas/products.hpp"

namespace gabbro::impl {
namespace {

// Blocks on the diagonal of up to this order are filled in, so that they are general matrices.
constexpr Index filled_order = 1024;

// One pass over the triangle for itself, and one for its mirror image.
template <class T>
void multiply_few_columns(Queue& queue, const Mirrored<T>& a, const Input<T>& b, ProductResult<T> result) {
  multiply_thin(queue, a.matrix, b, result, {part_of(a.stored), a.hermitian ? DiagonalUse::real : DiagonalUse::stored});
  result.beta = constant<T>(1);
  multiply_thin(queue, a.image(), b, result, {part_of(opposite(a.stored)), DiagonalUse::zeros});
}

}  // namespace

template <class T>
void multiply_mirrored(Queue& queue, Like<Factor<T>> alpha, const Like<Mirrored<T>>& a, Like<Input<T>> b,
                       Like<Factor<T>> beta, MatrixView<T> c) {
  const Index order = c.rows();
  if (order == 0 || c.cols() == 0) return;
  if (is_constant(alpha, 0)) return scale_part(queue, Part::all, beta, c);
  if (c.cols() <= thin_columns) return multiply_few_columns<T>(queue, a, b, {alpha, beta, c});

  const Input<T> below = a.stored == Triangle::lower ? a.matrix : a.image();
  const Input<T> above = a.stored == Triangle::lower ? a.image() : a.matrix;
  const Index step = std::min(order, filled_order);
  const Array<T> workspace(queue, step * step);
  for (Index first = 0; first < order; first += step) {
    const Index size = std::min(step, order - first);
    const Index end = first + size;
    const MatrixView<T> filled(workspace.data(), size, size);
    copy_part(queue, Part::lower, below.block(first, first, size, size), filled);
    mirror(queue, a.hermitian, Triangle::lower, filled);

    const MatrixView<T> rows = c.block(first, 0, size, c.cols());
    const auto add = [&](const Input<T>& part, Index from, const Factor<T>& of_old) {
      gemm(queue, alpha, part, b.block(from, 0, part.cols(), b.cols()), of_old, rows);
    };
    add(filled, first, beta);
    add(below.block(first, 0, size, first), 0, constant<T>(1));
    add(above.block(first, end, size, order - end), end, constant<T>(1));
  }
}

#define GABBRO_INSTANTIATE(T) \
  template void multiply_mirrored<T>(Queue&, Factor<T>, const Mirrored<T>&, Input<T>, Factor<T>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
