// A pattern renumbered colour by colour, and cut into the parts that a Gauss-Seidel sweep multiplies by.
#pragma once

#include <vector>

#include "sparse/assemble_pattern.hpp"
#include "sparse/colouring/colouring.hpp"

namespace gabbro::impl {

// The rows of one colour, with the columns of all colours before it, or of all after. Both count from the part's first,
// and its map leads from the values of the matrix.
struct ColourPart {
  Index first_row;
  Index rows;
  Index first_col;
  Index cols;
  AssembledPattern<i32> pattern;
};

// Within a colour, rows keep their order. Each call waits.
class ColourOrder {
 public:
  ColourOrder(Queue& queue, const Array<i32>& offsets, const Array<i32>& columns);

  [[nodiscard]] Index colours() const { return colouring_.count; }
  [[nodiscard]] Pointer<const i32> old_rows() const { return old_rows_.data(); }
  [[nodiscard]] Pointer<const i32> new_rows() const { return new_rows_.data(); }

  // Of the same pattern, or of its transpose: the parts below the diagonal from the top, and then those above it from
  // the bottom. Those without entries are left out.
  [[nodiscard]] std::vector<ColourPart> parts(Queue& queue, const Array<i32>& offsets, const Array<i32>& columns,
                                              bool transposed) const;

 private:
  Colouring colouring_;
  Array<i32> old_rows_;
  Array<i32> new_rows_;
  std::vector<i32> starts_;  // Of each colour, and then the order.
};

}  // namespace gabbro::impl
