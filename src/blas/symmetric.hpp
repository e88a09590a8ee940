// Products with a symmetric or Hermitian matrix that is given by one triangle. Nothing here waits.
#pragma once

#include "blas/level3.hpp"

namespace gabbro::impl {

template <class T>
struct Mirrored {
  Input<T> matrix;
  Triangle stored;
  bool hermitian;  // Then the imaginary parts on the diagonal are not read.

  [[nodiscard]] Mirrored transposed() const { return {matrix.transposed(), opposite(stored), hermitian}; }
  // Its other triangle is A's.
  [[nodiscard]] Input<T> image() const { return hermitian ? matrix.adjoint() : matrix.transposed(); }
};

// C = alpha A B + beta C
template <class T>
void multiply_mirrored(Queue& queue, Like<Factor<T>> alpha, const Like<Mirrored<T>>& a, Like<Input<T>> b,
                       Like<Factor<T>> beta, MatrixView<T> c);

}  // namespace gabbro::impl
