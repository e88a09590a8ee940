// The picture of gabbro solve --plot.
#pragma once

#include "solve.hpp"

namespace gabbro::cli {

// As SVG: the residual against the iteration, with a colour for each attempt. Its size does not grow with the history.
std::string convergence_picture(const SolveCommand& command, const SolveResult& result);

}  // namespace gabbro::cli
