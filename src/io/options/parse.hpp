// Reads an options file into the settings that it makes.
#pragma once

#include <string>
#include <vector>

#include "io/options/keys.hpp"

namespace gabbro::impl::options {

struct Setting {
  const Key* key;
  bool nested;
  Value value;
};

// Messages begin with `name` and a line's number.
std::vector<Setting> parse(std::string json, const std::string& name);

std::vector<Setting> read(const std::string& path);

}  // namespace gabbro::impl::options
