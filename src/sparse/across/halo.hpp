// Ghosts are the elements of other ranks that a rank needs. A halo knows who sends which to whom.
#pragma once

#include "core/partition.hpp"

namespace gabbro::impl {

// Tells each ghost's owner that it is needed. Returns what others need of this rank, by their places here.
Delivery<Index> ask_for(const Partition& partition, const std::vector<Index>& ghosts);

class Halo {
 public:
  // Collective. The ghosts' numbers in the whole vector ascend.
  Halo(Queue& queue, SharedPartition partition, std::vector<Index> ghosts);

  [[nodiscard]] const SharedPartition& partition() const { return partition_; }
  [[nodiscard]] const std::vector<Index>& ghosts() const { return ghosts_; }
  [[nodiscard]] Index neighbours() const { return std::ssize(receives_); }

  // Later work on the queue finds the ghosts' values in `to`. What `meanwhile` queues runs while they travel. Only
  // neighbours wait for each other.
  template <class T>
  void fetch(Queue& queue, std::type_identity_t<Pointer<const T>> own, Pointer<T> to,
             const std::function<void()>& meanwhile = {}) const {
    fetch_bytes(queue, own.address(), to.address(), sizeof(T), meanwhile);
  }

 private:
  void fetch_bytes(Queue& queue, gabbro_address own, gabbro_address to, Index element_bytes,
                   const std::function<void()>& meanwhile) const;

  SharedPartition partition_;
  std::vector<Index> ghosts_;
  std::vector<Consignment> receives_;
  std::vector<Consignment> sends_;
  Array<i32> sent_places_;
};

}  // namespace gabbro::impl
