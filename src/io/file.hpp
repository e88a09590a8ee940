// Files under UTF-8 names, on every platform.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

namespace gabbro::impl {

struct CloseFile {
  void operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
  }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::filesystem::path native_path(const std::string& name);

// As fopen: null on failure, with errno set.
File open_file(const std::filesystem::path& path, const std::string& mode);

File standard_input();

// What errno says.
std::string system_cause();

}  // namespace gabbro::impl
