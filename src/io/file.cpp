#include "io/file.hpp"

#include <cerrno>
#include <system_error>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace gabbro::impl {

#ifdef _WIN32

std::filesystem::path native_path(const std::string& name) { return std::u8string(name.begin(), name.end()); }

File open_file(const std::filesystem::path& path, const std::string& mode) {
  return File(_wfopen(path.c_str(), std::wstring(mode.begin(), mode.end()).c_str()));
}

File standard_input() {
  _setmode(_fileno(stdin), _O_BINARY);
  return File(stdin);
}

#else

std::filesystem::path native_path(const std::string& name) { return name; }

File open_file(const std::filesystem::path& path, const std::string& mode) {
  return File(std::fopen(path.c_str(), mode.c_str()));
}

File standard_input() { return File(stdin); }

#endif

std::string system_cause() { return std::generic_category().message(errno); }

}  // namespace gabbro::impl
