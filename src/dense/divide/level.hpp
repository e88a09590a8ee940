// The host's side of level.cl.
#pragma once

#include "blas/region.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(dense_divide);

namespace dense {

template <class R>
struct DivideKernels {
  GABBRO_PORTABLE_KERNELS(dense_divide, R, i32);
#include "dense/divide/divide.cl"
};

template <class R>
struct MergeLevel {
  i32 n;
  i32 unit;
  i32 units;
  i32 halves;
  Pointer<R> reals;
  Pointer<i32> integers;
  Pointer<i32> counts;

  [[nodiscard]] Index merges() const { return divide_up(halves, 2); }
  [[nodiscard]] Index largest_half() const { return std::min<Index>(n, unit * divide_up(units, halves)); }
  [[nodiscard]] Index start_of_half(Index which) const {
    return DivideKernels<R>::start_of_half(n, unit, units, halves, static_cast<i32>(which));
  }

  // The kernel with those of these members that it has.
  template <class Kernel>
  [[nodiscard]] Kernel given_to(Kernel kernel) const {
    kernel.n = n;
    if constexpr (requires { kernel.halves; }) {
      kernel.unit = unit;
      kernel.units = units;
      kernel.halves = halves;
    }
    if constexpr (requires { kernel.reals; }) kernel.reals = reals;
    if constexpr (requires { kernel.integers; }) kernel.integers = integers;
    if constexpr (requires { kernel.counts; }) kernel.counts = counts;
    return kernel;
  }
};

}  // namespace dense
}  // namespace gabbro::impl
