// Opening the device and the inputs that the user named.
#pragma once

#include <gabbro/io.hpp>
#include <string>

namespace gabbro::cli {

// Both add a suggestion to the error for a mistyped name.
Queue open_queue(const std::string& device, const QueueOptions& options);

// It shows its progress.
Input read_input(const std::string& name, ReadOptions options);

}  // namespace gabbro::cli
