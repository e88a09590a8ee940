// The sparse products, written for the CPU.
#pragma once

#include <span>

#include "runtime/queue.hpp"
#include "sparse/tuned_arguments.hpp"

namespace gabbro::impl {

// Products with one matrix, which is read from memory once for all. Returns how many partials each dot has.
template <class T>
Index multiply_sliced_on_cpu(Queue& queue, int encoding, std::span<const SlicedArguments<T>> products);

template <class T, class I>
void multiply_tiled_on_cpu(Queue& queue, const TiledArguments<T, I>& arguments);

}  // namespace gabbro::impl
