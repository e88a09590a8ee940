// Opening the device and the inputs that the user named.
#pragma once

#include <functional>
#include <gabbro/io.hpp>
#include <string>

namespace gabbro::cli {

// These add a suggestion to the error for a mistyped name.
Queue open_queue(const std::string& device, const QueueOptions& options);
Queue open_queue(const std::string& device, const std::function<Queue()>& open);

// It shows its progress.
Input read_input(const std::string& name, ReadOptions options);

}  // namespace gabbro::cli
