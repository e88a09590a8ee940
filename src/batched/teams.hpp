// The host's side of teams.cl.
#pragma once

#include "batched/batch.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl::batched {

struct Teams {
  Grid grid;
  i32 width = 1;
  i32 along = 1;
  i32 room = 0;
};

// For `items` matrices of up to rows x cols, each element of which is updated about `depth` times.
Teams teams_for(Queue& queue, Index items, Index rows, Index cols, Index depth, Index element_bytes);

// A product of sizes as a measure of work. It saturates where more would change no choice.
inline Index work_of(Index items, Index rows, Index cols, Index depth) {
  double work = 1;
  for (const Index size : {items, rows, cols, depth}) work *= static_cast<double>(std::max<Index>(size, 1));
  return static_cast<Index>(std::min(work, 0x1p40));
}

}  // namespace gabbro::impl::batched

// Among a kernel's designated initialisers, where its parameters have TEAM_PARAMETERS.
#define PASS_TEAMS(teams) .team_width = (teams).width, .team_along = (teams).along, .team_room = (teams).room
