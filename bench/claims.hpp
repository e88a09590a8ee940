// What the multigrid and spectral suites must show.
#pragma once

#include <ostream>
#include <vector>

#include "record.hpp"

namespace gabbro::bench {

// Each prints a line for each claim that the records bear on, and says whether all of those hold.
bool show_multigrid_claims(std::ostream& out, const std::vector<Record>& records);
bool show_spectral_claims(std::ostream& out, const std::vector<Record>& records);
bool show_spectral_cpu_claims(std::ostream& out, const std::vector<Record>& records);

}  // namespace gabbro::bench
