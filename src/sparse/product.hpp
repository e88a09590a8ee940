// One sparse product, as every storage takes it.
#pragma once

#include "core/factor.hpp"
#include "core/operator.hpp"
#include "sparse/tuned_arguments.hpp"

namespace gabbro::impl {

// y = alpha A x + beta y, on contiguous vectors. With beta = 0, y is not read.
template <class T>
struct Product {
  Pointer<const T> x;
  Pointer<T> y;
  Factor<T> alpha{make<T>(1)};
  Factor<T> beta{};
  bool conjugate = false;  // Of A's entries.
  ProductDots<T> dots{};   // Wanted if w is not null.
  StopFlag stop{};

  [[nodiscard]] RawProduct<T> raw() const {
    return {.alpha = alpha.value,
            .beta = beta.value,
            .alpha_on_device = alpha.on_device.raw(),
            .beta_on_device = beta.on_device.raw(),
            .x = x.raw(),
            .y = y.raw(),
            .w = dots.w.raw(),
            .w_dot_y = dots.w_dot_y.raw(),
            .y_dot_y = dots.y_dot_y.raw(),
            .stop = stop.raw(),
            .conjugated = conjugate ? 1 : 0};
  }
};

}  // namespace gabbro::impl
