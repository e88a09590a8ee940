// The triangles of a square pattern and of its transpose.
#pragma once

#include <gabbro/modes.hpp>
#include <optional>

#include "sparse/assemble_pattern.hpp"

namespace gabbro::impl {

// Where a triangle's entries beside the diagonal lie in each row. It must not outlive its SquarePattern.
struct StrictTriangle {
  bool upper = false;
  Array<i32> begins;
  Array<i32> ends;
  Array<i32> diagonal;  // The position of each row's diagonal entry, or -1.
  Pointer<const i32> columns;
  Pointer<const i32> sources;  // For a transpose, each entry's position in the matrix; else null.

  [[nodiscard]] Index order() const { return begins.size(); }
};

struct Mirrors {
  Array<i32> positions;  // For each entry (i, j), that of (j, i), or -1.
  bool all_present;
};

// It waits.
Mirrors find_mirrors(Queue& queue, const Array<i32>& offsets, const Array<i32>& columns);

// A pass over the entries gives each row 2 to this power threads.
inline i32 row_shift(const Queue& queue) { return queue.traits().is_processor ? 0 : 3; }

// Borrows a canonical pattern, and keeps its transpose once that was needed. So it should live only for a set-up.
class SquarePattern {
 public:
  SquarePattern(const Array<i32>& offsets, const Array<i32>& columns)
      : offsets_(offsets.borrow()), columns_(columns.borrow()) {}

  // That triangle of the matrix, or the transpose of that triangle. The first transpose waits.
  [[nodiscard]] StrictTriangle split(Queue& queue, Triangle triangle, bool transposed);

 private:
  [[nodiscard]] AssembledPattern<i32> transpose(Queue& queue) const;

  Array<i32> offsets_;
  Array<i32> columns_;
  std::optional<AssembledPattern<i32>> transpose_;
};

}  // namespace gabbro::impl
