// Reading Matrix Market.
#pragma once

#include "io/host_matrix.hpp"
#include "io/source.hpp"

namespace gabbro::impl {

// `options.threads` is positive.
HostMatrix read_market(Source& source, const ReadOptions& options);

}  // namespace gabbro::impl
