// Each program has one byte of an empty file in PoCL's cache. Whoever finds it free locks it alone. The others wait to
// share it, and then go on together. These locks belong to the open file, so they hold between threads too.
#include "runtime/opencl/build_turn.hpp"

#include <fcntl.h>

#ifdef F_OFD_SETLK
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <functional>
#include <thread>

#include "runtime/system.hpp"
#endif

namespace gabbro::impl::opencl {

#ifdef F_OFD_SETLK
namespace {

// The first builder may have been stopped, as in a debugger.
constexpr std::chrono::minutes longest_wait{1};
constexpr std::chrono::milliseconds between_tries{5};

// By PoCL's own rule. It makes the folder when it starts.
std::string pocl_cache_folder() {
  if (std::string chosen = environment("POCL_CACHE_DIR"); !chosen.empty()) return chosen;
  if (const std::string xdg = environment("XDG_CACHE_HOME"); !xdg.empty()) return xdg + "/pocl/kcache";
  const std::string home = environment("HOME");
  return (home.empty() ? "/tmp" : home + "/.cache") + "/pocl/kcache";
}

// False only if another holder is in the way. A length of 0 means the whole file.
bool try_lock(int file, short kind, off_t start, off_t length) {
  struct flock range{};
  range.l_type = kind;
  range.l_whence = SEEK_SET;
  range.l_start = start;
  range.l_len = length;
  return fcntl(file, F_OFD_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

}  // namespace

BuildTurn::BuildTurn(const std::string& key)
    : file_(open((pocl_cache_folder() + "/gabbro.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600)) {
  const auto byte = static_cast<off_t>(std::hash<std::string>()(key) % INT32_MAX);
  if (file_ < 0 || try_lock(file_, F_WRLCK, byte, 1)) return;
  const auto deadline = std::chrono::steady_clock::now() + longest_wait;
  while (!try_lock(file_, F_RDLCK, byte, 1) && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(between_tries);
  }
}

BuildTurn::~BuildTurn() {
  if (file_ < 0) return;
  try_lock(file_, F_UNLCK, 0, 0);  // Closing is not enough if a child was forked meanwhile.
  close(file_);
}
#else
BuildTurn::BuildTurn(const std::string& /*key*/) {}
BuildTurn::~BuildTurn() = default;
#endif

}  // namespace gabbro::impl::opencl
