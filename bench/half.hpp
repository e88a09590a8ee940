// The suite half: products of 16-bit matrices, beside cuBLAS.
#pragma once

#include "cases.hpp"

namespace gabbro::bench {

Measure measure_half_gemm;
Measure measure_half_builtin;
std::vector<std::string> half_cases();
bool show_half_claims(std::ostream& out, const std::vector<Record>& records);

}  // namespace gabbro::bench
