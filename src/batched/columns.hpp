// The host's side of columns.cl.
#pragma once

#include <algorithm>
#include <bit>

#include "batched/teams.hpp"

namespace gabbro::impl::batched {

// Each of a kernel's steps works on up to rows x cols elements of a problem.
struct ColumnWork {
  Index rows;
  Index cols;
  Index steps;
  bool staged = false;  // Whether they go through shared memory, if they fit.
};

// The CPU gains by a copy only where that makes the columns contiguous.
template <class T>
ColumnWork staging(const Queue& queue, const BatchView<T>& a, Index steps) {
  return {a.rows(), a.cols(), steps, queue.traits().backend != Backend::cpu || a.row_stride() != 1};
}

// Fills in the kernel's teams, and launches it. Their shape does not depend on the count, so neither do a sum's bits.
template <class T, class Kernel>
void launch_columns(Queue& queue, ColumnWork work, Kernel kernel) {
  const auto power_of_two = [](Index n) { return static_cast<Index>(std::bit_ceil(static_cast<u64>(n))); };
  Teams teams = teams_for(queue, kernel.count, work.rows, work.cols, work.steps, sizeof(T));
  if (!work.staged) {
    teams.grid.shared_bytes -= queue.traits().group_size / teams.width * Index{teams.room} * Index{sizeof(T)};
    teams.room = 0;
  }
  // Each lane of a column adds up the parts of all, so columns get few. Four use a whole sector of memory.
  const Index most = std::clamp<Index>(power_of_two(work.rows) / 4, 1, 32);
  const Index along = std::clamp<Index>(teams.width / power_of_two(work.cols), std::min<Index>(most, 4), most);
  kernel.team_width = teams.width;
  kernel.team_along = static_cast<i32>(std::min<Index>(along, teams.width));
  kernel.team_room = teams.room;
  launch(queue, teams.grid, kernel);
}

}  // namespace gabbro::impl::batched
