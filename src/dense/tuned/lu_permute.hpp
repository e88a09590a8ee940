// The interchanges that LU's outer blocks make in each other's columns.
#pragma once

#include "blas/operand.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::dense::tuned {

template <class T>
class BlockInterchanges {
 public:
  BlockInterchanges(Queue& queue, MatrixView<T> a, Pointer<const i32> pivots, Index block_width);

  // Those of the block of columns from `first` up to `end`, in all later ones.
  void apply_to_the_right(Index first, Index end) const;

  // Once all blocks are factored: in each, those of all later ones.
  void apply_to_the_left() const;

 private:
  void permute(MatrixView<T> columns, Index run_width, Index first, Index end) const;

  Queue& queue_;
  MatrixView<T> a_;
  Pointer<const i32> pivots_;
  Index order_;
  Index block_width_;
  Index shared_rows_;
  Array<i32> sources_;  // Empty where the portable interchanges are to run.
  Array<T> overflow_;
};

}  // namespace gabbro::impl::dense::tuned
