// The inverse of a triangular matrix.
#pragma once

#include <algorithm>

#include "blas/elements.hpp"
#include "blas/level3.hpp"

namespace gabbro::impl::dense {

// Solves X A = I, so that X A - I is small. Each of a few blocks of rows leaves out the columns where it stays zero.
template <class T>
void invert_triangle(Queue& queue, const Like<Triangular<T>>& a, MatrixView<T> x) {
  const Index n = a.order();
  const Index height = (n + 1023) / 1024 * 128;
  set_part(queue, Part::all, make<T>(0), make<T>(1), x);
  for (Index top = 0; top < n; top += height) {
    const Index bottom = std::min(n, top + height);
    const Index left = a.triangle == Triangle::lower ? 0 : top;
    const Index width = a.triangle == Triangle::lower ? bottom : n - top;
    solve_from_right(queue, a.on_diagonal(left, width), x.block(top, left, bottom - top, width));
  }
}

}  // namespace gabbro::impl::dense
