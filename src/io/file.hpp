// Files under UTF-8 names, on every platform.
#pragma once

#include <cstdint>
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

// From where the file stands to its end; 0 for a pipe or a device.
std::uint64_t bytes_left(std::FILE* file);

// How many of the `wanted` bytes can be read with no further wait, once some have come or a moment has passed.
std::size_t bytes_ready(std::FILE* file, std::size_t wanted);

// What errno says.
std::string system_cause();

}  // namespace gabbro::impl
