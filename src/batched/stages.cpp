#include "batched/stages.hpp"

#include <bit>

#include "batched/teams.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(batched_stages);

namespace batched {
namespace {

template <class T>
struct StageKernels {
  GABBRO_PORTABLE_KERNELS(batched_stages, T, i32);
#include "batched/stages.cl"
};

template <class T>
bool device_checks(const BatchView<T>& view) {
  return view.sizes_vary() || view.c_view().each_leading.handle != nullptr || view.c_view().pointers.handle != nullptr;
}

// The limits leave room for the pool's rounding.
template <class T>
Index slice_length(Index count, const BatchView<const T>& a, Index bytes_each) {
  constexpr Index always_allowed = Index{48} << 20;
  if (bytes_each == 0) return count;
  const bool size_is_known = !a.sizes_vary() && (a.stride() > 0 || table_of(a.c_view()));
  const Index allowed = size_is_known ? work_of(count, a.rows(), a.cols(), sizeof(T)) / 6 : 0;
  const Index longest = std::clamp<Index>(std::max(allowed, always_allowed) / bytes_each, 1, count);
  const Index slices = (count + longest - 1) / longest;
  return (count + slices - 1) / slices;
}

template <class T>
void screen(Queue& queue, const Slice& slice, const SquareOperands<T>& operands, Pointer<i32> passed,
            Pointer<i32> orders) {
  using Kernels = StageKernels<T>;
  const auto when = [](bool condition, i32 bits) { return condition ? bits : 0; };
  const auto a = slice.of(operands.a);
  const auto other = slice.of(operands.other);
  const auto pivots = slice.of(operands.pivots);
  const auto b = slice.of(operands.b);
  launch_over(queue, slice.problems.count,
              typename Kernels::screen{
                  .count = slice.problems.count,
                  .operands = when(is_given(other), Kernels::has_other) | when(is_given(pivots), Kernels::has_pivots) |
                              when(is_given(b), Kernels::has_b) | when(operands.holds_factors, Kernels::holds_factors),
                  PASS_BATCH(a, a),
                  PASS_BATCH(other, other),
                  PASS_BATCH(pivots, pivots),
                  PASS_BATCH(b, b),
                  .active = slice.problems.active,
                  .info = slice.problems.info,
                  .passed = passed,
                  .orders = orders});
}

}  // namespace

template <class T>
void in_stages(Queue& queue, const Problems& problems, const SquareOperands<T>& operands,
               const std::function<void(const Slice&)>& stages) {
  if (problems.count == 0) return;
  const bool orders_vary = operands.a.sizes_vary() || operands.other.sizes_vary() || operands.b.rows_vary();
  const bool screens = operands.holds_factors || device_checks(operands.a) || device_checks(operands.other) ||
                       device_checks(operands.pivots) || device_checks(operands.b);
  const Index screen_bytes = screens ? 2 * Index{sizeof(i32)} : 0;
  const Index length = slice_length(problems.count, operands.a, operands.workspace_bytes + screen_bytes);
  const Array<i32> findings(queue, screens ? 2 * length : 0);
  for (Index first = 0; first < problems.count; first += length) {
    Slice slice{first, problems.slice(first, std::min(length, problems.count - first))};
    if (screens) {
      screen(queue, slice, operands, findings.data(), findings.data() + length);
      slice.problems.active = findings.data();
      if (orders_vary) slice.orders = findings.view().slice(length, slice.problems.count);
    }
    stages(slice);
  }
}

template <class T>
void fill_squares(Queue& queue, const Problems& problems, Filling filling, BatchView<T> to, BatchView<const T> from,
                  VectorView<const T> gamma) {
  using Kernels = StageKernels<T>;
  static_assert(static_cast<int>(Filling::copy) == Kernels::makes_copy &&
                static_cast<int>(Filling::identity) == Kernels::makes_identity &&
                static_cast<int>(Filling::shifted) == Kernels::makes_shifted);
  const Index order = std::clamp<Index>(std::min(to.rows(), to.cols()), 1, 1024);
  const auto order_bits = static_cast<i32>(std::bit_width(static_cast<u64>(order - 1)));
  const bool on_cpu = queue.traits().backend == Backend::cpu;
  const i32 row_bits = on_cpu ? 0 : std::min(order_bits, 5);
  const i32 slot_bits = on_cpu ? 0 : row_bits + std::max(order_bits - 3, 0);
  launch_over(queue, problems.count << slot_bits,
              typename Kernels::fill_squares{.count = problems.count,
                                             .slot_bits = slot_bits,
                                             .row_bits = row_bits,
                                             .what = static_cast<i32>(filling),
                                             .gamma = gamma.data(),
                                             .gamma_stride = gamma.stride(),
                                             PASS_BATCH(from, from),
                                             PASS_BATCH(to, to),
                                             .active = problems.active},
              order * order);
}

#define GABBRO_INSTANTIATE(T)                                                \
  template void in_stages(Queue&, const Problems&, const SquareOperands<T>&, \
                          const std::function<void(const Slice&)>&);         \
  template void fill_squares(Queue&, const Problems&, Filling, BatchView<T>, BatchView<const T>, VectorView<const T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched
}  // namespace gabbro::impl
