// The pieces that replies are made of.
#pragma once

#include <iomanip>
#include <nlohmann/json.hpp>
#include <string>

#include "text.hpp"

namespace gabbro::cli {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 become U+FFFD, and a NaN or an infinity becomes null.
inline std::string dump(const Json& object) {
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

// Each line of the words, after the prefix.
inline std::string prefixed(const std::string& prefix, const std::string& words) {
  std::istringstream in(words);
  std::string lines;
  for (std::string one; std::getline(in, one);) lines += prefix + one + '\n';
  return lines;
}

inline std::string line(const std::string& label, const std::string& value) {
  constexpr int label_width = 11;
  return text(std::left, std::setw(label_width), label + ' ', value, '\n');
}

}  // namespace gabbro::cli
