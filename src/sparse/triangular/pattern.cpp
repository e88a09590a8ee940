#include "sparse/triangular/pattern.hpp"

#include "sparse/triangular/analysis.hpp"

namespace gabbro::impl {

StrictTriangle SquarePattern::split(Queue& queue, Triangle triangle, bool transposed) {
  const Index n = offsets_.size() - 1;
  StrictTriangle part{
      (triangle == Triangle::upper) != transposed, {queue, n}, {queue, n}, {queue, n}, columns_.data(), {}};
  Pointer<const i32> offsets = offsets_.data();
  if (transposed) {
    if (!transpose_) transpose_ = transpose_pattern(queue, offsets_, columns_, n);
    offsets = transpose_->offsets.data();
    part.columns = transpose_->columns.data();
    part.sources = transpose_->map.source.data();
  }
  launch_over(queue, n,
              TriangleAnalysis::split_rows{.n = n,
                                           .upper = part.upper ? 1 : 0,
                                           .offsets = offsets,
                                           .columns = part.columns,
                                           .begins = part.begins.data(),
                                           .ends = part.ends.data(),
                                           .diagonal = part.diagonal.data()},
              8);
  return part;
}

}  // namespace gabbro::impl
