// Splits a rank's entries into its block and its coupling. It runs once for a pattern, on the host.
#pragma once

#include "core/partition.hpp"
#include "sparse/assemble_pattern.hpp"

namespace gabbro::impl {

// Both maps lead from all of the caller's values.
struct SplitPattern {
  AssembledPattern<i32> own;
  AssembledPattern<i32> coupling;
  Array<i32> coupled_rows;
  std::vector<Index> ghosts;
};

// The given shape is not read. It is not collective.
SplitPattern split_pattern(Queue& queue, const Partition& partition, GivenIndices given);

}  // namespace gabbro::impl
