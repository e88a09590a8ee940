// Room for the partial sums (core/reduce.cl) of two inner products, and how many the latest kernel left.
#pragma once

#include "core/operator.hpp"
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

  // y = op x, which leaves <w, y> and <y, y> here.
  void multiply(Queue& queue, const Operator<T>& op, Pointer<const T> x, Pointer<T> y, Pointer<const T> w,
                StopFlag stop) {
    left_by(op.apply_and_dot(queue, x, y, {w, first(), second()}, stop));
  }

 private:
  Array<T> sums_;
  i32 count_ = 0;
};

}  // namespace gabbro::impl
