// The table of one instruction set. The including file chooses it, and names its namespace and its vectors' size.
#pragma once

#include "batched/cpu/cholesky.hpp"
#include "batched/cpu/lanes.hpp"
#include "batched/cpu/lu.hpp"
#include "batched/cpu/multiply.hpp"
#include "batched/cpu/solve.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS {

template <class T>
i64 factor_scratch(i64 rows, i64 cols) {
  const i64 together = (std::min<i64>(rows, most_lane_order) + 1) * std::min<i64>(cols, most_lane_order);
  return std::max(together * parts<T> * lanes<T>, lu_scratch<T>(rows, cols));
}

template <class T>
const Routines<T>& routines() {
  static constexpr Routines<T> own{.lanes = lanes<T>,
                                   .factor_scratch = factor_scratch<T>,
                                   .lu_together = lu_together<T>,
                                   .lu_alone = lu_alone<T>,
                                   .cholesky_together = cholesky_together<T>,
                                   .cholesky_alone = cholesky_alone<T>,
                                   .solve_scratch = solve_scratch<T>,
                                   .solve_together = solve_together<T>,
                                   .solve_alone = solve_alone<T>,
                                   .product_scratch = product_scratch<T>,
                                   .multiply_together = multiply_together<T>,
                                   .multiply_alone = multiply_alone<T>};
  return own;
}

#define GABBRO_INSTANTIATE(T) template const Routines<T>& routines();
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)
#undef GABBRO_INSTANTIATE

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
