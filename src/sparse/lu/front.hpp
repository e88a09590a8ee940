// The partial LU of one dense front, with threshold pivoting.
#pragma once

#include <cfloat>
#include <functional>

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::sparse_lu {

struct Pivoting {
  // A pivot is at least this share of its column's largest. With 0, the diagonal serves as it is.
  double threshold = 0;
  // A column that is no larger may be dependent, and is left for last.
  double doubtful = 0;
  // In a matrix that is scaled to entries of about 1, a column that is no larger holds only rounding errors.
  double negligible = DBL_EPSILON;
};

// By columns. Only the leading `summed` rows and columns have all their updates, so pivots must come from there.
template <class W>
struct DenseFront {
  W* values;
  Index order;
  Index summed;
  i32* rows;  // Labels, which move with their rows
  i32* cols;  // and columns.

  W& operator()(Index i, Index j) const { return values[i + j * order]; }
};

struct Eliminated {
  Index pivots = 0;     // They come first. The other summed rows and columns are left to the parent.
  Index perturbed = 0;  // So many of them were negligible, and became 1.
};

// The queue is the CPU's. `progress` is told of the flops of each large step, and may throw.
template <class W>
Eliminated eliminate(Queue& queue, const DenseFront<W>& front, Pivoting pivoting,
                     const std::function<void(double)>& progress);

}  // namespace gabbro::impl::sparse_lu
