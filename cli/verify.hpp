// Checking values and vectors against the file's own matrix, in double precision.
#pragma once

#include "decompose.hpp"

namespace gabbro::cli {

// Sets the result's norm, residuals and orthogonality. A NaN is never lost.
void verify(const Job& job, const Vectors& vectors, SpectrumResult& result);

}  // namespace gabbro::cli
