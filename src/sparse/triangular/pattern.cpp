#include "sparse/triangular/pattern.hpp"

#include "core/flags.hpp"
#include "sparse/triangular/analysis.hpp"

namespace gabbro::impl {

Mirrors find_mirrors(Queue& queue, const Array<i32>& offsets, const Array<i32>& columns) {
  constexpr Index row_cost = 32;
  const Index n = offsets.size() - 1;
  Array<i32> positions(queue, columns.size());
  const Flags<1> one_is_absent(queue);
  launch_over(queue, n << row_shift(queue),
              TriangleAnalysis::find_mirrors{.n = n,
                                             .shift = row_shift(queue),
                                             .offsets = offsets.data(),
                                             .columns = columns.data(),
                                             .mirrors = positions.data(),
                                             .one_is_absent = one_is_absent[0]},
              row_cost);
  return {std::move(positions), !one_is_absent.read().front()};
}

// Most patterns are symmetric, and a search in each row costs far less than a sort.
AssembledPattern<i32> SquarePattern::transpose(Queue& queue) const {
  if (Mirrors mirrors = find_mirrors(queue, offsets_, columns_); mirrors.all_present) {
    return {offsets_.borrow(), columns_.borrow(), {columns_.size(), std::move(mirrors.positions), {}}};
  }
  return transpose_pattern(queue, offsets_, columns_, offsets_.size() - 1);
}

StrictTriangle SquarePattern::split(Queue& queue, Triangle triangle, bool transposed) {
  const Index n = offsets_.size() - 1;
  StrictTriangle part{
      (triangle == Triangle::upper) != transposed, {queue, n}, {queue, n}, {queue, n}, columns_.data(), {}};
  Pointer<const i32> offsets = offsets_.data();
  if (transposed) {
    if (!transpose_) transpose_ = transpose(queue);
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
