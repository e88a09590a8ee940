// Launches the tuned solves and products.
#include <bit>

#include "batched/tuned/classes.hpp"
#include "batched/tuned/tuned.hpp"
#include "blas/region.hpp"
#include "runtime/log.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_small_solve);
GABBRO_DECLARE_FAMILY(tuned_solve);
GABBRO_DECLARE_FAMILY(tuned_batched_gemm);
GABBRO_DECLARE_FAMILY(tuned_thin_product);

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

// A product's kernel. It takes a problem as `parts` tiles or teams, with so many threads each.
struct ProductPlan {
  const KernelId* kernel;
  Index parts;
  Index threads_each;
  Grid grid;
  ThinLanes lanes{};
};

template <class Shape>
ProductPlan in_tiles(const KernelId& kernel, Index rows, Index cols) {
  return {&kernel,
          divide_up(rows, Shape::rows) * divide_up(cols, Shape::cols),
          Shape::threads,
          {.shared_bytes = Shape::shared_bytes, .threads = Shape::threads}};
}

template <class T>
ProductPlan in_thin_teams(Index rows, Index cols, Index depth, bool a_by_rows) {
  static constexpr KernelId kernel{&tuned_thin_product_family, "lanes", variant_of<T>, true};
  const auto bits_for = [](Index count) {
    return static_cast<i32>(std::bit_width(static_cast<u64>(std::max<Index>(count, 1) - 1)));
  };
  const Index height = std::max<Index>(1, divide_up(rows, thin_rows_per_thread));
  const i32 near_bits = cols > 1 || a_by_rows ? 0 : std::min(bits_for(height), 3);
  const Index of_vector = a_by_rows && depth <= 64 ? 4 : 8;
  const Index terms_each = cols > 1 ? 16 : of_vector;
  const i32 split_bits = std::min(bits_for(divide_up(depth, terms_each)), 5 - near_bits);
  const Index down = divide_up(height, Index{1} << near_bits);
  const Index across = std::max<Index>(cols, 1);
  return {&kernel,
          down * across,
          Index{1} << (near_bits + split_bits),
          {.threads = thin_threads},
          {near_bits, split_bits, static_cast<i32>(down << near_bits), static_cast<u32>(across)}};
}

// Up to this size, nearly all of a tile would be padding.
bool is_thin(Index rows, Index cols) { return std::min(rows, cols) <= 1 || std::max(rows, cols) <= 16; }

template <class T>
ProductPlan plan_product(const Queue& queue, Index rows, Index cols, Index depth, bool a_by_rows) {
  static constexpr KernelId wide{&tuned_batched_gemm_family, "wide", variant_of<T>, true};
  static constexpr KernelId narrow{&tuned_batched_gemm_family, "narrow", variant_of<T>, true};
  if (is_thin(rows, cols)) return in_thin_teams<T>(rows, cols, depth, a_by_rows);
  const ProductPlan large = in_tiles<WideTiling<T>>(wide, rows, cols);
  const ProductPlan small = in_tiles<NarrowTiling<T>>(narrow, rows, cols);
  return std::min(rows, cols) > 32 && large.grid.shared_bytes <= queue.traits().shared_bytes ? large : small;
}

}  // namespace

template <class T>
bool solve_with_factors(Queue& queue, const Problems& problems, Factors factors, Factor<T> alpha, BatchView<const T> a,
                        BatchView<const i32> pivots, BatchView<T> b) {
  const Index order = std::min({a.rows(), a.cols(), b.rows()});
  const Call call(queue, problems, {a.c_view(), pivots.c_view(), b.c_view()});
  if (!call.possible() || order > most_solve_rows ||
      LargeSolve<T>(order, b.cols()).grid.shared_bytes > queue.traits().shared_bytes) {
    return give_way(queue, "batched solve", too_large);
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
  constexpr Index most_threads = Index{1} << 31;
  const Call call(queue, problems, {a.c_view(), b.c_view(), c.c_view()});
  if (!call.possible()) return give_way(queue, "batched product", too_large);
  // A tile's lanes go down C's columns, and thin teams along its rows, unless it is a vector.
  const bool is_vector = std::min(c.rows(), c.cols()) <= 1;
  if (is_vector ? c.cols() > c.rows() : is_by_rows(c.c_view()) != is_thin(c.rows(), c.cols())) {
    std::tie(a, b, c) = std::tuple(b.transposed(), a.transposed(), c.transposed());
    std::swap(product.conjugate_a, product.conjugate_b);
    if (product.part != Part::all) product.part = product.part == Part::lower ? Part::upper : Part::lower;
  }
  const ProductPlan plan = plan_product<T>(queue, c.rows(), c.cols(), a.cols(), is_by_rows(a.c_view()));
  if (plan.parts > most_threads / plan.threads_each) return give_way(queue, "batched product", too_large);
  if (is_vector && c.rows_vary() && plan.parts * plan.threads_each > 4096) {
    return give_way(queue, "batched product", "most threads might be idle, for vectors of varying length");
  }
  call.for_each_slice(0, most_threads / plan.threads_each / plan.parts, [&](const SizeClass& all) {
    Grid grid = plan.grid;
    grid.groups = divide_up(all.length * plan.parts * plan.threads_each, grid.threads);
    launch_tuned(queue, *plan.kernel, grid,
                 ProductArguments<T>{.share = all.share,
                                     .a = all.raw(a),
                                     .b = all.raw(b),
                                     .c = all.raw(c),
                                     .alpha = alpha.value,
                                     .beta = beta.value,
                                     .alpha_on_device = alpha.on_device.raw(),
                                     .beta_on_device = beta.on_device.raw(),
                                     .parts = static_cast<u32>(plan.parts),
                                     .lanes = plan.lanes,
                                     .a_by_rows = is_by_rows(a.c_view()),
                                     .b_by_rows = is_by_rows(b.c_view()),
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
