// From the caller's arrays to canonical CSR, on the device.
#pragma once

#include <gabbro/view.hpp>
#include <variant>

#include "sparse/csr.hpp"

namespace gabbro::impl {

using IndexView = std::variant<VectorView<const i32>, VectorView<const i64>>;

// The views lie on the host or the device, and their lengths agree. Their contents are checked here.
template <class T>
struct Entries {
  Index rows = 0;
  Index cols = 0;
  IndexView row_data;  // A row index for each entry, or rows + 1 offsets.
  IndexView columns;
  VectorView<const T> values;
  int index_base = 0;
  bool wide_indices = false;
};

template <class T>
AnyCsr<T> assemble_triplets(Queue& queue, const Entries<T>& entries);

template <class T>
AnyCsr<T> assemble_csr(Queue& queue, const Entries<T>& entries);

// Its map leads from a's values.
template <class T, class I>
Csr<T, I> transpose(Queue& queue, const Csr<T, I>& a);

// Rewrites a's values through its map. From a view on the device, of any stride, it neither allocates nor waits.
template <class T, class I>
void gather_values(Queue& queue, VectorView<const T> inputs, const Csr<T, I>& a);

}  // namespace gabbro::impl
