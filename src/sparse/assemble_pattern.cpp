#include "sparse/assemble_pattern.hpp"

#include <utility>

#include "core/scan.hpp"
#include "core/sort.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(assemble_pattern);

namespace {

template <class I>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(assemble_pattern, float, I);
#include "sparse/assemble_pattern.cl"
};

// A binary search, in elements' work.
constexpr Index search_cost = 16;

template <class I>
Array<I> copy_of(Queue& queue, const Array<I>& from) {
  Array<I> to(queue, from.size());
  queue.copy(from.data(), to.data(), from.size());
  return to;
}

}  // namespace

template <class I>
Array<I> gathered(Queue& queue, const Array<I>& from, const Array<I>& source, Index n) {
  Array<I> to(queue, n);
  launch_over(
      queue, n,
      typename Kernels<I>::gather_indices{.n = n, .source = source.data(), .from = from.data(), .to = to.data()});
  return to;
}

template <class I>
Array<I> rows_of_entries(Queue& queue, const Array<I>& offsets, Index n) {
  const Index run_size = queue.traits().group_size == 1 ? 256 : 8;
  Array<I> row_indices(queue, n);
  launch_over(queue, (n + run_size - 1) / run_size,
              typename Kernels<I>::expand_offsets{.n = n,
                                                  .run_size = run_size,
                                                  .rows = offsets.size() - 1,
                                                  .offsets = offsets.data(),
                                                  .row_indices = row_indices.data()},
              run_size);
  return row_indices;
}

template <class I>
Array<I> offsets_of_rows(Queue& queue, const Array<I>& sorted_rows, Index rows, Pointer<I> places) {
  Array<I> offsets(queue, rows + 1);
  launch_over(queue, rows + 1,
              typename Kernels<I>::find_offsets{.n = sorted_rows.size(),
                                                .rows = rows,
                                                .row_indices = sorted_rows.data(),
                                                .places = places,
                                                .offsets = offsets.data()},
              search_cost);
  return offsets;
}

template <class I>
Array<I> sort_entries(Queue& queue, Array<I>& row_indices, Array<I>& columns, Index rows, Index cols) {
  const Index n = columns.size();
  Array<I> source;
  {
    Array<I> keys = copy_of(queue, columns);
    source = sort_keys(queue, keys, cols);
  }
  row_indices = gathered(queue, row_indices, source, n);
  sort_pairs(queue, row_indices, source, rows);
  columns = gathered(queue, columns, source, n);
  return source;
}

template <class I>
Array<I> marked_positions(Queue& queue, const Array<I>& places, Index marked) {
  const Index n = places.size() - 1;
  Array<I> positions(queue, marked + 1);
  launch_over(queue, n + 1,
              typename Kernels<I>::find_starts{.n = n, .places = places.data(), .starts = positions.data()});
  return positions;
}

template <class I>
AssembledPattern<I> sort_and_merge(Queue& queue, Array<I> row_indices, Array<I> columns, Index rows, Index cols) {
  const Index n = columns.size();
  ValueMap<I> map{.inputs = n, .source = sort_entries(queue, row_indices, columns, rows, cols), .starts = {}};

  const Array<I> places(queue, n + 1);
  launch_over(queue, n,
              typename Kernels<I>::mark_firsts{
                  .n = n, .row_indices = row_indices.data(), .columns = columns.data(), .marks = places.data()});
  counts_to_offsets(queue, places.data(), n);
  Array<I> offsets = offsets_of_rows(queue, row_indices, rows, places.data());
  row_indices = {};

  if (const Index nnz = queue.read(places.data() + n); nnz < n) {
    map.starts = marked_positions(queue, places, nnz);
    columns = gathered(queue, columns, map.starts, nnz);
  }
  return {std::move(offsets), std::move(columns), std::move(map)};
}

template <class I>
AssembledPattern<I> assemble_pattern(Queue& queue, const GivenIndices& given) {
  auto [row_data, columns, canonical] = check_indices<I>(queue, given);
  if (canonical) {
    if (given.form == RowForm::indices) row_data = offsets_of_rows(queue, row_data, given.rows);
    return {std::move(row_data), std::move(columns), {.inputs = given.count, .source = {}, .starts = {}}};
  }
  if (given.form == RowForm::offsets) row_data = rows_of_entries(queue, row_data, given.count);
  return sort_and_merge(queue, std::move(row_data), std::move(columns), given.rows, given.cols);
}

template <class I>
AssembledPattern<I> transpose_pattern(Queue& queue, const Array<I>& offsets, const Array<I>& columns, Index cols) {
  const Index n = columns.size();
  AssembledPattern<I> transposed;
  transposed.map.inputs = n;
  {
    Array<I> keys = copy_of(queue, columns);
    transposed.map.source = sort_keys(queue, keys, cols);
    transposed.offsets = offsets_of_rows(queue, keys, cols);
  }
  transposed.columns = gathered(queue, rows_of_entries(queue, offsets, n), transposed.map.source, n);
  return transposed;
}

#define INSTANTIATE(I)                                                                   \
  template Array<I> gathered(Queue&, const Array<I>&, const Array<I>&, Index);           \
  template Array<I> rows_of_entries(Queue&, const Array<I>&, Index);                     \
  template Array<I> offsets_of_rows(Queue&, const Array<I>&, Index, Pointer<I>);         \
  template Array<I> sort_entries(Queue&, Array<I>&, Array<I>&, Index, Index);            \
  template Array<I> marked_positions(Queue&, const Array<I>&, Index);                    \
  template AssembledPattern<I> sort_and_merge(Queue&, Array<I>, Array<I>, Index, Index); \
  template AssembledPattern<I> assemble_pattern(Queue&, const GivenIndices&);            \
  template AssembledPattern<I> transpose_pattern(Queue&, const Array<I>&, const Array<I>&, Index);
INSTANTIATE(i32)
INSTANTIATE(i64)

}  // namespace gabbro::impl
