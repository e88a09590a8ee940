// The rigid motions of a body, which are the near null space of elasticity.
#pragma once

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// As gabbro_rigid_body_modes, for checked views. They may overlap.
template <class T>
void rigid_body_modes(Queue& queue, MatrixView<const RealOf<T>> coordinates, MatrixView<T> modes);

}  // namespace gabbro::impl
