// Shares a panel of QR out among groups.
#include "blas/region.hpp"
#include "dense/tuned/arguments.hpp"
#include "dense/tuned/tuned.hpp"
#include "runtime/launch.hpp"
#include "runtime/log.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_qr_panel);

namespace dense::tuned {
namespace {

template <class T>
constexpr Index common_bytes = sizeof(QrPanelShared<T>);
template <class T>
constexpr Index warp_bytes = sizeof(typename QrPanelShared<T>::OfWarp);

template <class T>
Index warps_for(Index rows) {
  return std::max<Index>(1, divide_up(rows - cuda::warp_size, qr_warp_rows<T>));
}

}  // namespace

template <class T>
QrPanels<T>::QrPanels(Queue& queue, Index most_rows) : queue_(queue) {
  if (!queue.tuned_for(Backend::cuda) || !queue.traits().cooperative) return;
  letters_ =
      Array<u64>(queue, Index{sizeof(Letter<T>) / sizeof(u64)} * 2 * cuda::warp_size * queue.traits().compute_units);
  queue.zero(letters_.data(), letters_.size());
  if (!fits_in_registers(most_rows)) tall_ = {queue, most_rows};
}

template <class T>
Index QrPanels<T>::most_warps() const {
  return std::min<Index>(qr_panel_warps - 1, (queue_.traits().shared_bytes - common_bytes<T>) / warp_bytes<T>);
}

template <class T>
bool QrPanels<T>::fits_in_registers(Index rows) const {
  return letters_.size() > 0 && warps_for<T>(rows) <= most_warps() * queue_.traits().compute_units;
}

template <class T>
Index QrPanels<T>::width(Index rows) const {
  return tall_ && !fits_in_registers(rows) ? tall_.width(rows, tall_qr_width<T>) : cuda::warp_size;
}

template <class T>
bool QrPanels<T>::operator()(MatrixView<T> panel, Pointer<T> tau, MatrixView<T> v, MatrixView<T> t) const {
  static constexpr KernelId kernel{&tuned_qr_panel_family, "panel", variant_of<T>, true};
  const PanelReflectors<T> out{.tau = tau.raw(),
                               .v = v.data().raw(),
                               .v_leading = v.col_stride(),
                               .v_rows = static_cast<i32>(v.rows()),
                               .t = t.data().raw(),
                               .t_leading = t.col_stride()};
  if (!fits_in_registers(panel.rows())) {
    if (!tall_ || panel.cols() > tall_qr_width<T>) {
      return give_way(queue_, "QR panel", "it needs cooperative launches, and a panel that is narrow if it is tall");
    }
    tall_.qr(panel, out);
    return true;
  }

  // Small groups are quick with their own work, and few with their exchange.
  constexpr Index least_warps = 4;
  constexpr Index most_warps_alone = 8;
  constexpr Index most_groups = 32;
  const Index all_warps = warps_for<T>(panel.rows());
  const Index shared_out =
      std::max(least_warps, divide_up(all_warps, std::min<Index>(most_groups, queue_.traits().compute_units)));
  const Index warps = std::min(most_warps(), all_warps <= most_warps_alone ? all_warps : shared_out);
  const Index groups = divide_up(all_warps, warps);
  const Grid grid{.groups = groups,
                  .shared_bytes = common_bytes<T> + warps * warp_bytes<T>,
                  .threads = static_cast<int>(warps + 1) * cuda::warp_size,
                  .cooperative = groups > 1};
  launch_tuned(queue_, kernel, grid,
               QrPanelArguments<T>{.a = panel.data().raw(),
                                   .row_stride = panel.row_stride(),
                                   .col_stride = panel.col_stride(),
                                   .rows = static_cast<i32>(panel.rows()),
                                   .cols = static_cast<i32>(panel.cols()),
                                   .out = out,
                                   .letters = reinterpret<Letter<T>>(letters_.data()).raw(),
                                   .stamp = next_stamp_});
  next_stamp_ += static_cast<u32>(panel.cols() + 1);
  return true;
}

#define GABBRO_INSTANTIATE(T) template class QrPanels<T>;
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense::tuned
}  // namespace gabbro::impl
