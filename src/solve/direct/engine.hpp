// The dense direct methods as a solver's engine.
#pragma once

#include "solve/direct/solver.hpp"
#include "solve/engine.hpp"

namespace gabbro::impl::direct {

// The options are checked, and suit the shape. The queue outlives the result, and so does the reason for its one
// attempt.
std::unique_ptr<solve::Engine> engine(Queue& queue, std::unique_ptr<Source> source,
                                      const gabbro_solver_options& options, const char* reason);

// The same for a dense matrix. One on the host stays there if the device has no room for it and its factors.
std::unique_ptr<solve::Engine> engine(Queue& queue, const AnyView& a, const gabbro_solver_options& options,
                                      const char* reason);

}  // namespace gabbro::impl::direct
