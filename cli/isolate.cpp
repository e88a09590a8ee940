#include "isolate.hpp"

#ifdef __linux__
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>

#include "text.hpp"
#endif

namespace gabbro::cli {

#ifdef __linux__
namespace {

// It follows the result, so that a driver's own exit is not taken for success.
constexpr std::string_view end_mark =
    "\xff"
    "end";

[[noreturn]] void run_child(const std::function<std::string()>& work, int to_parent) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  // Only the parent answers Ctrl-C, and only its report goes to standard output.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  dup2(STDERR_FILENO, STDOUT_FILENO);

  const std::string result = work().append(end_mark);
  for (std::string_view left = result; !left.empty();) {
    const ssize_t written = write(to_parent, left.data(), left.size());
    if (written < 0 && errno != EINTR) _exit(1);
    if (written > 0) left.remove_prefix(static_cast<std::size_t>(written));
  }
  _exit(0);
}

// Reads until the result is whole or the child is gone. False if the time ran out.
bool collect(int from_child, int timeout_seconds, std::string& received) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::seconds(timeout_seconds);
  while (!received.ends_with(end_mark)) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) return false;
    pollfd watched{.fd = from_child, .events = POLLIN, .revents = 0};
    if (poll(&watched, 1, static_cast<int>(left)) <= 0) continue;
    std::array<char, 4096> block{};
    const ssize_t count = read(from_child, block.data(), block.size());
    if (count == 0 || (count < 0 && errno != EINTR)) break;
    if (count > 0) received.append(block.data(), static_cast<std::size_t>(count));
  }
  return true;
}

}  // namespace

Isolated isolate(const std::function<std::string()>& work, int timeout_seconds) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return {work(), ""};
  const auto [from_child, to_parent] = ends;
  const pid_t child = fork();
  if (child == 0) run_child(work, to_parent);
  close(to_parent);
  std::string received;
  const bool in_time = child < 0 || collect(from_child, timeout_seconds, received);
  close(from_child);
  if (child < 0) return {work(), ""};

  if (!in_time) {
    // No wait: a process that is stuck within a driver may never end.
    kill(child, SIGKILL);
    return {"", text("gave no answer in ", timeout_seconds, " s")};
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (received.ends_with(end_mark)) return {received.substr(0, received.size() - end_mark.size()), ""};
  if (WIFSIGNALED(status)) return {"", text("crashed (", strsignal(WTERMSIG(status)), ")")};
  return {"", text("ended the process with exit code ", WEXITSTATUS(status))};
}
#else
Isolated isolate(const std::function<std::string()>& work, int /*timeout_seconds*/) { return {work(), ""}; }
#endif

}  // namespace gabbro::cli
