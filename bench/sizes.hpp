// Reading the sizes in a case's name.
#pragma once

#include <charconv>
#include <gabbro/types.hpp>
#include <string_view>

namespace gabbro::bench {

// Removes a number from the text's front. False unless it lies from 1 to `most`.
inline bool take_number(std::string_view& text, Index most, Index& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc{} && number >= 1 && number <= most;
}

}  // namespace gabbro::bench
