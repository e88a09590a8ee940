// Keeping the worst of several errors.
#pragma once

#include <algorithm>
#include <cmath>

namespace gabbro::cli {

// A NaN is worse than any number.
inline void worsen(double& worst, double value) { worst = std::isnan(value) ? value : std::max(worst, value); }

}  // namespace gabbro::cli
