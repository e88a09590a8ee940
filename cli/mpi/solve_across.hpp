// gabbro-mpi solve, on several ranks.
#pragma once

#include <gabbro/ranks.hpp>

#include "solve.hpp"

namespace gabbro::cli {

// As run_solve, and collective. Every rank gets the same error, but only rank 0 the whole result.
SolveResult run_solve_across(const Ranks& ranks, const SolveCommand& command);

}  // namespace gabbro::cli
