// GABBRO_LOG: what the library chose, and what ran for how long. Any thread may write to it.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runtime/error.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

enum class LogLevel : unsigned char { off, choices, all };

// The environment is read once.
[[nodiscard]] bool logs(LogLevel level);

void write_log(const std::string& line, bool once);

template <class... Parts>
void log_choice(const Parts&... parts) {
  if (logs(LogLevel::choices)) write_log(text(parts...), false);
}

// For a choice that each call makes anew.
template <class... Parts>
void log_choice_once(const Parts&... parts) {
  if (logs(LogLevel::choices)) write_log(text(parts...), true);
}

// Says why a tuned CUDA kernel does not run, on a queue that would have taken it. Returns false.
bool give_way(const Queue& queue, const char* kernel, const char* why);

// The stream, or one that logs its work. Settings that are not valid are refused here.
std::unique_ptr<Stream> with_log(const Device& device, std::unique_ptr<Stream> stream);

// Logs work that another library puts on a stream from with_log, at the level `all`.
void log_work(Stream& stream, const std::string& what, const std::function<void()>& work);

}  // namespace gabbro::impl
