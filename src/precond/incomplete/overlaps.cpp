#include "precond/incomplete/overlaps.hpp"

#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(incomplete_overlaps);

namespace {

struct Kernels {
  GABBRO_PORTABLE_KERNELS(incomplete_overlaps, float, i32);
#include "precond/incomplete/overlaps.cl"
};

constexpr Index row_cost = 32;

}  // namespace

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
