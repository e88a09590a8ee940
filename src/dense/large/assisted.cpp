#include "dense/large/assisted.hpp"

#include "core/copy.hpp"
#include "core/transfer/mover.hpp"
#include "core/transfer/room.hpp"

namespace gabbro::impl::dense::large {
namespace {

// Fewer take the host less time than the factors need to cross.
constexpr Index least_sides = 64;

struct Assistance {
  explicit Assistance(Queue& /*queue*/) {}
  Queue* device = nullptr;
};

}  // namespace

std::unique_ptr<Queue> make_assisted_queue(Queue& device) {
  // Its work may still be writing the matrix.
  device.finish();
  auto host = make_host_queue(host_threads());
  host->state<Assistance>().device = &device;
  return host;
}

Queue* assistant_of(Queue& queue) { return queue.state<Assistance>().device; }

Queue* assistant_for(Queue& queue, const AnyView& sides) {
  return sides.cols >= least_sides ? assistant_of(queue) : nullptr;
}

// An eighth of a copy is kept for the right-hand sides and the workspace.
bool try_in_core(Queue& queue, const AnyView& a, Index copies, const std::function<void()>& in_core) {
  if (!is_on_host(queue, a) || is_empty(a)) {
    in_core();
    return true;
  }
  const Index bytes = a.rows * a.cols * scalar_bytes(a.type);
  return bytes <= queue.traits().max_alloc_bytes && copies * bytes + bytes / 8 <= room_of(queue) &&
         finds_memory(in_core);
}

Reached::Reached(Queue& device, Queue& host, const AnyView& operand)
    : device_(device), operand_(operand), view_(operand) {
  // The device's work may still use an operand on the host.
  device.finish();
  if (operand.data.device == nullptr) return;
  copy_ = {host, operand.type, operand.rows, operand.cols};
  view_ = as_host<AnyView>(copy_);
}

void Reached::read() const {
  if (!is_empty(copy_)) copy_elements(device_, operand_, view_);
}

void Reached::write_back() const {
  if (!is_empty(copy_)) copy_elements(device_, view_, operand_);
}

}  // namespace gabbro::impl::dense::large
