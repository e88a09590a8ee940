// The portable products' arithmetic, for the tuned ones. A prelude is included first.
#pragma once

#include "sparse/tuned_arguments.hpp"

namespace gabbro::impl {

template <class T>
struct ProductSteps {
  GABBRO_KERNEL_TYPES(T, i32);
#include "core/factor.cl"
#include "sparse/product.cl"
};

}  // namespace gabbro::impl
