// When the host looks at a running method, and when it gives up on rounds that end short of the goal.
#pragma once

#include <gabbro/types.hpp>
#include <span>

#include "krylov/progress.h"

namespace gabbro::impl {

// How many iterations lie between two looks.
struct ChunkSizes {
  Index first;
  Index least;
  Index most;
};

// A look drains the queue, and an iteration queued past the end still costs its launches. So a chunk covers most of
// what the rate of convergence says is left. `history` is the round's, from its start.
Index forecast_chunk(const ChunkSizes& sizes, std::span<const double> history, double target);

class Patience {
 public:
  // After a round that ended for `stop`, and left this share of the best true residual before it.
  [[nodiscard]] bool exhausted_by(i32 stop, double share_left);

  // The share of the goal to aim for: less, each time that the method's estimate has proved too hopeful.
  [[nodiscard]] double aim() const { return aim_; }

 private:
  int stalls_ = 0;
  double aim_ = 1;
};

}  // namespace gabbro::impl
