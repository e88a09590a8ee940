// A folder for the files of one test.
#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <sstream>
#include <string>

namespace gabbro::test {

inline std::filesystem::path utf8_path(const std::string& name) { return std::u8string(name.begin(), name.end()); }

inline std::string contents(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(utf8_path(path), std::ios::binary).rdbuf();
  return bytes.str();
}

class Scratch {
 public:
  Scratch() { std::filesystem::create_directory(folder_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] std::string path(const std::string& name) const {
    const std::u8string whole = (folder_ / utf8_path(name)).u8string();
    return {whole.begin(), whole.end()};
  }

  // Returns its path.
  [[nodiscard]] std::string file(const std::string& bytes, const std::string& name = "a.mtx") const {
    std::ofstream(folder_ / utf8_path(name), std::ios::binary) << bytes;
    return path(name);
  }

  [[nodiscard]] std::ptrdiff_t file_count() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("gabbro-test-" + std::to_string(std::random_device{}()));
};

}  // namespace gabbro::test
