// Launches the tuned solves and products.
#include "batched/tuned/classes.hpp"
#include "batched/tuned/tuned.hpp"
#include "blas/region.hpp"
#include "runtime/log.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_small_solve);
GABBRO_DECLARE_FAMILY(tuned_solve);
GABBRO_DECLARE_FAMILY(tuned_product);

namespace batched::tuned {
namespace {

// With more right-hand sides, blocks on the tensor cores cost less than reading the factors for each.
constexpr Index most_single_columns = 3;

Sweeps sweeps_of(Factors factors, bool has_pivots) {
  const bool unit = factors.diagonal == Diagonal::unit;
  const Form form = factors.form;
  return {.forward = form != Form::upper,
          .backward = form != Form::lower,
          .forward_unit = form == Form::lu || (form == Form::lower && unit),
          .backward_unit = form == Form::lu_transposed || (form == Form::upper && unit),
          .cholesky = form == Form::cholesky,
          .conjugated = factors.conjugated,
          .pivots_first = has_pivots && form == Form::lu,
          .pivots_last = has_pivots && form == Form::lu_transposed};
}

// Into how many parts, of at least `least` columns, to cut each problem so that the chip has work for all its threads.
i32 parts_for(const Queue& queue, Index problems, Index threads_each, Index columns, Index least) {
  const Index wanted = divide_up(Index{1024} * queue.traits().compute_units, problems * threads_each);
  return static_cast<i32>(std::max<Index>(1, std::min(wanted, columns / least)));
}

// How systems above order 32 are solved.
template <class T>
struct LargeSolve {
  bool by_blocks;
  Blocking blocking{};
  Grid grid;

  LargeSolve(Index order, Index columns) : by_blocks(columns > most_single_columns) {
    const int rows_per_thread = by_blocks ? 2 : 1;
    grid.threads = threads_for_rows(order, rows_per_thread);
    const Index widest = grid.threads < 128 ? 32 : 64;
    if (by_blocks) blocking = {.depth = 32, .span = static_cast<i32>(std::min(divide_up(columns, 16) * 16, widest))};
    grid.shared_bytes =
        blocking.bytes<T>() + Index{2 * sizeof(T) + sizeof(i32)} * rows_per_thread * grid.threads + Index{sizeof(u32)};
  }

  void launch(Queue& queue, const SizeClass& sized, Index columns, SolveArguments<T> arguments) const {
    static constexpr KernelId for_columns{&tuned_solve_family, "columns", variant_of<T>, true};
    static constexpr KernelId for_blocks{&tuned_solve_family, "blocks", variant_of<T>, true};
    arguments.blocking = blocking;
    arguments.parts = by_blocks ? parts_for(queue, sized.length, grid.threads, columns, 32)
                                : static_cast<i32>(std::max<Index>(1, columns));
    sized.launch_groups(queue, by_blocks ? for_blocks : for_columns, grid, arguments.parts, arguments);
  }
};

}  // namespace

template <class T>
bool solve_with_factors(Queue& queue, const Problems& problems, Factors factors, Factor<T> alpha, BatchView<const T> a,
                        BatchView<const i32> pivots, BatchView<T> b) {
  const Index order = std::min({a.rows(), a.cols(), b.rows()});
  const Call call(queue, problems, {a.c_view(), pivots.c_view(), b.c_view()});
  if (!call.possible() || order > most_solve_rows ||
      LargeSolve<T>(order, b.cols()).grid.shared_bytes > queue.traits().shared_bytes) {
    return give_way(queue, "batched solve", "the problems or their strides are too large");
  }
  call.for_each_class(a.c_view(), [&](const SizeClass& sized) {
    SolveArguments<T> arguments{.share = sized.share,
                                .a = sized.raw(a),
                                .pivots = sized.raw(pivots),
                                .b = sized.raw(b),
                                .alpha = alpha.value,
                                .alpha_on_device = alpha.on_device.raw(),
                                .sweeps = sweeps_of(factors, is_given(pivots)),
                                .blocking = {},
                                .parts = 1};
    if (!sized.small()) {
      return LargeSolve<T>(std::min<Index>(order, sized.limit), b.cols()).launch(queue, sized, b.cols(), arguments);
    }
    arguments.parts = parts_for(queue, sized.length, team_for(sized.limit), b.cols(), 2);
    sized.launch_small<&tuned_small_solve_family, T>(queue, 0, arguments.parts, arguments);
  });
  return true;
}

template <class T>
bool multiply(Queue& queue, const Problems& problems, Product product, Factor<T> alpha, BatchView<const T> a,
              BatchView<const T> b, Factor<T> beta, BatchView<T> c) {
  static constexpr KernelId kernel{&tuned_product_family, "tiles", variant_of<T>, true};
  // Below this nearly all of a tile would be padding.
  constexpr Index least_side = 8;
  constexpr Index most_tiles = Index{1} << 30;
  const Index down = divide_up(c.rows(), product_tile_rows);
  const Index across = divide_up(c.cols(), product_tile_cols<T>);
  const Call call(queue, problems, {a.c_view(), b.c_view(), c.c_view()});
  if (!call.possible() || std::min(c.rows(), c.cols()) <= least_side || down * across > most_tiles) {
    return give_way(queue, "batched product", "a side is 8 or less, or the problems or their strides are too large");
  }
  call.for_each_slice(0, most_tiles / (down * across), [&](const SizeClass& all) {
    const Grid grid{.groups = divide_up(all.length * down * across, small_threads / cuda::warp_size),
                    .threads = small_threads};
    launch_tuned(queue, kernel, grid,
                 ProductArguments<T>{.share = all.share,
                                     .a = all.raw(a),
                                     .b = all.raw(b),
                                     .c = all.raw(c),
                                     .alpha = alpha.value,
                                     .beta = beta.value,
                                     .alpha_on_device = alpha.on_device.raw(),
                                     .beta_on_device = beta.on_device.raw(),
                                     .tiles_down = static_cast<i32>(down),
                                     .tiles_across = static_cast<i32>(across),
                                     .conjugate_a = product.conjugate_a,
                                     .conjugate_b = product.conjugate_b,
                                     .lower = product.part != Part::upper,
                                     .upper = product.part != Part::lower,
                                     .real_diagonal = product.real_diagonal});
  });
  return true;
}

#define GABBRO_INSTANTIATE(T)                                                                                 \
  template bool solve_with_factors(Queue&, const Problems&, Factors, Factor<T>, BatchView<const T>,           \
                                   BatchView<const i32>, BatchView<T>);                                       \
  template bool multiply(Queue&, const Problems&, Product, Factor<T>, BatchView<const T>, BatchView<const T>, \
                         Factor<T>, BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched::tuned
}  // namespace gabbro::impl
