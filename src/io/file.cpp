#include "io/file.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#include "runtime/error.hpp"
#else
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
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

std::uint64_t bytes_left(std::FILE* file) {
  struct _stat64 status{};
  if (_fstat64(_fileno(file), &status) != 0 || (status.st_mode & _S_IFREG) == 0) return 0;
  return static_cast<std::uint64_t>(std::max<std::int64_t>(0, status.st_size - _ftelli64(file)));
}

std::size_t bytes_ready(std::FILE* /*file*/, std::size_t wanted) { return wanted; }

#else

std::filesystem::path native_path(const std::string& name) { return name; }

File open_file(const std::filesystem::path& path, const std::string& mode) {
  return File(std::fopen(path.c_str(), mode.c_str()));
}

File standard_input() { return File(stdin); }

std::uint64_t bytes_left(std::FILE* file) {
  struct stat status{};
  if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  return static_cast<std::uint64_t>(std::max<std::int64_t>(0, status.st_size - ftello(file)));
}

std::size_t bytes_ready(std::FILE* file, std::size_t wanted) {
  constexpr int moment_ms = 50;
  pollfd request{.fd = fileno(file), .events = POLLIN, .revents = 0};
  const int ready = poll(&request, 1, moment_ms);
  if (ready == 0 || (ready < 0 && errno == EINTR)) return 0;
  int count = 0;
  // With none, the file has ended or failed, which reading shows.
  if (ioctl(request.fd, FIONREAD, &count) != 0 || count <= 0) return wanted;
  return std::min(wanted, static_cast<std::size_t>(count));
}

#endif

std::string system_cause() { return std::generic_category().message(errno); }

}  // namespace gabbro::impl
