// The true residual, in twice the working precision.
#pragma once

#include "sparse/csr.hpp"
#include "sparse/tiled.hpp"

namespace gabbro::impl {

// r = b - A x. With a's tiles, a very long row gets a whole group instead of one thread. A cautious element
// is never smaller than the bound on its own error.
template <class T>
void accurate_residual(Queue& queue, const AnyCsr<T>& a, const Tiles* tiles, Pointer<const T> x, Pointer<const T> b,
                       Pointer<T> r, bool cautious);

}  // namespace gabbro::impl
