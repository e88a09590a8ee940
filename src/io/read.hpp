// From a name to a matrix on the host.
#pragma once

#include <string>

#include "io/host_matrix.hpp"

namespace gabbro::impl {

// A file, "-" for standard input, or a generated problem. `options.threads` is positive.
HostMatrix read_input(const std::string& name, const ReadOptions& options);

}  // namespace gabbro::impl
