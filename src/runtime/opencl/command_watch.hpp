// Finds commands that a driver accepted and has not carried out. OpenCL need say so only in their events: clFinish may
// succeed, and leave the old contents where a result should be.
#pragma once

#include <list>
#include <mutex>

#include "runtime/opencl/device.hpp"

namespace gabbro::impl::opencl {

// Of one in-order queue. Its markers share it, so it is safe to use from several threads.
class CommandWatch {
 public:
  explicit CommandWatch(const OpenclDevice& device);

  // Calls enqueue(cl_event*), which makes the call of this name, and throws if that fails.
  template <class Enqueue>
  void add(const char* call, const Enqueue& enqueue) {
    if (!needed_) return enqueue(nullptr);
    std::list<Command> added(1);  // Nothing may fail once the command is queued.
    cl_event event = nullptr;
    enqueue(&event);
    added.front() = {call, Owned<cl_event>(event)};
    take(added);
  }

  // After clFinish, since Mesa 22's rusticl waits there only for commands that it has not been told to flush.
  cl_int await_rest();

  // Throws if a command has failed, and from then on, because OpenCL promises nothing more of the queue.
  void check_ended();

 private:
  struct Command {
    const char* call = nullptr;
    Owned<cl_event> event;
  };

  void take(std::list<Command>& added);
  void drop_ended();

  const OpenclDevice* device_;
  bool needed_;
  std::mutex mutex_;
  std::list<Command> pending_;
  const char* failed_call_ = nullptr;
  cl_int failure_ = CL_SUCCESS;
};

}  // namespace gabbro::impl::opencl
