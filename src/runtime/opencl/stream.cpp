#include "runtime/opencl/stream.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_map>

#include "runtime/error.hpp"
#include "runtime/opencl/command_watch.hpp"
#include "runtime/opencl/errors.hpp"
#include "runtime/opencl/kernel.hpp"
#include "runtime/opencl/tuning.hpp"
#include "runtime/pitched.hpp"

namespace gabbro::impl::opencl {
namespace {

std::size_t to_size(Index bytes) { return static_cast<std::size_t>(bytes); }

// For check_loops in the prelude.
Owned<cl_mem> silent_alarm(OpenclDevice& device) {
  std::array<cl_int, 2> zeros{};
  cl_int code = CL_SUCCESS;
  Owned<cl_mem> alarm(loader().clCreateBuffer(device.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof zeros,
                                              zeros.data(), &code));
  check(code, "clCreateBuffer", device);
  return alarm;
}

class OpenclMarker final : public Marker {
 public:
  OpenclMarker(const Device& device, Owned<cl_event> event, std::shared_ptr<CommandWatch> watch)
      : device_(&device), event_(std::move(event)), watch_(std::move(watch)) {}

  [[nodiscard]] cl_event event() const { return event_.get(); }
  [[nodiscard]] const Device& device() const override { return *device_; }

  void finish() const override {
    cl_event event = event_.get();
    const cl_int code = loader().clWaitForEvents(1, &event);
    watch_->check_ended();
    check(code, "clWaitForEvents", *device_);
  }

  [[nodiscard]] double seconds_since(const Marker& start) const override {
    return static_cast<double>(nanoseconds() - static_cast<const OpenclMarker&>(start).nanoseconds()) * 1e-9;
  }

 private:
  [[nodiscard]] Index nanoseconds() const {
    finish();
    cl_ulong time = 0;
    check(loader().clGetEventProfilingInfo(event_.get(), CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr),
          "clGetEventProfilingInfo", *device_);
    // Mesa 22's rusticl numbers an event's four stages from 0. No clock has run for so short a time.
    if (time <= 3) {
      fail(Status::unsupported, device_->label(),
           " keeps no times: its driver gives the same for every event. Finish the queue, and use the host's clock");
    }
    return static_cast<Index>(time);
  }

  const Device* device_;
  Owned<cl_event> event_;
  std::shared_ptr<CommandWatch> watch_;
};

class OpenclStream final : public Stream, public PitchedCopies {
 public:
  OpenclStream(OpenclDevice& device, Owned<cl_command_queue> queue, Ownership ownership)
      : device_(&device),
        queue_(std::move(queue)),
        watch_(std::make_shared<CommandWatch>(device)),
        ownership_(ownership) {}
  OpenclStream(const OpenclStream&) = delete;
  OpenclStream& operator=(const OpenclStream&) = delete;
  ~OpenclStream() override {
    if (ownership_ != Ownership::ours) return;
    // A driver that is still at work when the process ends may crash it.
    loader().clFinish(queue_.get());
    watch_->await_rest();
  }

  void upload(const void* from, gabbro_address to, Index bytes) override {
    if (bytes == 0) return;
    submit(loader().clEnqueueWriteBuffer, "clEnqueueWriteBuffer", buffer(to), CL_FALSE, to_size(to.offset),
           to_size(bytes), from);
  }

  void download(gabbro_address from, void* to, Index bytes) override {
    if (bytes == 0) return;
    submit(loader().clEnqueueReadBuffer, "clEnqueueReadBuffer", buffer(from), CL_FALSE, to_size(from.offset),
           to_size(bytes), to);
  }

  void upload_lines(const void* from, gabbro_address to, const Lines& lines) override {
    copy_lines(loader().clEnqueueWriteBufferRect, "clEnqueueWriteBufferRect", from, to, lines);
  }

  void download_lines(gabbro_address from, void* to, const Lines& lines) override {
    copy_lines(loader().clEnqueueReadBufferRect, "clEnqueueReadBufferRect", to, from, lines);
  }

  // OpenCL does not say what is pinned.
  [[nodiscard]] bool needs_staging(const void* /*host*/) override { return false; }

  void copy(gabbro_address from, gabbro_address to, Index bytes) override {
    if (bytes == 0 || (from.handle == to.handle && from.offset == to.offset)) return;
    submit(loader().clEnqueueCopyBuffer, "clEnqueueCopyBuffer", buffer(from), buffer(to), to_size(from.offset),
           to_size(to.offset), to_size(bytes));
  }

  void zero(gabbro_address to, Index bytes) override {
    if (bytes == 0) return;
    // The widest pattern that divides both offset and size is the fastest.
    alignas(16) static constexpr std::array<char, 16> zeros{};
    const std::size_t width = std::size_t{1} << std::countr_zero(to_size(to.offset | bytes) | zeros.size());
    submit(loader().clEnqueueFillBuffer, "clEnqueueFillBuffer", buffer(to), zeros.data(), width, to_size(to.offset),
           to_size(bytes));
  }

