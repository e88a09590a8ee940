#include "precond/incomplete/positions.hpp"

#include "core/flags.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(incomplete_positions);

namespace {

struct Kernels {
  GABBRO_PORTABLE_KERNELS(incomplete_positions, float, i32);
#include "precond/incomplete/positions.cl"
};

constexpr Index row_cost = 32;

}  // namespace

Mirrors find_mirrors(Queue& queue, const Array<i32>& offsets, const Array<i32>& columns) {
  const Index n = offsets.size() - 1;
  Array<i32> positions(queue, columns.size());
  const Flags<1> one_is_absent(queue);
  launch_over(queue, n << row_shift(queue),
              Kernels::find_mirrors{.n = n,
                                    .shift = row_shift(queue),
                                    .offsets = offsets.data(),
                                    .columns = columns.data(),
                                    .mirrors = positions.data(),
                                    .one_is_absent = one_is_absent[0]},
              row_cost);
  return {std::move(positions), !one_is_absent.read().front()};
}

Array<u64> find_overlaps(Queue& queue, const LevelOrder& levels, const Array<i32>& offsets, const Array<i32>& columns,
                         const Array<i32>& diagonal) {
  const Index n = diagonal.size();
  Array<u64> overlaps(queue, levels.entry_starts.back());
  launch_over(queue, n << row_shift(queue),
              Kernels::find_overlaps{.n = n,
                                     .shift = row_shift(queue),
                                     .order = levels.order.data(),
                                     .level_offsets = levels.offsets.data(),
                                     .offsets = offsets.data(),
                                     .columns = columns.data(),
                                     .diagonal = diagonal.data(),
                                     .overlaps = overlaps.data()},
              row_cost);
  return overlaps;
}

}  // namespace gabbro::impl
