// ILU(0) and its triangular solves as levels of steps. The steps of a level are independent.
#pragma once

#include <vector>

#include "krylov/batched/pattern.hpp"

namespace gabbro::impl::batched {

struct Schedule {
  std::vector<i32> level_starts;
  std::vector<EliminationStep> steps;
  std::vector<EliminationTerm> terms;
  i32 factor_levels = 0;  // The rest solve with L and with U. Each of the two parts starts with an empty level.

  [[nodiscard]] i32 levels() const { return static_cast<i32>(level_starts.size() - 1); }
};

// With `many_lanes` a long sum is cut into steps, each taken as soon as its operands are there. That changes no bit.
Schedule schedule_for(const SharedPattern& pattern, bool ilu0, bool many_lanes);

}  // namespace gabbro::impl::batched
