// A sparse matrix times a dense block, reading the matrix once for several columns.
#pragma once

#include "sparse/matrix.hpp"

namespace gabbro::impl {

// C = alpha op(A) B + beta C, with any strides. With beta = 0, C is not read.
template <class T>
struct BlockProduct {
  MatrixView<const T> b;
  MatrixView<T> c;
  Factor<T> alpha{make<T>(1)};
  Factor<T> beta{};
  ProductDots<T> dots{};  // For each column. W lies as C does, and column j's partials start at j * max_groups.
  StopFlag stops{};       // One for each column, which may then be skipped.
};

// Returns how many partials each dot has, which is 0 if this storage leaves none.
template <class T>
Index multiply_block(Queue& queue, const SparseMatrix<T>& a, Op op, BlockProduct<T> product);

}  // namespace gabbro::impl
