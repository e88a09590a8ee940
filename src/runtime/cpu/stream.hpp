// The CPU back end's stream, whose work is done when each call returns.
#pragma once

#include <memory>

#include "runtime/device.hpp"

namespace gabbro::impl {

std::unique_ptr<Stream> make_cpu_stream(const Device& device, int threads);

}  // namespace gabbro::impl
