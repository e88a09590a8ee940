// What a solver would begin with, found without its set-up.
#pragma once

#include <memory>

#include "solve/direct/solver.hpp"
#include "solve/runner.hpp"

namespace gabbro::impl::solve {

// The rung that a Climber with this runner sets up first.
Rung first_rung(Runner& runner);

// The factorization that the direct solver begins with. `source` is called only for a square matrix whose method is
// left open.
Rung first_factorization(Queue& queue, const Shape& a, const std::function<std::unique_ptr<direct::Source>()>& source,
                         gabbro_method wanted);

}  // namespace gabbro::impl::solve
