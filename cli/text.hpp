// Putting messages together.
#pragma once

#include <sstream>
#include <string>

namespace gabbro::cli {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.precision(3);
  (out << ... << parts);
  return out.str();
}

}  // namespace gabbro::cli
