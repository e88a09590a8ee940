#include "batched/teams.hpp"

#include <bit>

namespace gabbro::impl::batched {
namespace {

Index power_of_two_from(Index size) { return static_cast<Index>(std::bit_ceil(static_cast<u64>(size))); }

}  // namespace

Teams teams_for(Queue& queue, Index items, Index rows, Index cols, Index depth, Index element_bytes) {
  // More would leave a GPU's compute unit with too few groups.
  constexpr Index most_gpu_bytes = Index{44} << 10;
  constexpr Index most_groups = Index{1} << 16;
  constexpr Index coalesced_rows = 32;

  const DeviceTraits& traits = queue.traits();
  const bool on_cpu = traits.backend == Backend::cpu;
  const Index group = traits.group_size;
  const Index lanes_bytes = group * (element_bytes + Index{sizeof(i32)});
  const Index budget = on_cpu ? traits.shared_bytes : std::min(traits.shared_bytes, most_gpu_bytes);
  const Index elements = std::max<Index>(budget - lanes_bytes, 0) / element_bytes;
  const Index wanted = (rows | 1) * cols;

  // A lane for each row, and more where the group's matrices would not fit otherwise.
  const Index for_rows = std::min(power_of_two_from(rows), group);
  Index width = for_rows;
  while (width < group && wanted > elements / (group / width)) width *= 2;
  const Index across = std::min(width / std::min(for_rows, coalesced_rows), power_of_two_from(cols));
  const Index per_group = group / width;
  const Index room = std::min(wanted, elements / per_group);

  const Index enough = on_cpu ? cpu_groups_for(queue, work_of(items, rows, cols, depth)) : most_groups;
  return {.grid = {.groups = std::min(enough, (items + per_group - 1) / per_group),
                   .shared_bytes = lanes_bytes + per_group * room * element_bytes},
          .width = static_cast<i32>(width),
          .along = static_cast<i32>(width / across),
          .room = static_cast<i32>(room)};
}

}  // namespace gabbro::impl::batched
