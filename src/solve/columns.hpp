// The engine for all but the dense direct methods, which checks and finishes each column of B by itself.
#pragma once

#include "solve/engine.hpp"
#include "solve/runner.hpp"

namespace gabbro::impl::solve {

// It sets up. The queue outlives the result.
std::unique_ptr<Engine> column_engine(Queue& queue, std::unique_ptr<Runner> runner);

}  // namespace gabbro::impl::solve
