// Brings the caller's indices to the device, checks them, and finds out whether they need sorting.
#pragma once

#include "sparse/assemble.hpp"

namespace gabbro::impl {

enum class RowForm : unsigned char { indices, offsets };

// Entries, less what depends on the scalar type.
struct GivenIndices {
  Index rows = 0;
  Index cols = 0;
  Index count = 0;
  RowForm form = RowForm::indices;
  IndexView row_data;
  IndexView columns;
  int base = 0;
};

// Valid, packed and counting from 0, in the caller's order.
template <class I>
struct CheckedIndices {
  Array<I> row_data;
  Array<I> columns;
  bool canonical = false;  // Sorted by row and column, with no duplicates.
};

// It waits once, unless a view on the host is strided.
template <class I>
CheckedIndices<I> check_indices(Queue& queue, const GivenIndices& given);

// For input in which the device found a fault: searches for the first one, and throws the error that describes it.
[[noreturn]] void refuse_indices(Queue& queue, const GivenIndices& given);

}  // namespace gabbro::impl
