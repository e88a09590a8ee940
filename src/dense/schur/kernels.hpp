// The kernels of the nonsymmetric eigenproblem, for the host code that launches them.
#pragma once

#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(dense_schur);

namespace dense::schur {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(dense_schur, T, i32);
#include "dense/schur/schur.cl"
};

}  // namespace dense::schur
}  // namespace gabbro::impl
