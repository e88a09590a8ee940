// Between the program's UTF-8 names and the system's paths.
#pragma once

#include <filesystem>
#include <string>

namespace gabbro::cli {

inline std::filesystem::path path_of(const std::string& name) { return std::u8string(name.begin(), name.end()); }

inline std::string name_of(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  return {name.begin(), name.end()};
}

}  // namespace gabbro::cli
