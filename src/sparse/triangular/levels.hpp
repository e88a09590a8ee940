// The order in which a triangle's rows are taken. A row's level is one more than the highest of the rows that it needs,
// so the rows of a level can be taken at once.
#pragma once

#include <vector>

#include "sparse/triangular/pattern.hpp"

namespace gabbro::impl {

// One launch: a wide level, or a run of narrow ones for one group.
struct LevelLaunch {
  i32 first_level;
  i32 end_level;
  i32 first_place;
  i32 end_place;
  Index groups;

  // On the CPU, where a group takes its rows one after the other.
  [[nodiscard]] Index first_place_of(Index group) const {
    return first_place + (end_place - first_place) * group / groups;
  }
};

struct LevelOrder {
  Index depth = 0;       // The triangle's levels; 0 if they were not looked for.
  bool serial = false;   // For one thread of the CPU: all rows in their natural order, as if one level.
  bool on_host = false;  // The CPU's own loops take the rows, and not the portable kernels.
  Array<i32> order;      // The row at each place.
  Array<i32> offsets;    // For each place, how many entries beside the diagonal come before it.
  Array<i32> starts;     // Each level's first place, and the end.
  std::vector<i32> host_starts;
  std::vector<i32> entry_starts;  // The offsets at those places.

  [[nodiscard]] i32 levels() const { return static_cast<i32>(host_starts.size()) - 1; }
  [[nodiscard]] i32 rows_of(i32 level) const { return host_starts[level + 1] - host_starts[level]; }
  [[nodiscard]] i32 entries_of(i32 level) const { return entry_starts[level + 1] - entry_starts[level]; }

  // For a kernel that deals rows as teams.cl does, and spends about `cost` rounds of loops on an entry.
  [[nodiscard]] std::vector<LevelLaunch> launches(Queue& queue, i32 entries_per_lane, Index cost) const;
};

// `part` is pattern.split(queue, triangle, transposed). It waits.
LevelOrder order_by_levels(Queue& queue, SquarePattern& pattern, const StrictTriangle& part, Triangle triangle,
                           bool transposed);

// All rows as one level, in which each comes after those that it needs. It waits.
LevelOrder order_naturally(Queue& queue, const StrictTriangle& part);

}  // namespace gabbro::impl
