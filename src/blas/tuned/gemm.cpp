// Picks the tiles of a product, and launches it.
#include "blas/scratch.hpp"
#include "blas/tuned/arguments.hpp"
#include "blas/tuned/tuned.hpp"
#include "runtime/launch.hpp"
#include "runtime/log.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_gemm);

namespace tuned {
namespace {

struct Plan {
  bool large = false;
  Grid grid{};
  Index shares = 1;
  Index share_depth = 0;
  double clocks = 0;  // By a model that was fitted on an H100.
};

template <class T, bool Large>
Plan plan_with_shares(const DeviceTraits& device, MatrixView<T> c, Index depth, Index busy_tiles, Index shares) {
  using Shape = GemmShape<T, Large>;
  Plan plan{Large};
  plan.share_depth = divide_up(divide_up(depth, shares), Shape::depth) * Shape::depth;
  plan.shares = divide_up(depth, plan.share_depth);
  plan.grid = {.groups = divide_up(c.rows(), Shape::rows) * divide_up(c.cols(), Shape::cols) * plan.shares,
               .shared_bytes = Shape::shared_bytes,
               .threads = Shape::threads};
  const double per_term = (has_imaginary<T> ? 4.0 : 1.0) * Shape::rows * Shape::cols / (Large ? 104.0 : 92.0);
  const double per_tile = per_term * static_cast<double>(plan.share_depth) + (Large ? 14000 : 3000);
  plan.clocks = static_cast<double>(divide_up(busy_tiles * plan.shares, device.compute_units)) * per_tile;
  const Index partial_bytes = plan.shares * c.rows() * c.cols() * Index{sizeof(T)};
  if (plan.shares > 1) plan.clocks += 7000 + static_cast<double>(partial_bytes) / 1000;
  return plan;
}

// A result of few tiles fills the chip only if the inner dimension is shared out too.
template <class T, bool Large>
Plan plan_for(const DeviceTraits& device, MatrixView<T> c, Index depth, Part part) {
  using Shape = GemmShape<T, Large>;
  const Index side = part == Part::all ? 0 : std::min(c.rows(), c.cols()) / Shape::rows;
  const Index idle_tiles = side * (side - 1) / 2 * (Shape::rows / Shape::cols);
  const Index busy_tiles = divide_up(c.rows(), Shape::rows) * divide_up(c.cols(), Shape::cols) - idle_tiles;
  const Index most_shares = std::min(depth / 32, large_scratch_bytes / (c.rows() * c.cols() * Index{sizeof(T)}));
  Plan best = plan_with_shares<T, Large>(device, c, depth, busy_tiles, 1);
  for (Index rounds = 1; rounds <= 3; ++rounds) {
    const Index shares = std::max<Index>(1, std::min(most_shares, rounds * device.compute_units / busy_tiles));
    const Plan plan = plan_with_shares<T, Large>(device, c, depth, busy_tiles, shares);
    // Several small groups on a unit hide each other's waits.
    const double allowance = !Large && plan.share_depth >= 512 ? 1.1 : 1;
    if (plan.clocks < allowance * best.clocks) best = plan;
  }
  return best;
}

template <class T>
GemmFactor<T> factor_of(Input<T> outer_by_inner) {
  const MatrixView<const T> view = outer_by_inner.view;
  return {view.data().raw(), view.row_stride(), view.col_stride(),
          view.cols() > 1 && std::abs(view.col_stride()) < std::abs(view.row_stride()), outer_by_inner.conjugated};
}

}  // namespace

template <class T>
bool gemm(Queue& queue, Factor<T> alpha, Input<T> a, Input<T> b, Factor<T> beta, MatrixView<T> c, GemmMode mode) {
  static constexpr KernelId large{&tuned_gemm_family, "large", variant_of<T>, true};
  static constexpr KernelId small{&tuned_gemm_family, "small", variant_of<T>, true};
  static constexpr KernelId reduced{&tuned_gemm_family, "reduced", variant_of<T>, true};
  static constexpr KernelId total{&tuned_gemm_family, "total", variant_of<T>, true};
  const DeviceTraits& device = queue.traits();
  const bool reduces = std::is_same_v<T, float> && mode.arithmetic == Arithmetic::reduced;
  if (!queue.tuned_for(Backend::cuda) || device.architecture < 80 ||
      !(is_double<T> || reduces || widens_floats(device.architecture)) ||
      std::max({c.rows(), c.cols(), a.cols()}) >= (Index{1} << 30)) {
    return give_way(queue, "gemm", "it needs fast tensor cores for this type, and sizes below 2^30");
  }
  if (std::abs(c.col_stride()) < std::abs(c.row_stride())) {
    mode.part = transposed(mode.part);
    return tuned::gemm(queue, alpha, b.transposed(), a.transposed(), beta, c.transposed(), mode);
  }

  Plan plan = plan_for<T, false>(device, c, a.cols(), mode.part);
  if (GemmShape<T, true>::shared_bytes <= device.shared_bytes) {
    const Plan other = plan_for<T, true>(device, c, a.cols(), mode.part);
    const bool prefers =
        other.clocks * (reduces ? 0.5 : 1) < plan.clocks || (reduces && !widens_floats(device.architecture));
    if (prefers) plan = other;
  }
  const Array<T> partials = scratch_if_available<T>(queue, plan.shares > 1 ? plan.shares * c.rows() * c.cols() : 0);
  if (plan.shares > 1 && partials.size() == 0)
    return give_way(queue, "gemm", "there is no memory for its partial sums");
  const GemmArguments<T> arguments{.a = factor_of(a),
                                   .b = factor_of(b.transposed()),
                                   .c = c.data().raw(),
                                   .row_stride = c.row_stride(),
                                   .col_stride = c.col_stride(),
                                   .rows = static_cast<i32>(c.rows()),
                                   .cols = static_cast<i32>(c.cols()),
                                   .depth = a.cols(),
                                   .shares = static_cast<i32>(plan.shares),
                                   .share_depth = static_cast<i32>(plan.share_depth),
                                   .partials = partials.data().raw(),
                                   .alpha = alpha.value,
                                   .beta = beta.value,
                                   .alpha_on_device = alpha.on_device.raw(),
                                   .beta_on_device = beta.on_device.raw(),
                                   .lower = mode.part != Part::upper,
                                   .upper = mode.part != Part::lower,
                                   .real_diagonal = mode.real_diagonal};
  const KernelId& for_large = reduces ? reduced : large;
  launch_tuned(queue, plan.large ? for_large : small, plan.grid, arguments);
  if (plan.shares > 1) {
    const Grid grid{.groups = divide_up(c.rows() * c.cols(), cuda::warp_size),
                    .shared_bytes = gemm_total_threads * Index{sizeof(T)},
                    .threads = gemm_total_threads};
    launch_tuned(queue, total, grid, arguments);
  }
  return true;
}

#define GABBRO_INSTANTIATE(T) \
  template bool gemm(Queue&, Factor<T>, Input<T>, Input<T>, Factor<T>, MatrixView<T>, GemmMode);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace tuned
}  // namespace gabbro::impl
