// The names and sentences of a solve's report.
#pragma once

#include <gabbro/solve.h>

#include <string>

namespace gabbro::impl {

// Null for a number that is none.
const char* method_name(gabbro_method method);
const char* outcome_name(gabbro_outcome outcome);
const char* mixed_name(gabbro_mixed mixed);

std::string describe_outcome(const gabbro_report& report, bool double_precision);

}  // namespace gabbro::impl
