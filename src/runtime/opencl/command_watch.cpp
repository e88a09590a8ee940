#include "runtime/opencl/command_watch.hpp"

#include "runtime/error.hpp"
#include "runtime/opencl/errors.hpp"

namespace gabbro::impl::opencl {

// NVIDIA's driver fails the next wait, so its launches are spared the events.
CommandWatch::CommandWatch(const OpenclDevice& device)
    : device_(&device), needed_(device.platform_property(CL_PLATFORM_NAME) != "NVIDIA CUDA") {}

void CommandWatch::take(std::list<Command>& added) {
  const std::scoped_lock lock(mutex_);
  pending_.splice(pending_.end(), added);
  // An adopted queue may never be waited for here.
  constexpr std::size_t commands_per_look = 64;
  if (pending_.size() % commands_per_look == 0) drop_ended();
}

void CommandWatch::drop_ended() {
  for (; !pending_.empty(); pending_.pop_front()) {
    const Command& oldest = pending_.front();
    const auto status = query<cl_int>(loader().clGetEventInfo, oldest.event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status > CL_COMPLETE) return;
    if (status == CL_COMPLETE || failed_call_ != nullptr) continue;
    failed_call_ = oldest.call;
    failure_ = status;
  }
}

cl_int CommandWatch::await_rest() {
  const std::scoped_lock lock(mutex_);
  drop_ended();
  if (pending_.empty()) return CL_SUCCESS;
  cl_event last = pending_.back().event.get();
  return loader().clWaitForEvents(1, &last);
}

// Never a lack of memory, after which a caller would try a smaller way on what the command should have written.
void CommandWatch::check_ended() {
  const std::scoped_lock lock(mutex_);
  drop_ended();
  if (failed_call_ == nullptr) return;
  fail(Status::device_failure, device_->label(), ": ", explain(failure_, text("the work of an earlier ", failed_call_)),
       ". The queue is lost, and its results are not valid: make a new one");
}

}  // namespace gabbro::impl::opencl
