#include "sparse/triangular/plan.hpp"

#include "runtime/cuda/geometry.hpp"
#include "sparse/narrow.hpp"
#include "sparse/triangular/analysis.hpp"

namespace gabbro::impl {
namespace {

using Kernels = TriangleAnalysis;
using Tuning = SubstitutionTuning;

// No warp has rows of two levels, so its lanes never wait for each other.
Array<WarpRows> deal_to_warps(Queue& queue, const LevelOrder& rows) {
  std::vector<i32> starts{0};
  for (i32 level = 0; level < rows.levels(); ++level) {
    const i32 count = rows.rows_of(level);
    const i32 shift = Kernels::team_shift(count, rows.entries_of(level), Tuning::entries_per_lane, cuda::warp_size);
    starts.push_back(starts.back() + (count - 1) / (cuda::warp_size >> shift) + 1);
  }
  const Array<i32> warp_starts = to_device(queue, starts);
  Array<WarpRows> warps(queue, starts.back());
  launch_over(queue, warps.size(),
              Kernels::deal_to_warps{.warp_count = warps.size(),
                                     .level_count = rows.levels(),
                                     .entries_per_lane = Tuning::entries_per_lane,
                                     .gate_distance = Tuning::gate_distance,
                                     .warp_starts = warp_starts.data(),
                                     .starts = rows.starts.data(),
                                     .offsets = rows.offsets.data(),
                                     .warps = reinterpret<i32>(warps.data())});
  return warps;
}

}  // namespace

SubstitutionPlan::SubstitutionPlan(Queue& queue, SquarePattern& pattern, Triangle triangle, bool transposed,
                                   bool for_sweeps) {
  StrictTriangle part = pattern.split(queue, triangle, transposed);
  const Index n = part.order();
  rows = for_sweeps ? order_naturally(queue, part) : order_by_levels(queue, pattern, part, triangle, transposed);
  if (n == 0) return;

  Array<i32> places;
  if (!for_sweeps && queue.tuned_for(Backend::cuda)) {
    warps = deal_to_warps(queue, rows);
    places = {queue, n};
    launch_over(queue, n, Kernels::invert_order{.n = n, .order = rows.order.data(), .places = places.data()});
  } else {
    launches = rows.launches(queue, Tuning::entries_per_lane, 1);
  }

  const i32 entries = rows.entry_starts.back();
  const i32 shift = row_shift(queue);
  columns = {queue, entries};
  sources = {queue, entries};
  launch_over(queue, n << shift,
              Kernels::copy_rows{.n = n,
                                 .shift = shift,
                                 .upper = part.upper ? 1 : 0,
                                 .order = rows.order.data(),
                                 .offsets = rows.offsets.data(),
                                 .begins = part.begins.data(),
                                 .columns = part.columns,
                                 .sources = part.sources,
                                 .places = places.data(),
                                 .new_columns = columns.data(),
                                 .new_sources = sources.data()},
              entries / n + 1);
  if (transposed) part = pattern.split(queue, triangle, false);
  diagonal = std::move(part.diagonal);
}

Index SubstitutionPlan::bytes() const {
  return rows.order.bytes() + rows.offsets.bytes() + rows.starts.bytes() + columns.bytes() + sources.bytes() +
         diagonal.bytes() + warps.bytes();
}

}  // namespace gabbro::impl
