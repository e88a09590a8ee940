// A matrix from the queue's pool.
#pragma once

#include "runtime/queue.hpp"

namespace gabbro::impl::dense {

// Long columns start on multiples of 16 elements, which the products load fastest. On the CPU they avoid multiples of
// 128, at which a row's elements would compete for a few sets of the cache.
inline Index leading_for(const Queue& queue, Index rows) {
  if (rows < 128) return rows;
  const Index aligned = (rows + 15) / 16 * 16;
  return aligned % 128 == 0 && queue.traits().backend == Backend::cpu ? aligned + 16 : aligned;
}

// Uninitialised, by columns.
template <class T>
class Workspace {
 public:
  Workspace() = default;
  Workspace(Queue& queue, Index rows, Index cols)
      : leading_(leading_for(queue, rows)), elements_(queue, leading_ * cols), rows_(rows), cols_(cols) {}

  [[nodiscard]] MatrixView<T> view() const { return {elements_.data(), rows_, cols_, 1, leading_}; }

 private:
  Index leading_ = 0;
  Array<T> elements_;
  Index rows_ = 0;
  Index cols_ = 0;
};

}  // namespace gabbro::impl::dense
