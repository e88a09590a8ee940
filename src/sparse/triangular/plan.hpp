// A triangle's pattern, copied in the order that a solve takes its rows in. It is the same for every scalar type.
#pragma once

#include "sparse/triangular/levels.hpp"
#include "sparse/triangular/tuning.hpp"

namespace gabbro::impl {

struct SubstitutionPlan {
  // Of that triangle of the matrix, or of its transpose. Sweeps need no levels. It waits.
  SubstitutionPlan(Queue& queue, SquarePattern& pattern, Triangle triangle, bool transposed, bool for_sweeps);

  [[nodiscard]] Index bytes() const;

  LevelOrder rows;
  Array<i32> columns;                 // Beside the diagonal. For the tuned CUDA kernel, their places.
  Array<i32> sources;                 // Where each of those entries is in the matrix.
  Array<i32> diagonal;                // The same for each row's diagonal entry, or -1.
  Array<WarpRows> warps;              // Empty unless the tuned CUDA kernel solves.
  std::vector<LevelLaunch> launches;  // Otherwise.
};

}  // namespace gabbro::impl
