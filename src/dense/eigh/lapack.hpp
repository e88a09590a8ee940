// The Hermitian eigenproblem through the system's LAPACK.
#pragma once

#include <optional>

#include "blas/level3.hpp"

namespace gabbro::impl::dense {

// A lies by columns, is finite, and its lower triangle's largest entry is about 1. It is overwritten, if `with_vectors`
// by those. Returns whether the iteration converged; or nothing, having touched nothing, where no LAPACK takes it.
template <class T>
std::optional<bool> eigh_by_lapack(Queue& queue, MatrixView<T> a, Pointer<RealOf<T>> values, bool with_vectors);

}  // namespace gabbro::impl::dense
