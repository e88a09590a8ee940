// For calls into libraries that need more stack than the caller's thread may have.
#pragma once

#include <functional>

namespace gabbro::impl {

// Runs body on a new thread with a stack of 32 MiB, and waits for it. False if no such thread can be started.
[[nodiscard]] bool run_on_large_stack(const std::function<void()>& body);

}  // namespace gabbro::impl