  void launch(const Launch& launch) override {
    if (launch.grid.cooperative) fail(Status::internal_error, "OpenCL's groups cannot wait for each other");
    if (!alarm_ && device_->limits_loops()) alarm_ = silent_alarm(*device_);
    Kernel& kernel = kernels_.try_emplace(&launch.id, *device_, launch.id).first->second;
    watch_->add("clEnqueueNDRangeKernel",
                [&](cl_event* event) { kernel.enqueue(queue_.get(), launch, alarm_.get(), event); });

    // Some drivers start nothing until they are told to.
    constexpr unsigned launches_per_flush = 16;
    if (++launches_ % launches_per_flush == 0) flush();
  }

  void finish() override {
    drain();
    if (alarm_) heed_alarm();
  }

  [[nodiscard]] Index resident_groups(const KernelId& /*kernel*/, const Grid& /*shape*/) override {
    const DeviceTraits& traits = device_->traits();
    return Index{traits.compute_units} * tuning_for(traits.is_processor).groups_per_unit;
  }

  [[nodiscard]] std::unique_ptr<Marker> record() override {
    cl_event event = nullptr;
    check(loader().clEnqueueMarkerWithWaitList(queue_.get(), 0, nullptr, &event), "clEnqueueMarkerWithWaitList",
          *device_);
    auto marker = std::make_unique<OpenclMarker>(*device_, Owned<cl_event>(event), watch_);
    // Another queue may wait only for work that has been sent off.
    flush();
    return marker;
  }

  void wait(const Marker& marker) override {
    cl_event awaited = static_cast<const OpenclMarker&>(marker).event();
    const char* const call = "clEnqueueBarrierWithWaitList";
    watch_->add(call, [&](cl_event* event) {
      check(loader().clEnqueueBarrierWithWaitList(queue_.get(), 1, &awaited, event), call, *device_);
    });
  }

  [[nodiscard]] void* native() const override { return queue_.get(); }

 private:
  [[nodiscard]] cl_mem buffer(const gabbro_address& address) const { return buffer_of(address, *device_); }
  void flush() { check(loader().clFlush(queue_.get()), "clFlush", *device_); }

  // Takes the arguments between the queue and the events.
  template <class Enqueue, class... Arguments>
  void submit(Enqueue enqueue, const char* name, Arguments... arguments) {
    watch_->add(
        name, [&](cl_event* event) { check(enqueue(queue_.get(), arguments..., 0, nullptr, event), name, *device_); });
  }

  template <class Enqueue, class Host>
  void copy_lines(Enqueue enqueue, const char* name, Host* host, const gabbro_address& place, const Lines& lines) {
    const std::array<std::size_t, 3> origin{to_size(place.offset), 0, 0};
    const std::array<std::size_t, 3> host_origin{};
    const std::array<std::size_t, 3> region{to_size(lines.bytes), to_size(lines.count), 1};
    submit(enqueue, name, buffer(place), CL_FALSE, origin.data(), host_origin.data(), region.data(),
           to_size(lines.device_pitch), 0, to_size(lines.host_pitch), 0, host);
  }

  void drain() {
    const cl_int finished = loader().clFinish(queue_.get());
    // The caller is about to reuse the host memory of its copies, so none may be left queued.
    if (finished != CL_SUCCESS) loader().clFinish(queue_.get());
    const cl_int awaited = watch_->await_rest();
    watch_->check_ended();
    check(finished, "clFinish", *device_);
    check(awaited, "clWaitForEvents", *device_);
  }

  void heed_alarm() {
    cl_int raised = 0;
    // On rusticl a blocking read returns early if another thread flushes the queue, as a wait for a marker does.
    submit(loader().clEnqueueReadBuffer, "clEnqueueReadBuffer", alarm_.get(), CL_FALSE, 0, sizeof raised, &raised);
    drain();
    if (raised == 0) return;
    alarm_.reset();
    fail(Status::unsupported, device_->label(),
         " cut a kernel short, since its driver allows a thread only 65,535 rounds of loops. What the queue has "
         "computed since its last wait is not valid. Use smaller problems, or another device");
  }

  OpenclDevice* device_;
  Owned<cl_command_queue> queue_;
  std::shared_ptr<CommandWatch> watch_;
  Owned<cl_mem> alarm_;
  Ownership ownership_;
  unsigned launches_ = 0;

  // A cl_kernel holds its arguments, so streams cannot share one.
  std::unordered_map<const KernelId*, Kernel> kernels_;
};

}  // namespace

std::unique_ptr<Stream> make_stream(OpenclDevice& device, Owned<cl_command_queue> queue, Ownership ownership) {
  return std::make_unique<OpenclStream>(device, std::move(queue), ownership);
}

}  // namespace gabbro::impl::opencl
