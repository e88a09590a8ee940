// How the rows of a problem are dealt to ranks, and sums over all of them.
#pragma once

#include <memory>

#include "core/operator.hpp"
#include "core/ranks.hpp"

namespace gabbro::impl {

// `count` rows of `width` partial sums (core/reduce.cl), on the device. There is room for one row.
struct Partials {
  gabbro_address data;
  Index count = 1;
  Index width = 1;
};

class Partition {
 public:
  // Collective.
  Partition(std::shared_ptr<Ranks> ranks, Index own_rows);

  [[nodiscard]] Ranks& ranks() const { return *ranks_; }
  [[nodiscard]] const std::shared_ptr<Ranks>& shared_ranks() const { return ranks_; }
  [[nodiscard]] Index first() const { return starts_[ranks_->rank()]; }
  [[nodiscard]] Index rows() const { return starts_[ranks_->rank() + 1] - first(); }
  [[nodiscard]] Index order() const { return starts_.back(); }
  [[nodiscard]] bool owns(Index row) const { return row >= first() && row - first() < rows(); }
  [[nodiscard]] int owner(Index row) const;
  [[nodiscard]] Index most_rows() const;

  // To their owners, for `count` rows in ascending order.
  [[nodiscard]] std::vector<Consignment> consign(Index count, const std::function<Index(Index)>& row_at) const;

  // Leaves in each one's first row its totals over all rows and ranks, with the same bits on every rank. It is one
  // reduction, and waits for the device.
  void total(Queue& queue, gabbro_type type, std::span<const Partials> sums) const;

 private:
  std::shared_ptr<Ranks> ranks_;
  std::vector<Index> starts_;
};

using SharedPartition = std::shared_ptr<const Partition>;

// Ranks work out a method's scalars each for itself, and so need devices that round alike. It is collective.
void require_same_arithmetic(Ranks& ranks, const Queue& queue, gabbro_type type);

// A second base of the operators whose rows are dealt to ranks. Their rows() and cols() are this rank's, their products
// and what they know of themselves are collective, and the partials that they leave are this rank's.
class AcrossRanks {
 public:
  explicit AcrossRanks(SharedPartition partition) : partition_(std::move(partition)) {}
  virtual ~AcrossRanks() = default;

  [[nodiscard]] const SharedPartition& partition() const { return partition_; }

 private:
  SharedPartition partition_;
};

// Null for an operator that one process has whole.
template <class T>
SharedPartition partition_of(const Operator<T>& a) {
  const auto* const across = dynamic_cast<const AcrossRanks*>(&a);
  return across != nullptr ? across->partition() : nullptr;
}

// The norm of a whole vector, from that of this rank's share.
inline double whole_norm(const Partition* partition, double own) {
  return partition != nullptr ? partition->ranks().norm(own) : own;
}

template <class Body>
void together(const SharedPartition& partition, const Body& body) {
  partition ? partition->ranks().together(body) : body();
}

// Pinned memory for what goes between a queue's device and other ranks. An upload from it need not be waited for, so
// the host may write it only once the queue has reached a later point.
char* staging_room(Queue& queue, Index bytes);

}  // namespace gabbro::impl
