// The checks of gabbro/multi.h's calls.
#pragma once

#include <gabbro/multi.h>

#include "core/transfer/shares.hpp"

namespace gabbro::impl {

// The same place with no device in its address. Memory of any device but the CPU is refused.
gabbro_address host_address(const gabbro_address& address, const char* name);

// Queues that can all compute in one type.
class QueueList {
 public:
  QueueList(const gabbro_queue_list* list, gabbro_type type);

  // One for which the operands are checked.
  [[nodiscard]] Queue& host() const { return *host_; }

  // The queues with a share. The number is for share_by_capability.
  [[nodiscard]] const Team& team(double operations_per_byte);

 private:
  gabbro_type type_;
  Team team_;
  bool has_shares_ = false;
  std::unique_ptr<Queue> host_;
};

}  // namespace gabbro::impl
