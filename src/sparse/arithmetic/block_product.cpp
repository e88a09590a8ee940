#include "sparse/arithmetic/block_product.hpp"

#include <bit>
#include <vector>

#include "core/copy.hpp"
#include "runtime/launch.hpp"
#include "sparse/product_cpu.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(csr_block);
GABBRO_DECLARE_FAMILY(sliced_block);

namespace {

template <class T, class I>
struct CsrKernels {
  GABBRO_PORTABLE_KERNELS(csr_block, T, I);
#include "sparse/arithmetic/csr_block.cl"
};

template <class T>
struct SlicedKernels {
  GABBRO_PORTABLE_KERNELS(sliced_block, T, i32);
#include "sparse/arithmetic/sliced_block.cl"
};

// The most columns in a launch, where they share cache lines and where they do not.
constexpr Index widest_by_rows = 128;
constexpr Index widest_by_columns = 8;
constexpr Index widest_sliced = 32;

template <class T>
Pointer<T> shifted(Pointer<T> pointer, Index count) {
  return pointer ? pointer + count : pointer;
}

// Up to `most` of a product's columns, from `first` on.
template <class T>
BlockProduct<T> panel_of(BlockProduct<T> product, Index first, Index most) {
  const Index width = std::min(most, product.c.cols() - first);
  product.b = product.b.block(0, first, product.b.rows(), width);
  product.c = product.c.block(0, first, product.c.rows(), width);
  product.dots = {shifted(product.dots.w, first * product.c.col_stride()),
                  shifted(product.dots.w_dot_y, first * max_groups), shifted(product.dots.y_dot_y, first * max_groups)};
  product.stops = shifted(product.stops, first);
  return product;
}

// Its elements are contiguous.
template <class T>
Product<T> column_of(const BlockProduct<T>& product, Index j, bool conjugate) {
  const BlockProduct<T> one = panel_of(product, j, 1);
  return {one.b.data(), one.c.data(), one.alpha, one.beta, conjugate, one.dots, one.stops};
}

template <class T>
Index multiply_sliced(Queue& queue, const Sliced<T>& a, Index nnz, bool conjugate, const BlockProduct<T>& product) {
  const Index rows = product.c.rows();
  if (queue.tuned_for(Backend::cpu)) {
    std::vector<SlicedArguments<T>> columns;
    columns.reserve(product.c.cols());
    for (Index j = 0; j < product.c.cols(); ++j) {
      columns.push_back({column_of(product, j, conjugate).raw(), a.slot_starts().raw(), a.pattern().raw(),
                         a.values().raw(), static_cast<i32>(rows)});
    }
    return multiply_sliced_on_cpu<T>(queue, a.encoding(), columns);
  }
  using Kernel = typename SlicedKernels<T>::multiply_slices;
  const auto sets_of = [](Index width) { return (width - 1) / SlicedKernels<T>::set_columns + 1; };
  const Index most_sets = sets_of(std::min(product.c.cols(), widest_sliced));
  const Index parts = std::max<Index>(1, groups_for<Kernel>(queue, rows * most_sets, nnz / rows + 1) / most_sets);
  for (Index first = 0; first < product.c.cols(); first += widest_sliced) {
    const BlockProduct<T> panel = panel_of(product, first, widest_sliced);
    launch(queue, {.groups = parts * sets_of(panel.c.cols())},
           Kernel{.rows = rows,
                  .width = static_cast<i32>(panel.c.cols()),
                  .encoding = a.encoding(),
                  .slot_starts = a.slot_starts(),
                  .pattern = a.pattern(),
                  .values = a.values(),
                  .conjugated = conjugate ? 1 : 0,
                  .alpha_value = panel.alpha.value,
                  .alpha_on_device = panel.alpha.on_device,
                  .b = panel.b.data(),
                  .b_across = panel.b.col_stride(),
                  .beta_value = panel.beta.value,
                  .beta_on_device = panel.beta.on_device,
                  .c = panel.c.data(),
                  .c_across = panel.c.col_stride(),
                  .w = panel.dots.w,
                  .w_dot_c = panel.dots.w_dot_y,
                  .c_dot_c = panel.dots.y_dot_y,
                  .room = max_groups,
                  .stops = panel.stops});
  }
  return parts;
}

// One thread walks a piece, and one adds a row's pieces, so a piece is about the root of the longest possible row.
int piece_bits_for(const Queue& queue, Index longest_row) {
  const int half = static_cast<int>(std::bit_width(static_cast<u64>(longest_row))) / 2;
  return std::max(queue.traits().is_processor ? 10 : 6, half - 2);
}

template <class T, class I>
void multiply_csr_panel(Queue& queue, const Csr<T, I>& a, bool conjugate, const BlockProduct<T>& panel) {
  const Index width = panel.c.cols();
  const bool shares_rows = panel.b.col_stride() == 1 && queue.traits().group_size > 1;
  const int lane_bits = shares_rows ? std::min(4, static_cast<int>(std::bit_width(static_cast<u64>(width - 1)))) : 0;
  const Index longest_row = std::min(a.cols, a.nnz());
  const int piece_bits = piece_bits_for(queue, longest_row);
  const Index piece_count = longest_row > Index{1} << piece_bits ? ((a.nnz() - 1) >> piece_bits) + 1 : 0;
  const Array<T> pieces(queue, piece_count * width);
  typename CsrKernels<T, I>::multiply_rows kernel{.items = piece_count,
                                                  .rows = a.rows,
                                                  .width = static_cast<i32>(width),
                                                  .lane_bits = lane_bits,
                                                  .piece_bits = piece_bits,
                                                  .offsets = a.offsets.data(),
                                                  .columns = a.columns.data(),
                                                  .values = a.values.data(),
                                                  .conjugated = conjugate ? 1 : 0,
                                                  .alpha_value = make<T>(1),
                                                  .b = panel.b.data(),
                                                  .b_down = panel.b.row_stride(),
                                                  .b_across = panel.b.col_stride(),
                                                  .pieces = pieces.data(),
                                                  .stops = panel.stops};
  if (piece_count > 0) launch_over(queue, piece_count << lane_bits, kernel, Index{1} << piece_bits);
  kernel.items = a.rows;
  kernel.alpha_value = panel.alpha.value;
  kernel.alpha_on_device = panel.alpha.on_device;
  kernel.beta_value = panel.beta.value;
  kernel.beta_on_device = panel.beta.on_device;
  kernel.c = panel.c.data();
  kernel.c_down = panel.c.row_stride();
  kernel.c_across = panel.c.col_stride();
  launch_over(queue, a.rows << lane_bits, kernel, a.nnz() / a.rows + width);
}

// Each entry gathers a row of B. Where those are read often enough, it pays to make them contiguous first.
template <class T, class I>
void multiply_csr(Queue& queue, const Csr<T, I>& a, bool conjugate, const BlockProduct<T>& product) {
  const Index width = product.c.cols();
  const bool by_rows = product.b.col_stride() == 1;
  const bool repacks = !by_rows && width > 1 && a.nnz() > 4 * a.cols;
  const Index most = by_rows ? widest_by_rows : widest_by_columns;
  const Array<T> room(queue, repacks ? a.cols * std::min(width, most) : 0);
  for (Index first = 0; first < width; first += most) {
    BlockProduct<T> panel = panel_of(product, first, most);
    if (repacks) {
      const MatrixView<T> packed(room.data(), a.cols, panel.b.cols(), Layout::row_major);
      copy(queue, panel.b, packed);
      panel.b = packed;
    }
    multiply_csr_panel(queue, a, conjugate, panel);
  }
}

}  // namespace

template <class T>
Index multiply_block(Queue& queue, const SparseMatrix<T>& a, Op op, BlockProduct<T> product) {
  if (product.c.rows() == 0 || product.c.cols() == 0) return 0;
  if (product.b.rows() == 0) product.b = {{}, 0, product.b.cols(), 0, 0};  // Its address means nothing.
  const bool conjugate = op == Op::adjoint;
  if (product.b.row_stride() == 1 && product.c.row_stride() == 1) {
    const auto [csr, plan] = a.planned(queue, op);
    if (product.c.cols() == 1) return plan.multiply(queue, csr, column_of(product, 0, conjugate));
    if (plan.sliced() != nullptr) {
      return multiply_sliced(queue, *plan.sliced(), std::get<Csr<T, i32>>(csr).nnz(), conjugate, product);
    }
  }
  const AnyCsr<T>& csr = op == Op::none ? a.csr_for(queue) : a.planned(queue, op).csr;
  std::visit([&](const auto& typed) { multiply_csr(queue, typed, conjugate, product); }, csr);
  return 0;
}

#define INSTANTIATE(T) template Index multiply_block(Queue&, const SparseMatrix<T>&, Op, BlockProduct<T>);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
