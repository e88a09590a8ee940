// For a matrix on the host that a device has no room for, the objects and the direct solver run on a queue of the CPU.
// A pass over the matrix is as fast there as the link would be. The device assists where the work is cubic.
#pragma once

#include <functional>

#include "dense/large/large.hpp"

namespace gabbro::impl::dense::large {

// The device's queue outlives the result.
std::unique_ptr<Queue> make_assisted_queue(Queue& device);

// The device's queue, or null for a queue that is not assisted.
Queue* assistant_of(Queue& queue);

// The same, but only if these columns repay sending the factors.
Queue* assistant_for(Queue& queue, const AnyView& sides);

// Runs `in_core`, which takes so many copies of A on the device. False if A is on the host, and they find no room.
bool try_in_core(Queue& queue, const AnyView& a, Index copies, const std::function<void()>& in_core);

// Memory of the CPU, as a device's queue must be given it.
template <class View>
View as_host(View view) {
  view.data.device = nullptr;
  return view;
}

// An operand of the device's queue, where the assisted one can reach it.
class Reached {
 public:
  Reached(Queue& device, Queue& host, const AnyView& operand);

  [[nodiscard]] const AnyView& view() const { return view_; }
  void read() const;
  void write_back() const;

 private:
  Queue& device_;
  AnyView operand_;
  AnyMatrix copy_;
  AnyView view_;
};

}  // namespace gabbro::impl::dense::large
