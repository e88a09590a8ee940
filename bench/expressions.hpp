// The suite expressions: operations on long vectors, beside the bandwidth of a copy.
#pragma once

#include "cases.hpp"

namespace gabbro::bench {

Measure measure_expression;
std::vector<std::string> expression_cases();
bool show_expression_claims(std::ostream& out, const std::vector<Record>& records);

}  // namespace gabbro::bench
