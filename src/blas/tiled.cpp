#include <limits>
#include <optional>
#include <utility>

#include "blas/products.hpp"
#include "blas/tiling.h"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(large_tiles);
GABBRO_DECLARE_FAMILY(small_tiles);

namespace {

template <class T>
struct LargeTiles {
  GABBRO_PORTABLE_KERNELS(large_tiles, T, i32);
#include "blas/large_tiles.cl"
};

template <class T>
struct SmallTiles {
  GABBRO_PORTABLE_KERNELS(small_tiles, T, i32);
#include "blas/small_tiles.cl"
};

struct TilePlan {
  Index shared_bytes;
  Index tiles;
  Index slice;  // Terms in each.
  double time;  // In no unit: only to choose between plans.
};

// Empty if the tile does not fit the device.
template <class Kernels>
std::optional<TilePlan> plan_for(const DeviceTraits& traits, const Region& c, Index terms, int speed, int per_unit) {
  const Index threads_down = THREADS_DOWN(traits.group_size);
  const Index rows = threads_down * Kernels::rows_each;
  const Index cols = traits.group_size / threads_down * Kernels::cols_each;
  const Index slab = SLAB_DEPTH(traits.group_size) * (rows + cols + Index{2} * Kernels::piece);
  TilePlan plan{.shared_bytes = 2 * slab * Index{sizeof(typename Kernels::scalar)},
                .tiles = divide_up(c.rows, rows) * divide_up(c.cols, cols),
                .slice = terms,
                .time = 0};
  if (plan.shared_bytes > traits.shared_bytes) return std::nullopt;

  const bool is_part = c.least == 0 || c.most == 0;
  const Index busy = is_part ? plan.tiles / 2 + 1 : plan.tiles;
  const Index units = traits.compute_units;
  const Index slices = std::min(units * per_unit / busy, terms / least_terms_in_slice);
  if (slices > 1) plan.slice = divide_up(terms, slices * deepest_slab) * deepest_slab;
  const Index waves = divide_up(busy * divide_up(terms, plan.slice), units);
  const Index writes = slices > 1 ? 3 : 1;
  plan.time =
      static_cast<double>(waves * rows * cols) * static_cast<double>(plan.slice + writes * terms_for_a_write) / speed;
  return plan;
}

template <class Kernels, class T>
void run(Queue& queue, const TilePlan& plan, const Input<T>& a, const Input<T>& b, const ProductResult<T>& result) {
  const SlicedResult<T> sliced(queue, result, divide_up(a.cols(), plan.slice));
  typename Kernels::multiply_tiles kernel{.terms = a.cols(),
                                          .slice = sliced.slices() == 1 ? a.cols() : plan.slice,
                                          .a = a.view.data(),
                                          .a_down = a.view.row_stride(),
                                          .a_across = a.view.col_stride(),
                                          .a_by_terms = by_columns(a.view) ? 0 : 1,
                                          .a_conjugated = a.conjugated ? 1 : 0,
                                          .b = b.view.data(),
                                          .b_down = b.view.row_stride(),
                                          .b_across = b.view.col_stride(),
                                          .b_by_terms = by_columns(b.view) ? 1 : 0,
                                          .b_conjugated = b.conjugated ? 1 : 0};
  sliced.target().give_to(kernel);
  launch(queue, {.groups = plan.tiles * sliced.slices(), .shared_bytes = plan.shared_bytes}, kernel);
  sliced.finish(queue);
}

}  // namespace

template <class T>
bool multiply_tiled(Queue& queue, Input<T> a, Input<T> b, ProductResult<T> result) {
  if (!by_columns(result.c)) {
    a = std::exchange(b, a.transposed()).transposed();
    result = result.transposed();
  }
  const DeviceTraits& traits = queue.traits();
  const Region c = Region::of(result.c, result.mode.part);
  const auto in_small = plan_for<SmallTiles<T>>(traits, c, a.cols(), small_tile_speed, small_tiles_per_unit);
  // The kernels count their groups in 32 bits.
  if (!in_small || in_small->tiles > std::numeric_limits<i32>::max()) return false;
  const auto in_large = plan_for<LargeTiles<T>>(traits, c, a.cols(), large_tile_speed, large_tiles_per_unit);
  const bool has_few_registers = traits.integrated && !traits.is_processor && traits.backend == Backend::opencl;
  if (in_large && in_large->time < in_small->time && a.cols() >= least_terms_for_large_tile && !has_few_registers) {
    run<LargeTiles<T>>(queue, *in_large, a, b, result);
  } else {
    run<SmallTiles<T>>(queue, *in_small, a, b, result);
  }
  return true;
}

#define GABBRO_INSTANTIATE(T) template bool multiply_tiled<T>(Queue&, Input<T>, Input<T>, ProductResult<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
