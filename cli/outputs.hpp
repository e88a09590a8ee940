// The files that a command writes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arguments.hpp"

namespace gabbro::cli {

// Whether both names lead to one regular file, which may be what standard input was redirected from.
bool overwrites(const std::string& output, const std::string& input);

// Finds what would keep the outputs from being written, or would overwrite an input, before any work is done.
void check_outputs(const std::vector<Output>& outputs, const std::vector<std::optional<std::string>>& inputs);

// An Activity's label. It is empty where the output itself may go to the terminal.
std::string writing(const std::string& path);

}  // namespace gabbro::cli
