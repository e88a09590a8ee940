#include "sparse/triangular/levels.hpp"

#include "core/scan.hpp"
#include "core/sort.hpp"
#include "sparse/narrow.hpp"
#include "sparse/triangular/analysis.hpp"
#include "sparse/triangular/tuning.hpp"

namespace gabbro::impl {
namespace {

using Kernels = TriangleAnalysis;

struct FoundLevels {
  Array<i32> of_rows;
  Array<i32> counts;  // Of each level's rows, with room for one more.
  Index depth = 0;
  Index entries = 0;  // Counted only on the host.
};

// How many threads of a CPU queue can gain from a level of this much work.
Index threads_for(Queue& queue, Index work) {
  static constexpr KernelId any{nullptr, "host", {}, true};
  return std::clamp<Index>(work / SubstitutionTuning::work_per_thread, 1, queue.stream().resident_groups(any, {}));
}

void find_on_host(const StrictTriangle& part, FoundLevels& found) {
  const Index n = part.order();
  const i32* const begins = part.begins.data().raw();
  const i32* const ends = part.ends.data().raw();
  const i32* const columns = part.columns.raw();
  i32* const levels = found.of_rows.data().raw();
  i32* const counts = found.counts.data().raw();
  for (Index place = 0; place < n; ++place) {
    const Index row = part.upper ? n - 1 - place : place;
    i32 level = 0;
    for (i32 k = begins[row]; k < ends[row]; ++k) level = std::max(level, levels[columns[k]] + 1);
    levels[row] = level;
    if (level == found.depth) counts[found.depth++] = 0;
    ++counts[level];
    found.entries += ends[row] - begins[row];
  }
}

// The host cannot know how many launches it takes, so it looks after ever longer rounds of them.
void find_on_device(Queue& queue, const StrictTriangle& part, const StrictTriangle& dependents, FoundLevels& found) {
  constexpr Index longest_round = 256;
  constexpr i32 levels_per_launch = 256;
  const Index n = part.order();
  const Array<i32> awaited(queue, n);
  const Array<i32> rows(queue, n);
  const Array<i32> states(queue, 4);
  queue.zero(states.data(), 4);
  queue.zero(found.counts.data(), n + 1);
  launch_over(queue, n,
              Kernels::find_first_level{.n = n,
                                        .begins = part.begins.data(),
                                        .ends = part.ends.data(),
                                        .awaited = awaited.data(),
                                        .levels = found.of_rows.data(),
                                        .found = rows.data(),
                                        .counts = found.counts.data()});
  const Grid grid{.groups = groups_for<Kernels::find_next_levels>(queue, n)};
  std::array<i32, 2> state{};
  for (Index round = 2; state[1] < n; round = std::min(2 * round, longest_round)) {
    for (Index k = 0; k < round; ++k) {
      launch(queue, grid,
             Kernels::find_next_levels{.most_levels = levels_per_launch,
                                       .begins = dependents.begins.data(),
                                       .ends = dependents.ends.data(),
                                       .dependents = dependents.columns,
                                       .state = states.data() + k % 2 * 2,
                                       .next_state = states.data() + (k + 1) % 2 * 2,
                                       .awaited = awaited.data(),
                                       .levels = found.of_rows.data(),
                                       .found = rows.data(),
                                       .counts = found.counts.data()});
    }
    const i32 before = state[1];
    queue.download(states.data(), state.data(), 2);
    if (state[1] <= before) fail(Status::internal_error, "the search for a triangle's levels stalled at row ", before);
  }
  found.depth = state[0];
}

LevelOrder measured(Queue& queue, const StrictTriangle& part, Array<i32> order, Array<i32> starts) {
  const Index n = part.order();
  LevelOrder result;
  result.on_host = queue.tuned_for(Backend::cpu);
  result.order = std::move(order);
  result.starts = std::move(starts);
  result.offsets = {queue, n + 1};
  launch_over(queue, n,
              Kernels::measure_rows{.n = n,
                                    .order = result.order.data(),
                                    .begins = part.begins.data(),
                                    .ends = part.ends.data(),
                                    .lengths = result.offsets.data()});
  counts_to_offsets(queue, result.offsets.data(), n);
  result.host_starts = to_host(queue, result.starts);
  result.entry_starts = to_host(queue, gathered(queue, result.offsets, result.starts, result.starts.size()));
  return result;
}

// A group would rather take two turns than wait for a launch.
Index groups_for_level(const DeviceTraits& traits, i32 rows, i32 entries, i32 entries_per_lane) {
  const Index threads = Index{rows} << Kernels::team_shift(rows, entries, entries_per_lane, traits.group_size);
  const Index groups = (threads + traits.group_size - 1) / traits.group_size;
  return groups <= 2 ? 1 : std::min(groups, 8 * max_groups);
}

}  // namespace

std::vector<LevelLaunch> LevelOrder::launches(Queue& queue, i32 entries_per_lane, Index cost) const {
  // Half of what llvmpipe allows a thread.
  constexpr Index most_rounds = 32768;
  constexpr Index rounds_per_level = 8;
  std::vector<LevelLaunch> all;
  Index rounds = 0;
  for (i32 level = 0; level < levels(); ++level) {
    const Index entries = entries_of(level);
    Index groups = 1;
    if (!on_host) {
      groups = groups_for_level(queue.traits(), rows_of(level), entries_of(level), entries_per_lane);
    } else if (!serial) {
      groups = threads_for(queue, (rows_of(level) + entries) * cost);
    }
    const Index more = on_host ? 0 : (rounds_per_level + entries) * cost;
    if (all.empty() || groups > 1 || all.back().groups > 1 || rounds + more > most_rounds) {
      all.push_back({level, level, host_starts[level], host_starts[level], groups});
      rounds = 0;
    }
    all.back().end_level = level + 1;
    all.back().end_place = host_starts[level + 1];
    rounds += more;
  }
  return all;
}

LevelOrder order_naturally(Queue& queue, const StrictTriangle& part) {
  const Index n = part.order();
  Array<i32> order(queue, n);
  launch_over(queue, n, Kernels::number_rows{.n = n, .backwards = part.upper ? 1 : 0, .order = order.data()});
  std::vector<i32> starts{0};
  if (n > 0) starts.push_back(static_cast<i32>(n));
  return measured(queue, part, std::move(order), to_device(queue, starts));
}

LevelOrder order_by_levels(Queue& queue, SquarePattern& pattern, const StrictTriangle& part, Triangle triangle,
                           bool transposed) {
  const Index n = part.order();
  if (n == 0) return order_naturally(queue, part);
  FoundLevels found{{queue, n}, {queue, n + 1}};
  if (queue.tuned_for(Backend::cpu)) {
    find_on_host(part, found);
    if (threads_for(queue, (n + found.entries) / found.depth) < SubstitutionTuning::fewest_threads) {
      LevelOrder natural = order_naturally(queue, part);
      natural.depth = found.depth;
      natural.serial = true;
      return natural;
    }
  } else {
    find_on_device(queue, part, pattern.split(queue, triangle, !transposed), found);
  }
  Array<i32> starts(queue, found.depth + 1);
  queue.copy(found.counts.data(), starts.data(), found.depth);
  counts_to_offsets(queue, starts.data(), found.depth);
  LevelOrder result = measured(queue, part, sort_keys(queue, found.of_rows, found.depth), std::move(starts));
  result.depth = found.depth;
  return result;
}

}  // namespace gabbro::impl
