// Colours for the rows of a square matrix, which differ wherever an entry joins two rows.
#pragma once

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

struct Colouring {
  Array<i32> colours;  // Each from 0 to count - 1, and each of those is used.
  Index count = 0;
};

// Of a canonical pattern and its transpose together. It waits.
Colouring colour_rows(Queue& queue, const Array<i32>& offsets, const Array<i32>& columns);

}  // namespace gabbro::impl
