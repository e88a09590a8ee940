// The vectors of divide and conquer, which follow the values a level at a time.
#pragma once

#include "dense/divide/divide.hpp"
#include "dense/divide/level.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense {

// It takes twice the memory of a real matrix of order n.
template <class R>
class MergedVectors {
 public:
  // `last` is the level with the largest halves.
  MergedVectors(Queue& queue, const MergeLevel<R>& last);

  // Only the vectors at these positions of the merged block become valid. It waits if the halves are large.
  void merge(const MergeLevel<R>& level, Positions wanted);

  // The level's order must be that of the whole matrix.
  void pick(const MergeLevel<R>& level, Positions wanted, const gabbro_matrix_view& z) const;

 private:
  void multiply_halves(const MergeLevel<R>& level, const std::vector<i32>& counts, Index first_root, Index end_root);

  Queue& queue_;
  Workspace<R> q_;
  Workspace<R> terms_;
  Workspace<R> secular_;
  Workspace<R> product_;
};

}  // namespace gabbro::impl::dense
