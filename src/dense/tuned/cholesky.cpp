// Launches the steps of Cholesky's factorization, and the products between them.
#include "dense/tuned/blocks.hpp"
#include "dense/tuned/tuned.hpp"
#include "runtime/launch.hpp"
#include "runtime/log.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_cholesky_step);

namespace dense::tuned {
namespace {

constexpr BlockTable real_blocks{{{6144, {512, 512}}, {24576, {256, 1024}}, {0, {128, 2048}}}};
constexpr BlockTable complex_blocks{{{6144, {256, 512}}, {24576, {128, 1024}}, {0, {128, 2048}}}};

template <class T>
void take_step(Queue& queue, Step<T> step, Index largest_group, Pointer<u32> readers) {
  static constexpr KernelId kernel{&tuned_cholesky_step_family, "step", variant_of<T>, true};
  constexpr Index warp = cuda::warp_size;
  const Index units = queue.traits().compute_units;
  const Index below = step.rows - step.first - step.width;
  // Small groups are quicker, while half of the units can hold them all.
  const Index own_rows = std::clamp(divide_up(2 * below, units * warp) * warp, warp, largest_group - warp);
  step.group_rows = static_cast<i32>(warp + own_rows);
  step.panel_groups = static_cast<i32>(std::max<Index>(1, divide_up(below, own_rows)));
  const Index others =
      std::min(divide_up(bands_of(step), cholesky_step_threads / warp), std::max(units, 2 * units - step.panel_groups));
  const Grid grid{.groups = step.panel_groups + others,
                  .shared_bytes = step_shared_bytes<T, CholeskyStepShared<T>>(step.group_rows),
                  .threads = cholesky_step_threads};
  launch_tuned(queue, kernel, grid, CholeskyStepArguments<T>{step, readers.raw()});
}

}  // namespace

template <class T>
bool potrf_lower(Queue& queue, MatrixView<T> a, Pointer<i32> info, Arithmetic arithmetic) {
  if (!queue.tuned_for(Backend::cuda) || a.rows() == 0 || !addressable(a)) {
    return a.rows() > 0 && give_way(queue, "Cholesky", "a stride is too large");
  }
  const Index largest_group = most_group_rows<T, CholeskyStepShared<T>>(queue.traits(), cholesky_step_threads);
  if (largest_group <= cuda::warp_size) return give_way(queue, "Cholesky", "the card has too little shared memory");
  const Array<u32> readers(queue, 1);
  queue.zero(readers.data(), 1);
  queue.zero(info, 1);
  const auto factor_block = [&](Index first, Index end) {
    for (Index previous = first; first < end; previous = first, first += step_width<T>) {
      take_step(queue, step_of(a, info, previous, first, end), largest_group, readers.data());
    }
  };
  const auto update = [&](Index first, Index middle, Index end) {
    const auto [l11, a12, l21, a22] = split(a.block(first, first, a.rows() - first, end - first), middle - first);
    subtract_product(queue, l21, adjoint(l21.block(0, 0, a22.cols(), l21.cols())), a22,
                     {.part = Part::lower, .real_diagonal = true, .arithmetic = arithmetic});
  };
  const Blocks blocks = blocks_for(queue.traits(), has_imaginary<T> ? complex_blocks : real_blocks, a.rows());
  in_blocks(blocks, 0, a.rows(), factor_block, update);
  return true;
}

#define GABBRO_INSTANTIATE(T) template bool potrf_lower(Queue&, MatrixView<T>, Pointer<i32>, Arithmetic);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense::tuned
}  // namespace gabbro::impl
