// Setting up: the pattern's tables, the size of a team, and where its memory lies.
#include "krylov/batched/solver.hpp"

#include <algorithm>
#include <bit>

#include "krylov/batched/schedule.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl::batched {
namespace {

template <class T>
Array<T> uploaded(Queue& queue, const std::vector<T>& host) {
  Array<T> array(queue, std::ssize(host));
  if (!host.empty()) queue.upload(host.data(), array.data(), array.size());
  return array;
}

Index rounded_up_share(Index total, Index parts) { return (total + parts - 1) / parts; }

}  // namespace

SparseSolver::SparseSolver(Queue& queue, const GivenIndices& given, Method method, Precond precond, Index scalar_bytes)
    : scalar_bytes_(scalar_bytes) {
  const bool many_lanes = queue.traits().group_size > 1;
  const SharedPattern pattern = analyse_pattern(queue, given, many_lanes);
  const Schedule schedule = schedule_for(pattern, precond == Precond::ilu0, many_lanes);
  plan_.method = static_cast<i32>(method);
  plan_.precond = static_cast<i32>(precond);
  plan_.order = pattern.order();
  plan_.given = pattern.given;
  plan_.entries = static_cast<i32>(pattern.columns.size());
  plan_.slots = static_cast<i32>(pattern.column_of_slot.size());
  plan_.slot_step = pattern.slot_step;
  plan_.factor_levels = schedule.factor_levels;
  plan_.levels = schedule.levels();
  place(queue);

  rows_ = uploaded(queue, pattern.rows);
  columns_ = uploaded(queue, pattern.column_of_slot);
  starts_ = uploaded(queue, pattern.starts);
  sources_ = uploaded(queue, pattern.sources);
  slot_of_entry_ = uploaded(queue, pattern.slot_of_entry);
  level_starts_ = uploaded(queue, schedule.level_starts);
  steps_ = uploaded(queue, schedule.steps);
  terms_ = uploaded(queue, schedule.terms);
}

// A team has a lane for each row. It gets more, and the group fewer teams, until several groups fit a multiprocessor.
void SparseSolver::place(const Queue& queue) {
  constexpr i32 least_lanes = 8;
  constexpr Index modest_bytes = Index{48} << 10;
  const DeviceTraits& device = queue.traits();
  const Index vectors = plan_.method == METHOD_CG ? CG_VECTORS : BICGSTAB_VECTORS;
  plan_.matrix_length = Index{plan_.slots} * (plan_.precond == PRECOND_ILU0 ? 2 : 1);
  const auto rows = static_cast<i32>(std::bit_ceil(static_cast<u32>(std::max(plan_.order, least_lanes))));
  for (plan_.lanes = std::min(rows, device.group_size);; plan_.lanes *= 2) {
    plan_.strands = 1 << (std::bit_width(static_cast<u32>(plan_.lanes)) / 2);
    plan_.vectors_length = 1 + 2 * Index{plan_.lanes + plan_.strands} + vectors * plan_.order;
    shared_bytes_ = device.group_size / plan_.lanes * (plan_.vectors_length + plan_.matrix_length) * scalar_bytes_;
    if (plan_.lanes == device.group_size || shared_bytes_ <= std::min(modest_bytes, device.shared_bytes)) break;
  }
  // The CPU's shared memory is no faster than its workspace.
  const bool on_cpu = device.backend == Backend::cpu;
  if (!on_cpu && shared_bytes_ <= device.shared_bytes) return;

  const bool vectors_fit = !on_cpu && plan_.vectors_length * scalar_bytes_ <= device.shared_bytes;
  shared_ = vectors_fit ? Shared::vectors : Shared::none;
  shared_bytes_ = vectors_fit ? plan_.vectors_length * scalar_bytes_ : 0;
  constexpr Index whole_lines = 32;
  const Index length = plan_.matrix_length + (vectors_fit ? 0 : plan_.vectors_length);
  plan_.workspace_length = rounded_up_share(length, whole_lines) * whole_lines;
}

// Without workspace each group has one turn if it can, which leaves balancing the load to the device.
auto SparseSolver::shape_for(Queue& queue, const KernelId& kernel, Index count) const -> Shape {
  constexpr Index least_budget = Index{64} << 20;
  constexpr Index passes_of_a_solve = 16;
  const DeviceTraits& device = queue.traits();
  // PoCL compiles a kernel once more for a launch of more threads than this.
  Index most = device.is_processor ? 65'534 / device.group_size : 65'535;
  if (plan_.workspace_length > 0) {
    const Index resident = queue.stream().resident_groups(kernel, {.shared_bytes = shared_bytes_});
    // The values are not counted, as all systems may share them.
    const Index quarter_of_batch = std::min(count, Index{1} << 24) * plan_.order * scalar_bytes_ / 4;
    const Index budget = std::min(std::max(least_budget, quarter_of_batch), device.max_alloc_bytes);
    most = std::max<Index>(1, std::min(resident, budget / (plan_.workspace_length * scalar_bytes_)));
  }
  if (device.backend == Backend::cpu) {
    most = std::min(most, cpu_groups_for(queue, std::min(count, Index{1} << 24) * passes_of_a_solve * plan_.entries));
  }
  const Index teams = device.group_size / plan_.lanes;
  // llvmpipe limits all of a thread's loops together, so on such a device there are more launches instead of turns.
  const bool one_turn = device.backend == Backend::opencl && device.is_processor;
  const Index turns = one_turn ? 1 : rounded_up_share(count, most * teams);
  const Index groups = std::min(most, rounded_up_share(count, turns * teams));
  return {.groups = groups, .turns = turns, .systems = groups * turns * teams};
}

}  // namespace gabbro::impl::batched
