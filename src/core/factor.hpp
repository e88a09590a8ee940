// A coefficient on its way to a kernel, which takes both members and calls coefficient() of core/factor.cl.
#pragma once

#include <gabbro/view.hpp>

namespace gabbro::impl {

template <class T>
struct Factor {
  T value{};
  Pointer<const T> on_device{};  // If not null, it holds the coefficient instead.

  static Factor at(Pointer<const T> pointer) {
    return pointer.on_host() ? Factor{*pointer.raw()} : Factor{{}, pointer};
  }
};

}  // namespace gabbro::impl
