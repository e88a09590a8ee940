// Room for the partial sums (core/reduce.cl) of two inner products, and how many the latest kernel left.
#pragma once

#include <vector>

#include "core/partition.hpp"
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

  // Across ranks, the totals take the place of the partials, in one reduction with those of any others.
  void add_to(std::vector<Partials>& sums, bool with_second = true) {
    sums.push_back({first().address(), count_});
    if (with_second) sums.push_back({second().address(), count_});
    count_ = 1;
  }
  void total(Queue& queue, const Partition* partition, bool with_second = true) {
    if (partition == nullptr) return;
    std::vector<Partials> sums;
    add_to(sums, with_second);
    partition->total(queue, type_tag<T>, sums);
  }

 private:
  Array<T> sums_;
  i32 count_ = 0;
};

}  // namespace gabbro::impl
