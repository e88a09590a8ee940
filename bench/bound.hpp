// Holding an error to its bound.
#pragma once

#include <sstream>
#include <stdexcept>

namespace gabbro::bench {

// Returns the value, or throws if it is larger or NaN.
inline double at_most(double bound, double value, const char* what) {
  if (value <= bound) return value;
  std::ostringstream text;
  text << what << " is " << value << ", and may be " << bound;
  throw std::runtime_error(text.str());
}

}  // namespace gabbro::bench
