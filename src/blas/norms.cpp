#include "blas/norms.hpp"

#include "blas/strands.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(norms);

namespace {

template <class T>
struct NormKernels {
  GABBRO_PORTABLE_KERNELS(norms, T, i32);
#include "blas/norms.cl"
};

// The elements that a norm reads.
template <class T>
struct Elements {
  MatrixView<const T> view;
  Region region = Region::of(view);
  i32 diagonal = NormKernels<T>::diagonal_as_stored;

  [[nodiscard]] Elements transposed() const { return {view.transposed(), region.transposed(), diagonal}; }
};

// Enough to fill the device, if there are so many tasks.
template <class Kernel>
Index groups_for_tasks(Queue& queue, Index tasks, const Region& region) {
  return groups_for<Kernel>(queue, tasks * queue.traits().group_size, divide_up(region.rows * region.cols, tasks));
}

// A launch of join_rows.
template <class T>
class RowJoin {
 public:
  RowJoin(Queue& queue, const Elements<T>& a, bool adds) : queue_(queue) {
    const Index on_cpu = by_columns(a.view) ? NormKernels<T>::most_rows_each : 8;
    const Index rows_each = queue.traits().backend == Backend::cpu ? on_cpu : 1;
    const RowPlan plan = RowPlan::of(queue, a.view, rows_each, (Index{1} << 22) / a.view.rows());
    slices_ = plan.slices;
    groups_ = groups_for_tasks<decltype(kernel_)>(queue, plan.blocks * plan.slices, a.region);
    kernel_ = {.rows = a.region.rows,
               .cols = a.region.cols,
               .least = a.region.least,
               .most = a.region.most,
               .diagonal = a.diagonal,
               .adds = adds ? 1 : 0,
               .along_rows = plan.along_rows ? 1 : 0,
               .strands = plan.strands,
               .rows_each = static_cast<i32>(rows_each),
               .slice = plan.slice,
               .tasks = plan.blocks * plan.slices,
               .a = a.view.data(),
               .down = a.view.row_stride(),
               .across = a.view.col_stride()};
  }

  [[nodiscard]] Index slices() const { return slices_; }
  [[nodiscard]] Index groups() const { return groups_; }

  void run(Pointer<RealOf<T>> out, bool only_largest) {
    kernel_.out = out;
    kernel_.only_largest = only_largest ? 1 : 0;
    const Index shared_bytes = queue_.traits().group_size * Index{sizeof(RealOf<T>)};
    launch(queue_, {.groups = groups(), .shared_bytes = shared_bytes}, kernel_);
  }

 private:
  Queue& queue_;
  Index slices_ = 1;
  Index groups_ = 1;
  typename NormKernels<T>::join_rows kernel_;
};

// The largest of the rows' sums, or of their elements. Each pass leaves a smaller matrix with the same answer.
template <class T>
void largest_row(Queue& queue, const Elements<T>& a, bool adds, Pointer<RealOf<T>> result) {
  using R = RealOf<T>;
  RowJoin<T> join(queue, a, adds);
  const bool rows_are_whole = !adds || join.slices() == 1;
  if (rows_are_whole && join.groups() == 1) return join.run(result, true);

  const Index rows = rows_are_whole ? 1 : a.view.rows();
  const Index cols = rows_are_whole ? join.groups() : join.slices();
  const Array<R> left_over(queue, rows * cols);
  join.run(left_over.data(), rows_are_whole);
  largest_row<R>(queue, {{left_over.data(), rows, cols}}, !rows_are_whole, result);
}

// A row of the whole matrix is the stored row, and the stored column without the diagonal.
template <class T>
void largest_mirrored_row(Queue& queue, const Elements<T>& a, Pointer<RealOf<T>> result) {
  const Index order = a.view.rows();
  RowJoin<T> stored(queue, a, true);
  RowJoin<T> mirrored(queue, {a.view.transposed(), a.region.without_diagonal().transposed()}, true);
  const Index slices = stored.slices() + mirrored.slices();
  const Array<RealOf<T>> sums(queue, order * slices);
  stored.run(sums.data(), false);
  mirrored.run(sums.data() + order * stored.slices(), false);
  largest_row<RealOf<T>>(queue, {{sums.data(), order, slices}}, true, result);
}

template <class T>
void frobenius_norm(Queue& queue, const Elements<T>& a, bool mirrored, Pointer<RealOf<T>> result) {
  typename NormKernels<T>::square_tiles kernel{.diagonal = a.diagonal,
                                               .weight = static_cast<RealOf<T>>(mirrored ? 2 : 1),
                                               .a = a.view.data(),
                                               .down = a.view.row_stride(),
                                               .across = a.view.col_stride()};
  const Index tiles = set_tiles(queue, kernel, a.region);
  const Index for_short_sums = std::min(tiles / (queue.traits().group_size == 1 ? 4 : 64), Index{1} << 14);
  const Index groups = std::max(groups_for_tasks<decltype(kernel)>(queue, tiles, a.region), for_short_sums);
  const Array<T> partials(queue, 3 * groups);
  kernel.partials = partials.data();
  launch(queue, {.groups = groups}, kernel);
  launch(queue, {},
         typename NormKernels<T>::finish_squares{
             .partials = partials.data(), .count = static_cast<i32>(groups), .result = result});
}

template <class T>
void norm_of(Queue& queue, Norm norm, const Elements<T>& a, bool mirrored, Pointer<RealOf<T>> result) {
  if (result.on_host()) {
    const Array<RealOf<T>> on_device(queue, 1);
    norm_of(queue, norm, a, mirrored, on_device.data());
    *result.raw() = queue.read(on_device.data());
    return;
  }
  if (a.region.empty()) return queue.zero(result, 1);
  const Elements<T> in_columns = by_columns(a.view) ? a : a.transposed();
  if (norm == Norm::frobenius) return frobenius_norm(queue, in_columns, mirrored, result);
  if (norm == Norm::largest) return largest_row(queue, in_columns, false, result);
  if (mirrored) return largest_mirrored_row(queue, a, result);
  largest_row(queue, norm == Norm::one ? a.transposed() : a, true, result);
}

}  // namespace

template <class T>
void general_norm(Queue& queue, Norm norm, Like<MatrixView<const T>> a, Pointer<RealOf<T>> result) {
  norm_of<T>(queue, norm, {a}, false, result);
}

template <class T>
void triangular_norm(Queue& queue, Norm norm, Like<Triangular<T>> a, Pointer<RealOf<T>> result) {
  Elements<T> elements{a.matrix.view, Region::of(a.matrix.view, part_of(a.triangle))};
  if (a.diagonal == Diagonal::unit) elements.diagonal = NormKernels<T>::diagonal_of_ones;
  norm_of(queue, norm, elements, false, result);
}

template <class T>
void symmetric_norm(Queue& queue, Norm norm, bool hermitian, Triangle stored, Like<MatrixView<const T>> a,
                    Pointer<RealOf<T>> result) {
  Elements<T> elements{a, Region::of(a, part_of(stored))};
  if (hermitian) elements.diagonal = NormKernels<T>::diagonal_of_reals;
  norm_of(queue, norm, elements, true, result);
}

#define GABBRO_INSTANTIATE(T)                                                           \
  template void general_norm<T>(Queue&, Norm, MatrixView<const T>, Pointer<RealOf<T>>); \
  template void triangular_norm<T>(Queue&, Norm, Triangular<T>, Pointer<RealOf<T>>);    \
  template void symmetric_norm<T>(Queue&, Norm, bool, Triangle, MatrixView<const T>, Pointer<RealOf<T>>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl
