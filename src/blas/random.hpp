// Random matrices.
#pragma once

#include <gabbro/elementwise.hpp>

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// Element (i, j) depends on the distribution, the seed, i and j alone. It does not wait.
template <class T>
void fill_random(Queue& queue, Distribution distribution, u64 seed, MatrixView<T> a);

}  // namespace gabbro::impl
