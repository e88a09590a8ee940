// A dense matrix as an operator, and any matrix as the direct solver's source.
#pragma once

#include "core/operator.hpp"
#include "solve/direct/solver.hpp"

namespace gabbro::impl::direct {

// For the Krylov methods. The view is checked, lies on the device or on the host, and outlives the result.
template <class T>
std::shared_ptr<const Operator<T>> dense_operator(const Queue& queue, const AnyView& a);

std::unique_ptr<Source> dense_source(const AnyView& a);

// For a dense copy of a matrix and for its factors.
bool has_room(const DeviceTraits& device, Index rows, Index cols, Index element_bytes);

// It makes a sparse matrix dense. A matrix-free operator is refused, and so is a matrix that would not fit.
template <class T>
std::unique_ptr<Source> operator_source(const Queue& queue, const std::shared_ptr<const Operator<T>>& a);

}  // namespace gabbro::impl::direct
