#include "sparse/assemble.hpp"

#include <limits>
#include <utility>

#include "core/copy.hpp"
#include "runtime/launch.hpp"
#include "sparse/assemble_pattern.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(assemble_values);

namespace {

template <class T, class I>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(assemble_values, T, I);
#include "sparse/assemble_values.cl"
};

// A read from a scattered place, in elements' work.
constexpr Index gather_cost = 2;

template <class T>
AnyCsr<T> assemble(Queue& queue, const Entries<T>& entries, RowForm form) {
  const GivenIndices given{.rows = entries.rows,
                           .cols = entries.cols,
                           .count = entries.values.size(),
                           .form = form,
                           .row_data = entries.row_data,
                           .columns = entries.columns,
                           .base = entries.index_base};
  if (entries.wide_indices || std::max({given.rows, given.cols, given.count}) >= std::numeric_limits<i32>::max()) {
    return with_values(queue, given.rows, given.cols, assemble_pattern<i64>(queue, given), entries.values);
  }
  return with_values(queue, given.rows, given.cols, assemble_pattern<i32>(queue, given), entries.values);
}

// The kernels can read the inputs where they are.
template <class T, class I>
void apply_map(Queue& queue, VectorView<const T> inputs, const Csr<T, I>& a) {
  if (a.map.starts.size() == 0) {
    launch_over(queue, a.nnz(),
                typename Kernels<T, I>::permute_values{.nnz = a.nnz(),
                                                       .source = a.map.source.data(),
                                                       .inputs = inputs.data(),
                                                       .stride = inputs.stride(),
                                                       .values = a.values.data()},
                gather_cost);
  } else {
    launch_over(queue, a.nnz(),
                typename Kernels<T, I>::sum_duplicates{.nnz = a.nnz(),
                                                       .starts = a.map.starts.data(),
                                                       .source = a.map.source.data(),
                                                       .inputs = inputs.data(),
                                                       .stride = inputs.stride(),
                                                       .values = a.values.data()},
                gather_cost * inputs.size() / a.nnz());
  }
}

}  // namespace

template <class T>
AnyCsr<T> assemble_triplets(Queue& queue, const Entries<T>& entries) {
  return assemble(queue, entries, RowForm::indices);
}

template <class T>
AnyCsr<T> assemble_csr(Queue& queue, const Entries<T>& entries) {
  return assemble(queue, entries, RowForm::offsets);
}

template <class T, class I>
Csr<T, I> transpose(Queue& queue, const Csr<T, I>& a) {
  return with_values<T>(queue, a.cols, a.rows, transpose_pattern(queue, a.offsets, a.columns, a.cols), a.values.view());
}

template <class T, class I>
void gather_values(Queue& queue, VectorView<const T> inputs, const Csr<T, I>& a) {
  if (a.nnz() == 0) return;
  if (a.map.source.size() == 0) return copy(queue, inputs, a.values.view());
  if (!inputs.data().on_host()) return apply_map(queue, inputs, a);
  const Packed<T> packed(queue, inputs);
  apply_map(queue, VectorView<const T>(packed.data(), inputs.size()), a);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_INSTANTIATE(T)                                                   \
  template AnyCsr<T> assemble_triplets(Queue&, const Entries<T>&);              \
  template AnyCsr<T> assemble_csr(Queue&, const Entries<T>&);                   \
  template Csr<T, i32> transpose(Queue&, const Csr<T, i32>&);                   \
  template Csr<T, i64> transpose(Queue&, const Csr<T, i64>&);                   \
  template void gather_values(Queue&, VectorView<const T>, const Csr<T, i32>&); \
  template void gather_values(Queue&, VectorView<const T>, const Csr<T, i64>&);
// NOLINTEND(bugprone-macro-parentheses)
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)
#undef GABBRO_INSTANTIATE

}  // namespace gabbro::impl
