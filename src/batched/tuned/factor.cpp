// Launches the tuned factorizations.
#include "batched/tuned/classes.hpp"
#include "batched/tuned/tuned.hpp"
#include "batched/tuned/tuning.hpp"
#include "blas/region.hpp"
#include "runtime/log.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_tiny);
GABBRO_DECLARE_FAMILY(tuned_small_lu);
GABBRO_DECLARE_FAMILY(tuned_small_lu_by_rows);
GABBRO_DECLARE_FAMILY(tuned_lu);
GABBRO_DECLARE_FAMILY(tuned_small_cholesky);
GABBRO_DECLARE_FAMILY(tuned_cholesky);
GABBRO_DECLARE_FAMILY(tuned_small_qr);
GABBRO_DECLARE_FAMILY(tuned_qr);

namespace batched::tuned {
namespace {

// A panel's rows are all in registers.
constexpr Index most_panel_rows = Index{2} * large_threads;

// A few matrices leave most of the chip idle, so each may as well have more warps. That changes no bit.
int threads_for(const Queue& queue, const SizeClass& sized, const Tuning& tuning, Index rows, Index cols) {
  const Index per_unit = divide_up(sized.length, queue.traits().compute_units);
  const Index spare = std::min(large_threads / per_unit, 2 * std::min<Index>(cols, sized.limit)) / cuda::warp_size;
  return std::max({tuning.threads, threads_for_rows(std::min<Index>(rows, sized.limit), tuning.rows_per_thread),
                   static_cast<int>(spare) * cuda::warp_size});
}

template <class T, class Value>
void launch_tiny(Queue& queue, const KernelId& kernel, const Problems& problems, BatchView<T> a,
                 BatchView<Value> values) {
  launch_tuned(queue, kernel, {.groups = divide_up(problems.count, tiny_threads), .threads = tiny_threads},
               TinyArguments<T>{a.data().raw(), a.c_view().stride, values.data().raw(), values.c_view().stride,
                                problems.count, problems.info.raw(), problems.active.raw()});
}

// Whether each matrix is pairs of elements that one instruction can load, with no gap between them.
template <class T>
bool is_in_pairs(BatchView<T> batch) {
  const gabbro_batch_view& view = batch.c_view();
  return sizeof(T) < 16 && view.row_stride == 1 && (view.cols == 1 || view.col_stride == 2) && view.stride % 2 == 0 &&
         reinterpret_cast<std::uintptr_t>(batch.data().raw()) % (2 * sizeof(T)) == 0;
}

template <class T>
void large_cholesky(Queue& queue, const SizeClass& sized, const Tuning& tuning, Index order, bool by_rows,
                    CholeskyArguments<T> arguments) {
  static constexpr KernelId directly{&tuned_cholesky_family, "large", variant_of<T>, true};
  static constexpr KernelId through_lines{&tuned_cholesky_family, "large_by_rows", variant_of<T>, true};
  static constexpr KernelId update{&tuned_cholesky_family, "update", variant_of<T>, true};
  const Grid grid{.shared_bytes = tuning.blocking.block_bytes<T>() + Index{sizeof(CholeskyShared<T>)},
                  .threads = threads_for(queue, sized, tuning, 0, order)};
  // A few large matrices would leave most units idle, so each update is dealt to many groups. That changes no bit.
  const bool few = order > 384 && sized.limit > 256 && 2 * sized.length <= queue.traits().compute_units;
  if (few) arguments.blocking.span = std::min(arguments.blocking.span, 64);
  const int lines_bytes = grid.threads * line_length<T>(cholesky_panel_width) * static_cast<int>(sizeof(T));
  const bool has_room = lines_bytes <= arguments.blocking.template block_bytes<T>();
  const KernelId& factor = by_rows && has_room ? through_lines : directly;
  if (!few) return sized.launch_groups(queue, factor, grid, 1, arguments);
  const Grid for_spans{.shared_bytes = arguments.blocking.template block_bytes<T>(), .threads = large_threads / 2};
  for (; arguments.first < order; arguments.first = arguments.end) {
    arguments.end = arguments.first + arguments.blocking.depth;
    sized.launch_groups(queue, factor, grid, 1, arguments);
    const Index spans = divide_up(order - arguments.end, arguments.blocking.span);
    if (spans > 0) sized.launch_groups(queue, update, for_spans, spans, arguments);
  }
}

// Whether small matrices that are stored by rows pass through shared memory, where lanes would load them badly.
template <class T>
bool passes_through_lines(const Queue& queue, const SizeClass& sized, const gabbro_batch_view& view, int least) {
  return sized.small() && sized.limit >= least && is_by_rows(view) &&
         small_shared_bytes<T>(sized.limit, sized.limit) <= queue.traits().shared_bytes;
}

template <class T>
LuArguments<T> lu_arguments(const SizeClass& sized, Pivoting pivoting, BatchView<T> factors, BatchView<i32> pivots) {
  return {.share = sized.share,
          .factors = sized.raw(factors),
          .pivots = sized.raw(pivots),
          .has_pivots = is_given(pivots) ? 1 : 0,
          .pivoting = pivoting == Pivoting::partial ? 1 : 0,
          .blocking = {}};
}

template <class T>
void small_lu(Queue& queue, const SizeClass& sized, Pivoting pivoting, const FusedLu<T>& operands) {
  const VectorView<const T>& gamma = operands.gamma;
  const gabbro_batch_view& layout = is_given(operands.factors) ? operands.factors.c_view() : operands.source.c_view();
  const bool by_rows = passes_through_lines<T>(queue, sized, layout, least_lu_by_rows);
  const SmallLuArguments<T> arguments{
      .lu = lu_arguments(sized, pivoting, operands.factors, operands.pivots),
      .source = sized.raw(operands.source),
      .b = sized.raw(operands.b),
      .gamma = gamma.size() > 0 ? gamma.slice(sized.first, sized.length).data().raw() : nullptr,
      .gamma_stride = gamma.stride(),
      .has_factors = is_given(operands.factors) ? 1 : 0,
      .has_b = is_given(operands.b) ? 1 : 0};
  if (by_rows) return sized.launch_small<&tuned_small_lu_by_rows_family, T>(queue, sized.limit, 1, arguments);
  sized.launch_small<&tuned_small_lu_family, T>(queue, 2, 1, arguments);
}

template <class T, int Rows>
void large_lu(Queue& queue, const SizeClass& sized, int threads, const LuArguments<T>& arguments) {
  static constexpr KernelId kernel{&tuned_lu_family, Rows == 1 ? "one_row" : "two_rows", variant_of<T>, true};
  using Shared = LuShared<T, panel_width<T>(Rows)>;
  const Index bytes = arguments.blocking.template bytes<T>() + Index{sizeof(Shared)} +
                      2 * Index{sizeof(typename Shared::Offer)} * threads / cuda::warp_size +
                      3 * Index{sizeof(i16)} * Rows * threads;
  sized.launch_groups(queue, kernel, {.shared_bytes = bytes, .threads = threads}, 1, arguments);
}

}  // namespace

template <class T>
bool getrf(Queue& queue, const Problems& problems, Pivoting pivoting, BatchView<T> a, BatchView<i32> pivots) {
  static constexpr std::array tiny{KernelId{&tuned_tiny_family, "lu_1", variant_of<T>, true},
                                   KernelId{&tuned_tiny_family, "lu_2", variant_of<T>, true}};
  const Call call(queue, problems, {a.c_view(), pivots.c_view()});
  if (!call.possible() || a.rows() > most_panel_rows) return give_way(queue, "batched LU", too_large);
  if (call.regular() && pivoting == Pivoting::partial && a.rows() == a.cols() &&
      (a.rows() == 1 || (a.rows() == 2 && is_in_pairs(a) && is_in_pairs(pivots)))) {
    launch_tiny(queue, tiny.at(a.rows() - 1), problems, a, pivots);
    return true;
  }
  call.for_each_class(a.c_view(), [&](const SizeClass& sized) {
    if (sized.small()) return small_lu<T>(queue, sized, pivoting, {.source = a, .factors = a, .pivots = pivots});
    const Tuning tuning = tuning_for<T>(real_lu, complex_lu, sized.limit, queue.traits().shared_bytes);
    LuArguments<T> arguments = lu_arguments(sized, pivoting, a, pivots);
    arguments.blocking = tuning.blocking;
    const int threads = threads_for(queue, sized, tuning, a.rows(), a.cols());
    (tuning.rows_per_thread == 1 ? large_lu<T, 1> : large_lu<T, 2>)(queue, sized, threads, arguments);
  });
  return true;
}

template <class T>
bool fused_lu(Queue& queue, const Problems& problems, Pivoting pivoting, const FusedLu<T>& operands) {
  const gabbro_batch_view& source = operands.source.c_view();
  const Call call(queue, problems, {source, operands.factors.c_view(), operands.pivots.c_view(), operands.b.c_view()});
  if (!call.possible() || std::max(source.rows, source.cols) > small_orders.back() ||
      operands.b.cols() > small_orders.back()) {
    return false;
  }
  call.for_each_class(source, [&](const SizeClass& sized) { small_lu(queue, sized, pivoting, operands); });
  return true;
}

template <class T>
bool potrf_lower(Queue& queue, const Problems& problems, BatchView<T> a) {
  const Call call(queue, problems, {a.c_view()});
  if (!call.possible()) return give_way(queue, "batched Cholesky", too_large);
  call.for_each_class(a.c_view(), [&](const SizeClass& sized) {
    const Tuning tuning = tuning_for<T>(real_cholesky, complex_cholesky, sized.limit, queue.traits().shared_bytes);
    const bool by_rows = passes_through_lines<T>(queue, sized, a.c_view(), least_cholesky_by_rows);
    const CholeskyArguments<T> arguments{sized.share, sized.raw(a), tuning.blocking, 0, static_cast<i32>(a.cols()),
                                         by_rows};
    if (sized.small())
      return sized.launch_small<&tuned_small_cholesky_family, T>(queue, by_rows ? sized.limit : 2, 1, arguments);
    large_cholesky(queue, sized, tuning, a.cols(), is_by_rows(a.c_view()), arguments);
  });
  return true;
}

template <class T>
bool geqrf(Queue& queue, const Problems& problems, BatchView<T> a, BatchView<T> tau) {
  static constexpr KernelId kernel{&tuned_qr_family, "large", variant_of<T>, true};
  static constexpr KernelId tiny{&tuned_tiny_family, "qr_1", variant_of<T>, true};
  const Call call(queue, problems, {a.c_view(), tau.c_view()});
  if (!call.possible() || a.rows() > most_panel_rows) return give_way(queue, "batched QR", too_large);
  if (call.regular() && a.rows() == 1 && a.cols() == 1) {
    launch_tiny(queue, tiny, problems, a, tau);
    return true;
  }
  call.for_each_class(a.c_view(), [&](const SizeClass& sized) {
    const Tuning tuning = tuning_for<T>(real_qr, complex_qr, sized.limit, queue.traits().shared_bytes);
    const QrArguments<T> arguments{sized.share, sized.raw(a), sized.raw(tau), tuning.blocking, is_by_rows(a.c_view())};
    if (sized.small() && small_shared_bytes<T>(sized.limit, sized.limit) <= queue.traits().shared_bytes) {
      return sized.launch_small<&tuned_small_qr_family, T>(queue, sized.limit, 1, arguments);
    }
    const int threads = threads_for(queue, sized, tuning, a.rows(), a.cols());
    const Index bytes = tuning.blocking.bytes<T>() + Index{sizeof(QrShared<T>)} +
                        Index{sizeof(typename QrShared<T>::OfWarp)} * threads / cuda::warp_size;
    sized.launch_groups(queue, kernel, {.shared_bytes = bytes, .threads = threads}, 1, arguments);
  });
  return true;
}

#define GABBRO_INSTANTIATE(T)                                                           \
  template bool getrf(Queue&, const Problems&, Pivoting, BatchView<T>, BatchView<i32>); \
  template bool fused_lu(Queue&, const Problems&, Pivoting, const FusedLu<T>&);         \
  template bool potrf_lower(Queue&, const Problems&, BatchView<T>);                     \
  template bool geqrf(Queue&, const Problems&, BatchView<T>, BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched::tuned
}  // namespace gabbro::impl
