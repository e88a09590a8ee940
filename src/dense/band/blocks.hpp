// Between a band's storage and the dense blocks that the products and solves take.
#pragma once

#include "blas/interchange.hpp"
#include "dense/band/factors.hpp"

namespace gabbro::impl::dense {

// Copies the elements (i, j) with least <= i - j <= most. From an empty view they become 0.
template <class T>
void copy_diagonals(Queue& queue, Index least, Index most, Like<MatrixView<const T>> from, MatrixView<T> to);

// The block at (top, left) of the factors, as a matrix by columns in `room`, with zeros where nothing is stored.
template <class T, class Stored>
MatrixView<T> take_block(Queue& queue, const BandFactors<Stored>& lu, Index top, Index left, Index rows, Index cols,
                         Pointer<T> room) {
  const MatrixView<T> block(room, rows, cols);
  queue.zero(room, rows * cols);
  copy_diagonals(queue, left - top - lu.above, left - top + lu.below, lu.a.block(top, left, rows, cols), block);
  return block;
}

template <class T>
void put_block(Queue& queue, const BandFactors<T>& lu, Index top, Index left, MatrixView<T> block) {
  copy_diagonals(queue, left - top - lu.above, left - top + lu.below, block,
                 lu.a.block(top, left, block.rows(), block.cols()));
}

// The interchanges of a panel, in a matrix whose first rows, one for each pivot, have been taken out as `head`.
template <class T>
void exchange_rows(Queue& queue, Pointer<const i32> pivots, MatrixView<T> head, MatrixView<T> tail);

// A band's column of L does not take part in later interchanges, as a dense one does. Forwards this turns a panel that
// was taken from row `origin` into the dense form, and backwards into the band's.
template <class T>
void reorder_multipliers(Queue& queue, Pointer<const i32> pivots, Index origin, MatrixView<T> panel,
                         Direction direction);

// Turns the pivots and the info of the panel at `origin` into the whole matrix's.
template <class T>
void record_pivots(Queue& queue, const BandFactors<T>& lu, Index origin, Index count, Pointer<const i32> panel_info,
                   Pointer<i32> pivots, Pointer<i32> info);

}  // namespace gabbro::impl::dense
