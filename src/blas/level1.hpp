// Level-1 BLAS on checked views of the queue's device. gabbro/blas.h defines each operation.
#pragma once

#include <gabbro/view.hpp>

#include "core/factor.hpp"
#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// y = alpha x + beta y. With beta = 0, y is not read.
template <class T>
void axpby(Queue& queue, Factor<T> alpha, VectorView<const T> x, Factor<T> beta, VectorView<T> y);

// The result lies on the device, or on the host, and then the call waits.
template <class T>
void nrm2(Queue& queue, VectorView<const T> x, Pointer<RealOf<T>> result);

}  // namespace gabbro::impl
