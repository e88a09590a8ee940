// The suite out-of-core: factorizations of a pinned matrix, with the pool capped at a quarter of it.
#pragma once

#include "cases.hpp"

namespace gabbro::bench {

Measure measure_out_of_core;
std::vector<std::string> out_of_core_cases();
bool show_out_of_core_claims(std::ostream& out, const std::vector<Record>& records);

}  // namespace gabbro::bench
