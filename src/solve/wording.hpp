// The names and sentences of a solve's report.
#pragma once

#include <gabbro/solve.h>

#include <gabbro/types.hpp>
#include <string>

namespace gabbro::impl {

// Null for a number that is none.
const char* method_name(gabbro_method method);
const char* outcome_name(gabbro_outcome outcome);
const char* mixed_name(gabbro_mixed mixed);

// As in "cg with amg". Jacobi goes without saying.
std::string name_of(gabbro_method method, gabbro_precond precond);

std::string describe_failed_set_up(gabbro_precond precond, gabbro_outcome outcome, Index row);

// A report that has a message keeps it.
std::string describe_outcome(const gabbro_report& report, bool double_precision);

}  // namespace gabbro::impl
