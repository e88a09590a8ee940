#include "dense/tuned/lu_permute.hpp"

#include "blas/interchange.hpp"
#include "dense/tuned/blocks.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_lu_permute);

namespace dense::tuned {

template <class T>
BlockInterchanges<T>::BlockInterchanges(Queue& queue, MatrixView<T> a, Pointer<const i32> pivots, Index block_width)
    : queue_(queue),
      a_(a),
      pivots_(pivots),
      order_(std::min(a.rows(), a.cols())),
      block_width_(block_width),
      shared_rows_(std::min(a.rows(), queue.traits().shared_bytes / Index{sizeof(T)})) {
  if (order_ <= block_width || a.row_stride() != 1) return;
  sources_ = Array<i32>(queue, (order_ - 1) / block_width * a.rows());
  overflow_ = Array<T>(queue, queue.traits().compute_units * (a.rows() - shared_rows_));
}

template <class T>
void BlockInterchanges<T>::apply_to_the_right(Index first, Index end) const {
  const MatrixView<T> columns = a_.block(0, end, a_.rows(), a_.cols() - end);
  if (sources_.size() == 0) return interchange_rows(queue_, columns, pivots_, first, end);
  if (columns.cols() > 0) permute(columns, columns.cols(), first, end);
}

template <class T>
void BlockInterchanges<T>::apply_to_the_left() const {
  const auto before = [&](Index end) { return a_.block(0, 0, a_.rows(), end); };
  if (sources_.size() > 0) {
    return permute(before((order_ - 1) / block_width_ * block_width_), block_width_, block_width_, order_);
  }
  for (Index first = block_width_; first < order_; first += block_width_) {
    interchange_rows(queue_, before(first), pivots_, first, std::min(order_, first + block_width_));
  }
}

template <class T>
void BlockInterchanges<T>::permute(MatrixView<T> columns, Index run_width, Index first, Index end) const {
  static constexpr KernelId trace{&tuned_lu_permute_family, "trace", variant_of<T>, true};
  static constexpr KernelId gather{&tuned_lu_permute_family, "gather", variant_of<T>, true};
  const LuPermuteArguments<T> arguments{.a = columns.data().raw(),
                                        .leading = static_cast<i32>(columns.col_stride()),
                                        .rows = static_cast<i32>(columns.rows()),
                                        .cols = static_cast<i32>(columns.cols()),
                                        .run_width = static_cast<i32>(run_width),
                                        .pivots = pivots_.raw(),
                                        .first = static_cast<i32>(first),
                                        .end = static_cast<i32>(end),
                                        .block_width = static_cast<i32>(block_width_),
                                        .sources = sources_.data().raw(),
                                        .shared_rows = static_cast<i32>(shared_rows_),
                                        .overflow_rows = static_cast<i32>(a_.rows() - shared_rows_),
                                        .overflow = overflow_.data().raw()};
  constexpr int tracing_threads = 128;
  const Grid for_rows{.groups = divide_up(a_.rows(), tracing_threads),
                      .shared_bytes = block_width_ * Index{sizeof(i32)},
                      .threads = tracing_threads};
  const Grid for_columns{.groups = queue_.traits().compute_units,
                         .shared_bytes = std::min(shared_rows_, a_.rows() - first) * Index{sizeof(T)},
                         .threads = lu_permute_threads};
  launch_tuned(queue_, trace, for_rows, arguments);
  launch_tuned(queue_, gather, for_columns, arguments);
}

#define GABBRO_INSTANTIATE(T) template class BlockInterchanges<T>;
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace dense::tuned
}  // namespace gabbro::impl
