// Putting messages together.
#pragma once

#include <iomanip>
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

inline std::string gibibytes(double bytes) { return text(std::fixed, std::setprecision(1), bytes / 0x1p30, " GiB"); }

// The library counts rows from 0, and says so.
inline void count_from_1(std::string& words) {
  const std::string mark = " (counting from 0)";
  for (std::size_t end = words.find(mark); end != std::string::npos && end > 0; end = words.find(mark, end)) {
    const std::size_t first = words.find_last_not_of("0123456789", end - 1) + 1;
    if (first == end) return;
    words.replace(first, end + mark.size() - first, std::to_string(std::stoll(words.substr(first, end - first)) + 1));
    end = first;
  }
}

}  // namespace gabbro::cli
