// What the multigrid suites must show.
#pragma once

#include <ostream>
#include <vector>

#include "record.hpp"

namespace gabbro::bench {

// Prints a line for each claim that the records bear on, and says whether all of those hold.
bool show_multigrid_claims(std::ostream& out, const std::vector<Record>& records);

}  // namespace gabbro::bench
