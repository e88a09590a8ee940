// A matrix from the queue's pool.
#pragma once

#include "runtime/queue.hpp"

namespace gabbro::impl::dense {

// Uninitialised, by columns. Long columns start on multiples of 16 elements, which the products load fastest.
template <class T>
class Workspace {
 public:
  Workspace() = default;
  Workspace(Queue& queue, Index rows, Index cols)
      : leading_(rows < 128 ? rows : (rows + 15) / 16 * 16),
        elements_(queue, leading_ * cols),
        rows_(rows),
        cols_(cols) {}

  [[nodiscard]] MatrixView<T> view() const { return {elements_.data(), rows_, cols_, 1, leading_}; }

 private:
  Index leading_ = 0;
  Array<T> elements_;
  Index rows_ = 0;
  Index cols_ = 0;
};

}  // namespace gabbro::impl::dense
