// A rank's rows of a matrix, for set-ups. The bulk stays on the device; only entries that cross between ranks pass
// through the host. Everything here waits.
#pragma once

#include <optional>

#include "core/partition.hpp"
#include "sparse/narrow.hpp"

namespace gabbro::impl {

// Numbered as in the whole matrix.
template <class T>
struct PlacedEntry {
  Index row;
  Index col;
  T value;

  friend bool operator<(const PlacedEntry& a, const PlacedEntry& b) {
    return a.row < b.row || (a.row == b.row && a.col < b.col);
  }
};

template <class T>
NarrowCsr<T> borrowed(const NarrowCsr<T>& a) {
  return {a.rows, a.cols, a.offsets.borrow(), a.columns.borrow(), a.values.borrow(), {}};
}

template <class T>
struct Share {
  SharedPartition rows;
  SharedPartition cols;
  NarrowCsr<T> own;                      // The block of this rank's columns.
  std::vector<PlacedEntry<T>> coupling;  // The other entries, sorted.

  [[nodiscard]] Share borrow() const { return {rows, cols, borrowed(own), coupling}; }
};

// Sorts them, and drops those that repeat.
void make_distinct(std::vector<Index>& numbers);

// The place of one of them.
i32 place_in(const std::vector<Index>& sorted, Index number);

// The other ranks' columns that it has entries in, in ascending order.
template <class T>
std::vector<Index> ghosts_of(const Share<T>& a);

// Wide rows are whole: this rank's columns come first, and then one for each of the ghosts, which include A's own.
template <class T>
NarrowCsr<T> wide_rows(Queue& queue, const Share<T>& a, const std::vector<Index>& ghosts);

template <class T>
Share<T> cut(Queue& queue, const NarrowCsr<T>& wide, const std::vector<Index>& ghosts, SharedPartition rows,
             SharedPartition cols);

// The rest is collective.

template <class T>
Share<T> adjoint_of(Queue& queue, const Share<T>& a);

// A B. Nothing, if that would take all ranks together more multiplications than `most_terms`. B is freed as soon
// as it can be.
template <class T>
std::optional<Share<T>> product_of(Queue& queue, const Share<T>& a, Share<T> b, double most_terms);

// The whole matrix, on every rank.
template <class T>
NarrowCsr<T> gather_whole(Queue& queue, const Share<T>& a);

// As is_hermitian.
template <class T>
bool is_hermitian_across(Queue& queue, const Share<T>& a);

}  // namespace gabbro::impl
