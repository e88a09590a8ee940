// Raising errors inside the library. src/api turns them into statuses, and puts the operation's name in front.
#pragma once

#include <gabbro/error.hpp>
#include <locale>
#include <sstream>
#include <string>

namespace gabbro::impl {

// The parts as one string, whatever the program's locale.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out.precision(3);
  (out << ... << parts);
  return out.str();
}

template <class... Parts>
[[noreturn]] void fail(Status status, const Parts&... parts) {
  throw Error(status, text(parts...));
}

// Refuses misuse.
template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) fail(Status::invalid_argument, parts...);
}

}  // namespace gabbro::impl
