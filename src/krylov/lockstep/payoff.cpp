// When lock step is worth its memory. Only sizes and the kind of device count, so the choice repeats.
#include <algorithm>

#include "krylov/lockstep/lockstep.hpp"

namespace gabbro::impl {
namespace {

// Of one iteration, with Jacobi or less.
struct Iteration {
  double products;
  double launches;
  double vector_passes;  // Those of the products included.
  double barriers;       // In a persistent kernel.
  Index vectors;         // That a column of a panel may need.
};
constexpr Iteration of_cg{1, 3, 10, 1, 6};
constexpr Iteration of_bicgstab{2, 5, 19, 3, 9};

// Microseconds and bytes on an H100, as krylov/persistent/placement.cpp has them. Only their proportions matter.
constexpr double launch_time = 6;
constexpr double barrier_time = 3;
constexpr double bytes_per_microsecond = 2.5e6;
constexpr double gpu_cache_bytes = 32e6;
constexpr double cached_speedup = 2;

// A core cannot use all of the memory's speed, and so gains only about a fifth of what the bytes promise.
constexpr double cpu_cache_bytes = 16e6;
constexpr double least_cpu_gain = 1.5;

// A panel runs for as long as its slowest column.
constexpr double least_gain = 1.15;

bool fits_on_chip(const Queue& queue, const LockstepSizes& sizes) {
  const DeviceTraits& device = queue.traits();
  const Index groups = device.cooperative ? device.compute_units : 1;
  return queue.tuned_for(Backend::cuda) && !sizes.by_operator && sizes.order <= groups * 2048 &&
         sizes.nnz * (sizes.scalar_bytes + 4) <= groups * device.shared_bytes;
}

}  // namespace

// Eight columns spread the matrix thinly enough. More only save launches, which matters while a GPU is not full.
Index lockstep_panels(const Queue& queue, Index order, Index columns) {
  const Index widest = queue.traits().is_processor ? 8 : std::clamp<Index>((Index{1} << 21) / order, 8, 64);
  return (columns + widest - 1) / widest;
}

bool lockstep_pays(const Queue& queue, const LockstepSizes& sizes) {
  if (sizes.method != Method::cg && sizes.method != Method::bicgstab) return false;
  if (sizes.columns < 2 || sizes.order == 0) return false;
  const Iteration& step = sizes.method == Method::cg ? of_cg : of_bicgstab;
  const DeviceTraits& device = queue.traits();
  const Index columns = (sizes.columns - 1) / lockstep_panels(queue, sizes.order, sizes.columns) + 1;
  const Index panel_bytes = (sizes.order + 64) * columns * sizes.scalar_bytes;
  if (panel_bytes > device.max_alloc_bytes || step.vectors * panel_bytes > device.memory_bytes / 4) return false;

  // A preconditioner that is applied column by column gains nothing, and reads at least as much as a product.
  const auto width = static_cast<double>(columns);
  const auto vector = static_cast<double>(sizes.order * sizes.scalar_bytes);
  const auto matrix = static_cast<double>(sizes.nnz * (sizes.scalar_bytes + 1));
  const double own_bytes = step.vector_passes * vector + (sizes.by_operator ? 2 * step.products * matrix : 0);
  const double in_turn = width * (step.products * matrix + own_bytes);
  const double together = step.products * matrix + width * own_bytes;

  // One column may fit in a cache that a panel overflows.
  const auto fits = [&](double count, double cache) { return matrix + 4 * count * vector <= cache; };
  // These products wait for x, of which each column has its own. Only launches are saved then.
  const bool gathers = sizes.storage == GABBRO_STORAGE_SLICED || sizes.storage == GABBRO_STORAGE_SLICED_DELTAS;
  if (device.backend == Backend::cpu) {
    return !gathers && !fits(1, cpu_cache_bytes) && in_turn > least_cpu_gain * together;
  }
  if (gathers && !fits(1, gpu_cache_bytes)) return false;

  const auto time = [&](double bytes, double count) {
    return bytes / bytes_per_microsecond / (fits(count, gpu_cache_bytes) ? cached_speedup : 1);
  };
  const double own_launches = sizes.by_operator ? 4 * step.products * width : 0;
  const double time_in_turn = fits_on_chip(queue, sizes)
                                  ? width * step.barriers * barrier_time
                                  : (width * step.launches + own_launches) * launch_time + time(in_turn, 1);
  return time_in_turn > least_gain * ((step.launches + own_launches) * launch_time + time(together, width));
}

}  // namespace gabbro::impl
