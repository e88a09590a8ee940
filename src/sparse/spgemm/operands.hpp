// What the kernels of a sparse product take.
#pragma once

#include "sparse/csr.hpp"

namespace gabbro::impl {

// A run of a matrix's rows. The offsets lead into the whole matrix's arrays. Only a right factor's rows must be sorted.
struct PatternRows {
  Index rows = 0;
  Index cols = 0;
  Index nnz = 0;  // Of a part of a matrix, an estimate.
  Pointer<const i32> offsets;
  Pointer<const i32> columns;

  [[nodiscard]] PatternRows part(Index first, Index count) const {
    return {count, cols, rows == 0 ? 0 : nnz * count / rows, offsets + first, columns};
  }
  [[nodiscard]] Index mean_length() const { return rows == 0 ? 0 : (nnz + rows - 1) / rows; }
};

template <class T>
PatternRows pattern_of(const Csr<T, i32>& a) {
  return {a.rows, a.cols, a.nnz(), a.offsets.data(), a.columns.data()};
}

template <class T>
struct SparseRows {
  PatternRows pattern;
  Pointer<const T> values;

  [[nodiscard]] SparseRows part(Index first, Index count) const { return {pattern.part(first, count), values}; }
};

template <class T>
SparseRows<T> rows_of(const Csr<T, i32>& a) {
  return {pattern_of(a), a.values.data()};
}

enum class RowOrder : unsigned char {
  sorted,
  any,      // But always the same.
  as_it_is  // The sorted columns are there already.
};

// Where a product's rows go.
template <class T>
struct ProductRows {
  Pointer<const i32> offsets;
  Pointer<i32> columns;
  Pointer<T> values;
  Index longest_row = 0;
  RowOrder order = RowOrder::sorted;
};

struct Tally {
  Index total = 0;
  Index largest = 0;
};

}  // namespace gabbro::impl
