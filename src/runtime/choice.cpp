#include "runtime/choice.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>
#include <tuple>

#include "runtime/backends.hpp"
#include "runtime/error.hpp"
#include "runtime/log.hpp"
#include "runtime/survey.hpp"
#include "runtime/system.hpp"

namespace gabbro::impl {
namespace {

using Devices = std::vector<std::shared_ptr<Device>>;

// A back end's devices, the fastest first, whether or not they can be used.
Devices by_speed(Backend backend) {
  Devices devices = discover(backend).devices;
  std::ranges::stable_sort(devices, std::ranges::greater{}, [](const auto& device) {
    const DeviceTraits& traits = device->traits();
    return std::tuple(!traits.is_processor, !traits.integrated, Index{traits.compute_units} * traits.clock_mhz);
  });
  return devices;
}

// One with the precision needed, if there is one; null if none is usable.
std::shared_ptr<Device> best_of(Backend backend, bool needs_fp64) {
  Devices devices = by_speed(backend);
  std::erase_if(devices, [](const auto& device) { return !device->traits().unusable.empty(); });
  if (devices.empty()) return nullptr;
  const auto able = std::ranges::find_if(devices, [&](const auto& one) { return one->traits().fp64 || !needs_fp64; });
  return able == devices.end() ? devices.front() : *able;
}

Choice open_on(const std::shared_ptr<Device>& device, const QueueRequest& request, std::string note = {}) {
  return {{device, device->create_stream(request.threads)}, std::move(note)};
}

std::string without_stop(std::string sentence) {
  if (sentence.ends_with('.')) sentence.pop_back();
  return sentence;
}

void pass_over(std::string& note, const std::string& what, const std::string& why) {
  // A device's own errors start with its label.
  const std::string cause = why.starts_with(what + ": ") ? why.substr(what.size() + 2) : why;
  const std::string line = text(what, " was passed over: ", without_stop(cause), '.');
  log_choice(line);
  note += (note.empty() ? "" : "\n") + line;
}

// Why "auto" need not even try the device.
std::string objection(const DeviceTraits& traits, const QueueRequest& request) {
  if (!traits.unusable.empty() || traits.fp64 || !request.needs_fp64) return traits.unusable;
  return "it has no double precision. Work in single precision to use it";
}

Choice open_fastest(const QueueRequest& request) {
  std::string note;
  for (const Backend backend : {Backend::cuda, Backend::opencl}) {
    for (const auto& device : by_speed(backend)) {
      if (device->traits().is_processor) continue;
      std::string why = objection(device->traits(), request);
      try {
        if (why.empty()) return open_on(device, request, note);
      } catch (const Error& error) {
        // A card that is broken, full or taken by another process cannot do the job.
        if (error.status() == Status::invalid_argument) throw;
        why = error.what();
      }
      pass_over(note, device->label(), why);
    }
    if (backend == Backend::cuda && survey_cuda().hides_devices) pass_over(note, "CUDA", survey_cuda().fault);
  }
  for (const PlatformSurvey& platform : survey_opencl().platforms) {
    if (platform.broken) pass_over(note, "The OpenCL platform " + platform.name, platform.fault);
  }
  for (const Backend backend : {Backend::cuda, Backend::opencl}) {
    const std::string& absence = discover(backend).absence;
    if (!absence.empty())
      log_choice_once(backend == Backend::cuda ? "CUDA" : "OpenCL", " has no usable device: ", absence);
  }
  return open_on(discover_cpu().devices.front(), request, note);
}

[[noreturn]] void refuse(const std::string& asked, const std::string& why) {
  fail(Status::no_device, asked, " is not available: ", without_stop(why),
       ". The usable devices are: ", usable_devices(false));
}

}  // namespace

std::optional<DeviceName> parse_device_name(std::string_view name) {
  if (name == "cpu") return DeviceName{Backend::cpu, 0};
  const std::string_view prefix = name.substr(0, name.find(':'));
  if (prefix != "cuda" && prefix != "opencl") return std::nullopt;
  const Backend backend = prefix == "cuda" ? Backend::cuda : Backend::opencl;
  if (prefix == name) return DeviceName{backend, std::nullopt};

  std::size_t number = 0;
  const char* const end = name.data() + name.size();
  const auto [stop, error] = std::from_chars(name.data() + prefix.size() + 1, end, number);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return DeviceName{backend, number};
}

const Discovery& discover(Backend backend) {
  if (backend == Backend::cpu) return discover_cpu();
  return backend == Backend::cuda ? discover_cuda() : discover_opencl();
}

Devices all_devices() {
  Devices devices;
  for (const Backend backend : {Backend::cpu, Backend::cuda, Backend::opencl}) {
    const Devices& found = discover(backend).devices;
    devices.insert(devices.end(), found.begin(), found.end());
  }
  return devices;
}

std::string usable_devices(bool with_fp64) {
  std::string list;
  for (const auto& device : all_devices()) {
    const DeviceTraits& traits = device->traits();
    if (traits.unusable.empty() && (traits.fp64 || !with_fp64)) list += (list.empty() ? "" : ", ") + traits.id;
  }
  return list;
}

Choice open_stream(const QueueRequest& request) {
  const std::string name = request.device.empty() ? environment("GABBRO_DEVICE") : request.device;
  if (name.empty() || name == "auto") return open_fastest(request);

  const std::string asked = text("device \"", name, request.device.empty() ? "\" (from GABBRO_DEVICE)" : "\"");
  const std::optional<DeviceName> parsed = parse_device_name(name);
  if (!parsed) fail(Status::invalid_argument, asked, " is unknown; use auto, cpu, cuda, cuda:N, opencl or opencl:N");

  const Discovery& found = discover(parsed->backend);
  if (!parsed->number) {
    const auto best = best_of(parsed->backend, request.needs_fp64);
    if (!best) refuse(asked, found.absence);
    return open_on(best, request);
  }
  if (*parsed->number >= found.devices.size()) {
    refuse(asked, found.absence.empty() ? "the last one is " + found.devices.back()->traits().id : found.absence);
  }
  const auto& device = found.devices[*parsed->number];
  if (!device->traits().unusable.empty()) refuse(asked, device->traits().unusable);
  return open_on(device, request);
}

}  // namespace gabbro::impl
