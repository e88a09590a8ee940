// The true residual, in twice the working precision.
#pragma once

#include "blas/elements.hpp"
#include "sparse/csr.hpp"
#include "sparse/tiled.hpp"

namespace gabbro::impl {

// r = b - A x. With a's tiles, a very long row gets a whole group instead of one thread. A cautious element
// is never smaller than the bound on its own error.
template <class T>
void accurate_residual(Queue& queue, const AnyCsr<T>& a, const Tiles* tiles, Pointer<const T> x, Pointer<const T> b,
                       Pointer<T> r, bool cautious);

// r = b - A^H x, given of_transpose(x, b, r) for b - A^T x. Conjugating the vectors loses nothing.
template <class T, class Residual>
void residual_of_adjoint(Queue& queue, VectorView<const T> x, VectorView<const T> b, Pointer<T> r,
                         const Residual& of_transpose) {
  if (!has_imaginary<T>) return of_transpose(x.data(), b.data(), r);
  const auto conjugated = [&](VectorView<const T> from) {
    Array<T> to(queue, from.size());
    if (to.size() > 0) copy_part<T>(queue, Part::all, {as_column(from), true}, as_column(to.view()));
    return to;
  };
  const Array<T> plain(queue, b.size());
  of_transpose(conjugated(x).data(), conjugated(b).data(), plain.data());
  if (b.size() > 0) copy_part<T>(queue, Part::all, {as_column(plain.view()), true}, MatrixView<T>(r, b.size(), 1));
}

}  // namespace gabbro::impl
