// Where the tuned kernels for a panel of QR leave its reflectors.
#pragma once

#include "runtime/cuda/geometry.hpp"

namespace gabbro::impl {

template <class T>
struct PanelReflectors {
  T* tau;
  T* v;
  i64 v_leading;
  i32 v_rows;
  T* t;
  i64 t_leading;
};

}  // namespace gabbro::impl
