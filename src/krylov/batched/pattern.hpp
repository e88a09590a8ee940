// The pattern that a batch's systems share, on the host, as the kernels will store it.
#pragma once

#include <vector>

#include "krylov/batched/plan.h"
#include "sparse/assemble_input.hpp"

namespace gabbro::impl::batched {

// Its entries are sorted within each row and have no duplicates. A diagonal entry that is absent gets one, of zero.
struct SharedPattern {
  i32 given = 0;
  std::vector<i32> offsets;
  std::vector<i32> columns;
  // Entry k is the sum of the caller's values sources[starts[k]] and on. Both are empty if it is value k.
  std::vector<i32> starts;
  std::vector<i32> sources;

  // Where a team keeps each entry.
  std::vector<RowSlots> rows;
  std::vector<i32> slot_of_entry;
  std::vector<i32> column_of_slot;
  i32 slot_step = 1;

  [[nodiscard]] i32 order() const { return static_cast<i32>(rows.size()); }
  [[nodiscard]] bool is_absent(i32 entry) const { return !starts.empty() && starts[entry] == starts[entry + 1]; }
};

// Checks the indices. With `side_by_side`, rows of like lengths are interleaved, so that lanes read neighbouring slots.
SharedPattern analyse_pattern(Queue& queue, const GivenIndices& given, bool side_by_side);

}  // namespace gabbro::impl::batched
