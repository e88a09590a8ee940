// The table of one instruction set.
#pragma once

#include "blas/cpu/multiply.hpp"
#include "blas/cpu/substitute.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS {

template <class T>
const Level3<T>& level3() {
  static constexpr Level3<T> own{.tile_rows = large::tile_rows<T>,
                                 .tile_cols = large::tile_cols,
                                 .multiply = large::multiply<T>,
                                 .substitute = large::substitute<T>};
  return own;
}

#define GABBRO_INSTANTIATE(T) template const Level3<T>& level3();
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)
#undef GABBRO_INSTANTIATE

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
