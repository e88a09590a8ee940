// Running work that a driver may crash or hang.
#pragma once

#include <functional>
#include <string>

namespace gabbro::cli {

struct Isolated {
  std::string result;
  std::string fate;  // Why there is no result, as "crashed (Segmentation fault)"; empty if there is one.
};

// On Linux the work runs in a child process, so the caller must have opened no driver and started no thread.
// Elsewhere, or if no process can be made, it runs in this one, without a time limit.
Isolated isolate(const std::function<std::string()>& work, int timeout_seconds);

}  // namespace gabbro::cli
