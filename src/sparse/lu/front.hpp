// The partial LU of one dense front, with threshold pivoting.
#pragma once

#include <functional>

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::sparse_lu {

// In a matrix that is scaled to entries of about 1, a column below this holds only rounding errors.
inline constexpr double negligible = DBL_EPSILON;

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

// A pivot is at least `threshold` times its column's largest entry; with 0, the diagonal is taken as it comes. The
// queue is the CPU's. `progress` is told of the flops of each large step, and may throw.
template <class W>
Eliminated eliminate(Queue& queue, const DenseFront<W>& front, double threshold,
                     const std::function<void(double)>& progress);

}  // namespace gabbro::impl::sparse_lu
