// What a few passes over a matrix on the host show. inspect.h describes the results.
#pragma once

#include <gabbro/inspect.h>

#include "io/host_matrix.hpp"

namespace gabbro::impl {

gabbro_inspection inspect(const HostMatrix& a, int threads);

inline Index blocks_along(Index length, Index block) { return length == 0 ? 0 : (length - 1) / block + 1; }

// `counts` has an element for each block.
void count_blocks(const HostMatrix& a, Index block_rows, Index block_cols, Index* counts, int threads);

}  // namespace gabbro::impl
