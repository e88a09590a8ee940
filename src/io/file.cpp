#include "io/file.hpp"

#include <cerrno>
#include <system_error>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#include "runtime/error.hpp"
#endif

namespace gabbro::impl {

#ifdef _WIN32

std::filesystem::path native_path(const std::string& name) {
  try {
    return std::u8string(name.begin(), name.end());
  } catch (const std::system_error&) {
    fail(Status::invalid_argument, "the file's name is not UTF-8. Convert it from the system's code page");
  }
}

File open_file(const std::filesystem::path& path, const std::string& mode) {
  if (mode != "wbx") return File(_wfopen(path.c_str(), std::wstring(mode.begin(), mode.end()).c_str()));
  // msvcrt.dll, which mingw links, does not know the x.
  const int descriptor = _wopen(path.c_str(), _O_WRONLY | _O_BINARY | _O_CREAT | _O_EXCL, _S_IREAD | _S_IWRITE);
  File file(descriptor < 0 ? nullptr : _fdopen(descriptor, "wb"));
  if (!file && descriptor >= 0) _close(descriptor);
  return file;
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
