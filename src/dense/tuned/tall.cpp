#include "dense/tuned/tall.hpp"

#include "blas/region.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_tall_lu);
GABBRO_DECLARE_FAMILY(tuned_tall_qr);

namespace dense::tuned {

template <class T>
TallPanels<T>::TallPanels(Queue& queue, Index most_rows) : queue_(&queue) {
  if (!queue.tuned_for(Backend::cuda) || !queue.traits().cooperative || most_rows >= Index{1} << 30) return;
  letters_ = Array<Letter<T>>(queue, 2 * (most_groups() + 1) * cuda::warp_size);
  queue.zero(letters_.data(), letters_.size());
}

template <class T>
Index TallPanels<T>::most_groups() const {
  return std::min(queue_->traits().compute_units, tall_threads);
}

template <class T>
Index TallPanels<T>::most_held(Index cols) const {
  return ((queue_->traits().shared_bytes - tall_shared_bytes) / (cols * Index{sizeof(T)}) - 1) | 1;
}

// Narrow enough for shared memory to hold it, unless the products between such panels would cost more than that gains.
template <class T>
Index TallPanels<T>::width(Index rows, Index most) const {
  constexpr Index least = 8;
  while (most > least && most_held(most) * most_groups() < rows) most /= 2;
  return most;
}

template <class T>
template <class Arguments>
void TallPanels<T>::launch(const KernelId& kernel, MatrixView<T> panel, Arguments arguments) const {
  const Index group_rows = std::max<Index>(tall_threads, divide_up(panel.rows(), most_groups()));
  const Index held_rows = std::min(group_rows | 1, most_held(panel.cols()));
  arguments.panel = {.a = panel.data().raw(),
                     .row_stride = panel.row_stride(),
                     .col_stride = panel.col_stride(),
                     .rows = static_cast<i32>(panel.rows()),
                     .cols = static_cast<i32>(panel.cols()),
                     .group_rows = static_cast<i32>(group_rows),
                     .held_rows = static_cast<i32>(held_rows),
                     .lanes_across = by_columns(panel) ? 1 : power_reaching(panel.cols(), cuda::warp_size),
                     .stamp = next_stamp_,
                     .letters = letters_.data().raw()};
  next_stamp_ += static_cast<u32>(panel.cols() + 1);
  launch_tuned(*queue_, kernel,
               {.groups = divide_up(panel.rows(), group_rows),
                .shared_bytes = tall_shared_bytes + held_rows * panel.cols() * Index{sizeof(T)},
                .threads = tall_threads,
                .cooperative = true},
               arguments);
}

template <class T>
void TallPanels<T>::lu(MatrixView<T> panel, Index origin, Pointer<i32> pivots, Pointer<i32> info) const {
  static constexpr KernelId kernel{&tuned_tall_lu_family, "panel", variant_of<T>, true};
  launch(kernel, panel, TallLuArguments<T>{{}, static_cast<i32>(origin), pivots.raw(), info.raw()});
}

template <class T>
void TallPanels<T>::qr(MatrixView<T> panel, const PanelReflectors<T>& out) const {
  static constexpr KernelId kernel{&tuned_tall_qr_family, "panel", variant_of<T>, true};
  launch(kernel, panel, TallQrArguments<T>{{}, out});
}

#define GABBRO_INSTANTIATE(T) template class TallPanels<T>;
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense::tuned
}  // namespace gabbro::impl
