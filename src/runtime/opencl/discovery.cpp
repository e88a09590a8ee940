// Listing OpenCL's devices, and finding the one behind an adopted queue.
#include <algorithm>
#include <mutex>
#include <vector>

#include "runtime/backends.hpp"
#include "runtime/error.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/errors.hpp"
#include "runtime/opencl/stream.hpp"
#include "runtime/survey.hpp"

namespace gabbro::impl {
namespace opencl {
namespace {

// Calls one of the clGet...IDs functions for the count, and then for the handles.
template <class Handle, class Function, class... Arguments>
cl_int list(std::vector<Handle>& handles, Function function, Arguments... arguments) {
  cl_uint count = 0;
  cl_int code = function(arguments..., 0, nullptr, &count);
  if (code != CL_SUCCESS || count == 0) return code;
  handles.resize(count);
  code = function(arguments..., count, handles.data(), nullptr);
  if (code != CL_SUCCESS) handles.clear();
  return code;
}

using Devices = std::vector<std::shared_ptr<Device>>;

// Appends the platform's devices.
PlatformSurvey visit(cl_platform_id platform, Devices& devices) {
  PlatformSurvey survey;
  survey.name = query_text(loader().clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  survey.description = query_text(loader().clGetPlatformInfo, platform, CL_PLATFORM_VERSION);
  if (survey.name.empty()) survey.name = "without a name";

  std::vector<cl_device_id> handles;
  const cl_int code = list(handles, loader().clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL);
  survey.broken = code != CL_SUCCESS && code != CL_DEVICE_NOT_FOUND;
  if (handles.empty()) {
    survey.fault =
        survey.broken ? explain(code, "clGetDeviceIDs") : "it has no devices. Install your device's OpenCL driver";
  }
  for (cl_device_id handle : handles) {
    const std::string id = text("opencl:", devices.size());
    devices.push_back(std::make_shared<OpenclDevice>(describe(handle, id), handle));
    survey.description += (handle == handles.front() ? "; it has " : ", ") + id;
  }
  return survey;
}

std::string absence_among(const Devices& devices, const std::vector<PlatformSurvey>& platforms) {
  std::string faults;
  for (const PlatformSurvey& platform : platforms) {
    if (!platform.fault.empty()) faults += text(". The platform ", platform.name, ": ", platform.fault);
  }
  for (const auto& device : devices) {
    if (device->traits().unusable.empty()) return "";
    faults += text(". ", device->label(), ": ", device->traits().unusable);
  }
  return "OpenCL has no usable device" + faults;
}

struct Found : Discovery {
  Survey survey;
};

Found discover() {
  Found found;
  Survey& survey = found.survey;
  survey.library = loader().file;
  survey.search = loader().search;
  survey.fault = loader().absence;

  std::vector<cl_platform_id> platforms;
  if (survey.fault.empty()) {
    const cl_int code = list(platforms, loader().clGetPlatformIDs);
    if (code != CL_SUCCESS) {
      survey.fault = explain(code, "clGetPlatformIDs");
    } else if (platforms.empty()) {
      survey.fault = "the OpenCL loader finds no platform. Install your device's OpenCL driver";
    }
  }
  for (cl_platform_id platform : platforms) survey.platforms.push_back(visit(platform, found.devices));
  found.absence = survey.fault.empty() ? absence_among(found.devices, survey.platforms) : survey.fault;
  return found;
}

const Found& discovered() {
  static const auto* const found = new Found(discover());
  return *found;
}

// Queues of one context and device share a Device, so that they can share buffers and programs.
std::shared_ptr<OpenclDevice> device_for(cl_device_id handle, cl_context context) {
  std::string id = "opencl";  // A sub-device has no number.
  for (const auto& listed : discover_opencl().devices) {
    auto device = std::static_pointer_cast<OpenclDevice>(listed);
    if (device->is(handle, context)) return device;
    if (device->handle() == handle) id = device->traits().id;
  }

  struct Registry {
    std::mutex mutex;
    std::vector<std::weak_ptr<OpenclDevice>> devices;
  };
  static auto* const adopted = new Registry;
  const std::scoped_lock lock(adopted->mutex);
  std::erase_if(adopted->devices, [](const auto& device) { return device.expired(); });
  for (const auto& known : adopted->devices) {
    if (auto device = known.lock(); device && device->is(handle, context)) return device;
  }

  DeviceTraits traits = describe(handle, id);
  if (!traits.unusable.empty()) fail(Status::unsupported, id, " (", traits.name, ") is unusable: ", traits.unusable);
  traits.name += text(", in your context ", static_cast<const void*>(context));
  loader().clRetainContext(context);
  auto device = std::make_shared<OpenclDevice>(std::move(traits), handle, Owned<cl_context>(context));
  adopted->devices.push_back(device);
  return device;
}

AdoptedStream adopt(cl_command_queue queue) {
  if (!loader().absence.empty()) fail(Status::no_device, loader().absence);
  const auto get = loader().clGetCommandQueueInfo;
  auto* const handle = query<cl_device_id>(get, queue, CL_QUEUE_DEVICE);
  auto* const context = query<cl_context>(get, queue, CL_QUEUE_CONTEXT);
  require(handle != nullptr && context != nullptr, "command_queue is no live cl_command_queue");
  require((query<cl_command_queue_properties>(get, queue, CL_QUEUE_PROPERTIES) &
           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0,
          "command_queue runs out of order; create it without CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");

  const auto device = device_for(handle, context);
  check(loader().clRetainCommandQueue(queue), "clRetainCommandQueue", *device);
  return {device, make_stream(*device, Owned<cl_command_queue>(queue), Ownership::callers)};
}

}  // namespace
}  // namespace opencl

const Discovery& discover_opencl() { return opencl::discovered(); }

const Survey& survey_opencl() { return opencl::discovered().survey; }

AdoptedStream adopt_opencl_queue(void* command_queue) {
  return opencl::adopt(static_cast<cl_command_queue>(command_queue));
}

}  // namespace gabbro::impl
