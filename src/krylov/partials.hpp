// Room for the partial sums (core/reduce.cl) of two inner products, and how many the latest kernel left.
#pragma once

#include "runtime/launch.hpp"

namespace gabbro::impl {

template <class T>
class PartialPair {
 public:
  explicit PartialPair(Queue& queue) : sums_(queue, 2 * max_groups) {}

  [[nodiscard]] Pointer<T> first() const { return sums_.data(); }
  [[nodiscard]] Pointer<T> second() const { return sums_.data() + max_groups; }
  [[nodiscard]] i32 count() const { return count_; }
  void left_by(Index groups) { count_ = static_cast<i32>(groups); }

 private:
  Array<T> sums_;
  i32 count_ = 0;
};

}  // namespace gabbro::impl
