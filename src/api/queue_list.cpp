#include "api/queue_list.hpp"

#include <cmath>

#include "api/boundary.hpp"
#include "api/operands.hpp"
#include "core/transfer/mover.hpp"

namespace gabbro::impl {

gabbro_address host_address(const gabbro_address& address, const char* name) {
  const auto* const device = static_cast<const Device*>(address.device);
  if (device != nullptr && address.handle != nullptr && device->traits().backend != Backend::cpu) {
    fail(Status::invalid_argument, name, " is on ", device->label(),
         ", but a list of queues takes only data on the host; copy it there first");
  }
  return {nullptr, address.handle, address.offset};
}

QueueList::QueueList(const gabbro_queue_list* list, gabbro_type type) : type_(type), host_(make_host_queue(1)) {
  const gabbro_queue_list given = read_struct(&not_null(list, "queues"), "queues");
  require(given.count > 0 && given.queues != nullptr, "the list has no queues; give at least one");
  has_shares_ = given.shares != nullptr;
  double largest = 0;
  for (Index k = 0; k < given.count; ++k) {
    gabbro_queue* const queue = given.queues[k];
    const double share = has_shares_ ? given.shares[k] : 1;
    require(queue != nullptr, "queue ", k, " of the list is null");
    require(std::count(given.queues, given.queues + k, queue) == 0, "queue ", k,
            " is in the list twice; make another queue for a second turn on its device");
    require(std::isfinite(share) && share >= 0, "share ", k, " is ", share, ", but must be finite and not negative");
    if (share == 0) continue;
    check_precision(*queue, type);
    team_.push_back({queue, share});
    largest = std::max(largest, share);
  }
  require(!team_.empty(), "every share is 0; give one queue a part of the work");
  for (Member& member : team_) member.share /= largest;
}

const Team& QueueList::team(double operations_per_byte) {
  if (!has_shares_) share_by_capability(team_, type_, operations_per_byte);
  return team_;
}

}  // namespace gabbro::impl
