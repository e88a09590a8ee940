// A^T x = b is A^H conj(x) = conj(b), exactly. So an engine needs only one of the two.
#pragma once

#include "runtime/queue.hpp"
#include "solve/engine.hpp"

namespace gabbro::impl::solve {

// Gives `solve` the request with B and the guess conjugated, and conjugates its X.
Result solve_conjugated(Queue& queue, const Request& request, const std::function<Result(const Request&)>& solve);

}  // namespace gabbro::impl::solve
