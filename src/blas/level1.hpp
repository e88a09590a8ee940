// Level-1 BLAS on checked views of the queue's device. gabbro/blas.h defines each operation.
#pragma once

#include <gabbro/view.hpp>

#include "core/factor.hpp"
#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// y = alpha x + beta y. With beta = 0, y is not read. x may be y itself.
template <class T>
void axpby(Queue& queue, Factor<T> alpha, VectorView<const T> x, Factor<T> beta, VectorView<T> y);

template <class T>
void swap_elements(Queue& queue, VectorView<T> x, VectorView<T> y);

template <class T>
void rot(Queue& queue, VectorView<T> x, VectorView<T> y, Factor<RealOf<T>> c, Factor<T> s);

// A reduction's result lies on the device, or on the host, and then the call waits.
template <class T>
void dot(Queue& queue, VectorView<const T> x, VectorView<const T> y, Pointer<T> result);

template <class T>
void dotu(Queue& queue, VectorView<const T> x, VectorView<const T> y, Pointer<T> result);

template <class T>
void nrm2(Queue& queue, VectorView<const T> x, Pointer<RealOf<T>> result);

template <class T>
void asum(Queue& queue, VectorView<const T> x, Pointer<RealOf<T>> result);

template <class T>
void iamax(Queue& queue, VectorView<const T> x, Pointer<i64> result);

}  // namespace gabbro::impl
