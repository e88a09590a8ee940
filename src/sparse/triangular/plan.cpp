#include "sparse/triangular/plan.hpp"

#include "runtime/cuda/geometry.hpp"
#include "sparse/narrow.hpp"
#include "sparse/triangular/analysis.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_sparse_substitution);

namespace {

using Kernels = TriangleAnalysis;
using Tuning = SubstitutionTuning;

// No warp has rows of two levels, so its lanes never wait for each other. It also writes each row's place.
Array<WarpRows> deal_to_warps(Queue& queue, const LevelOrder& rows, const Array<i32>& places) {
  static constexpr KernelId kernel{&tuned_sparse_substitution_family, "deal", {}, true};
  std::vector<LevelWarps> levels;
  i32 warp_count = 0;
  for (i32 level = 0; level < rows.levels(); ++level) {
    const i32 count = rows.rows_of(level);
    const i32 shift = Kernels::team_shift(count, rows.entries_of(level), Tuning::entries_per_lane, cuda::warp_size);
    levels.push_back({rows.host_starts[level], warp_count, shift});
    warp_count += (count - 1) / (cuda::warp_size >> shift) + 1;
  }
  levels.push_back({rows.host_starts.back(), warp_count, 0});
  const Array<LevelWarps> on_device = to_device(queue, levels);
  Array<WarpRows> warps(queue, warp_count);
  launch_tuned(queue, kernel, {.groups = (places.size() - 1) / Tuning::threads + 1, .threads = Tuning::threads},
               DealArguments{.levels = on_device.data().raw(),
                             .order = rows.order.data().raw(),
                             .places = places.data().raw(),
                             .warps = warps.data().raw(),
                             .level_count = rows.levels()});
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
    places = {queue, n};
    warps = deal_to_warps(queue, rows, places);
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
