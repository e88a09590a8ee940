// The QR kernels, for the host code that launches them.
#pragma once

#include "dense/qr/leaf_shape.h"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(dense_qr);

namespace dense {

template <class T>
struct QrKernels {
  GABBRO_PORTABLE_KERNELS(dense_qr, T, i32);
#include "dense/qr/qr.cl"
};

}  // namespace dense
}  // namespace gabbro::impl
