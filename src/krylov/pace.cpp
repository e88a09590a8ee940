#include "krylov/pace.hpp"

#include <algorithm>
#include <cmath>

namespace gabbro::impl {

Index forecast_chunk(const ChunkSizes& sizes, std::span<const double> history, double target) {
  const Index done = std::ssize(history) - 1;
  if (done == 0) return sizes.first;
  // Convergence often speeds up, so the forecast is trusted only a few times as far as it has seen.
  const Index limit = std::max(sizes.least, std::min(sizes.most, 3 * done));
  const double gained = std::log(history.front() / history.back());
  const double expected = 0.75 * static_cast<double>(done) * std::log(history.back() / target) / gained;
  const bool ends_sooner = gained > 0 && expected < static_cast<double>(limit);
  if (!ends_sooner) return limit;
  return std::max(sizes.least, static_cast<Index>(std::max(expected, 0.0)));
}

bool Patience::exhausted_by(i32 stop, double share_left) {
  constexpr int most_stalls = 4;
  // A cycle of GMRES may gain little and still be on its way; a round that claimed the goal must gain much.
  const double least_gain = stop == ROUND_REACHED ? 0.1 : 1e-4;
  stalls_ = share_left < 1 - least_gain ? 0 : stalls_ + 1;
  if (stop == ROUND_REACHED) aim_ /= 2;
  // A cycle or a divergence that gained nothing would only be repeated.
  return stalls_ >= most_stalls || ((stop == ROUND_CYCLE_ENDED || stop == ROUND_DIVERGED) && share_left >= 1);
}

}  // namespace gabbro::impl
