// Scales that bring a matrix's rows and columns to one size, found on the device.
#pragma once

#include "sparse/narrow.hpp"

namespace gabbro::impl {

template <class T>
struct Equilibration {
  Array<RealOf<T>> row_scale;
  Array<RealOf<T>> col_scale;
};

// As gabbro_sparse_equilibrate. It waits.
template <class T>
Equilibration<T> equilibrate(Queue& queue, const NarrowCsr<T>& a);

}  // namespace gabbro::impl
