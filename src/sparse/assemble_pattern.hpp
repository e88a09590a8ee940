// The half of assembly and transposition that concerns only indices.
#pragma once

#include "sparse/assemble_input.hpp"

namespace gabbro::impl {

// A Csr without its values.
template <class I>
struct AssembledPattern {
  Array<I> offsets;
  Array<I> columns;
  ValueMap<I> map;
};

template <class I>
AssembledPattern<I> assemble_pattern(Queue& queue, const GivenIndices& given);

// Of a canonical matrix with `cols` columns. It does not wait.
template <class I>
AssembledPattern<I> transpose_pattern(Queue& queue, const Array<I>& offsets, const Array<I>& columns, Index cols);

template <class T, class I>
Csr<T, I> with_values(Queue& queue, Index rows, Index cols, AssembledPattern<I> pattern, VectorView<const T> inputs) {
  const Index nnz = pattern.columns.size();
  Csr<T, I> a{.rows = rows,
              .cols = cols,
              .offsets = std::move(pattern.offsets),
              .columns = std::move(pattern.columns),
              .values = Array<T>(queue, nnz),
              .map = std::move(pattern.map)};
  gather_values(queue, inputs, a);
  return a;
}

// The steps of assembly, for other work on patterns. Only the last waits.

// from[source[k]], for the first n of source.
template <class I>
Array<I> gathered(Queue& queue, const Array<I>& from, const Array<I>& source, Index n);

template <class I>
Array<I> rows_of_entries(Queue& queue, const Array<I>& offsets, Index n);

// Given `places`, the prefix sums of marks on the entries, it counts only the marked ones.
template <class I>
Array<I> offsets_of_rows(Queue& queue, const Array<I>& sorted_rows, Index rows, Pointer<I> places = {});

// From the n + 1 prefix sums of n marks: where each mark is, and then n.
template <class I>
Array<I> marked_positions(Queue& queue, const Array<I>& places, Index marked);

// Sorts by row and column, and returns where each entry came from. Duplicates stay in the order given.
template <class I>
Array<I> sort_entries(Queue& queue, Array<I>& row_indices, Array<I>& columns, Index rows, Index cols);

template <class I>
AssembledPattern<I> sort_and_merge(Queue& queue, Array<I> row_indices, Array<I> columns, Index rows, Index cols);

}  // namespace gabbro::impl
