// The ways to solve that suit a problem and the caller's options, the likeliest first.
#pragma once

#include <vector>

#include "solve/choice/costs.hpp"

namespace gabbro::impl::solve {

struct Wishes {
  Method method = Method::automatic;
  Precond precond = Precond::automatic;
  bool forbid_direct = false;
  bool may_be_dense = false;  // There is room for it, and no null space.
  bool modes_given = false;
  double reduction = 0;  // Of the residual, in a usual solve.

  [[nodiscard]] bool settle_it() const { return method != Method::automatic && precond != Precond::automatic; }
};

// It is never empty. The direct rungs come last.
std::vector<Rung> ladder_for(const Wishes& wishes, const Shape& shape, const Survey& survey, const Costs& costs);

}  // namespace gabbro::impl::solve
