// Several queues that share one call's work.
#pragma once

#include <vector>

#include "runtime/queue.hpp"

namespace gabbro::impl {

struct Member {
  Queue* queue;
  double share = 1;  // Positive, and relative to the others'.
};

// No queue is there twice.
using Team = std::vector<Member>;

// How many of the team's queues are on this one's device.
Index sharers_of(const Team& team, const Queue& queue);

// Sets the shares from a table, for work that has so many operations for each byte which crosses to a device.
void share_by_capability(Team& team, gabbro_type type, double operations_per_byte);

}  // namespace gabbro::impl
