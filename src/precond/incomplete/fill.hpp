// The pattern of ILU(k), found on the host.
#pragma once

#include "sparse/ordering/graph.hpp"

namespace gabbro::impl {

struct FilledPattern {
  std::vector<i32> offsets{0};
  std::vector<i32> columns;
  std::vector<i32> sources;  // Each entry's position in the matrix, or -1 for fill.
};

// The matrix's entries have level 0, and what two of levels p and q fill in has p + q + 1. The diagonal is all there.
FilledPattern pattern_with_fill(const HostPattern& a, Index most_level);

}  // namespace gabbro::impl
