// The inverse is Y^H Y, where Y is the inverse of L.
#include "dense/cholesky/cholesky.hpp"
#include "dense/triangular_inverse.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense {

template <class T>
void potri(Queue& queue, Triangle triangle, Like<MatrixView<const T>> factor, MatrixView<T> inverse) {
  const Index n = factor.rows();
  const Index step = std::min<Index>(n, n > 2048 ? 512 : 128);
  const Workspace<T> corner(queue, step, step);
  invert_triangle(queue, triangle == Triangle::lower ? lower(factor) : upper(factor).adjoint(), inverse);

  // A block of columns takes only Y's rows from its own on, so the upper triangle can grow beside what is left of Y.
  for (Index k = 0; k < n; k += step) {
    const Index width = std::min(step, n - k);
    const MatrixView<T> own = inverse.block(k, k, n - k, width);
    const MatrixView<T> square = corner.view().block(0, 0, width, width);
    multiply(queue, adjoint(inverse.block(k, 0, n - k, k)), own, inverse.block(0, k, k, width));
    multiply(queue, adjoint(own), own, square, {.part = Part::upper});
    copy_part(queue, Part::upper, square, inverse.block(k, k, width, width));
  }
  mirror(queue, true, Triangle::upper, inverse);
}

#define GABBRO_INSTANTIATE(T) template void potri<T>(Queue&, Triangle, MatrixView<const T>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
