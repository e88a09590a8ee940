#include "runtime/choice.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>
#include <tuple>

#include "runtime/backends.hpp"
#include "runtime/error.hpp"
#include "runtime/system.hpp"

namespace gabbro::impl {
namespace {

using Devices = std::vector<std::shared_ptr<Device>>;

struct DeviceName {
  Backend backend;
  std::optional<std::size_t> number;
};

std::optional<DeviceName> parse(std::string_view name) {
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

// A back end's usable devices, the best first.
Devices ranked(Backend backend, bool needs_fp64) {
  Devices devices = discover(backend).devices;
  std::erase_if(devices, [](const auto& device) { return !device->traits().unusable.empty(); });
  std::ranges::stable_sort(devices, std::ranges::greater{}, [&](const auto& device) {
    const DeviceTraits& traits = device->traits();
    return std::tuple(traits.fp64 || !needs_fp64, !traits.is_processor, !traits.integrated,
                      Index{traits.compute_units} * traits.clock_mhz);
  });
  return devices;
}

AdoptedStream open_on(const std::shared_ptr<Device>& device, const QueueRequest& request) {
  return {device, device->create_stream(request.threads)};
}

AdoptedStream open_fastest(const QueueRequest& request) {
  for (const Backend backend : {Backend::cuda, Backend::opencl}) {
    for (const auto& device : ranked(backend, request.needs_fp64)) {
      if (device->traits().is_processor || (request.needs_fp64 && !device->traits().fp64)) continue;
      try {
        return open_on(device, request);
      } catch (const Error& error) {
        // A card that is broken, full or taken by another process cannot do the job.
        if (error.status() == Status::invalid_argument) throw;
      }
    }
  }
  return open_on(discover_cpu().devices.front(), request);
}

[[noreturn]] void refuse(const std::string& asked, std::string why) {
  if (why.ends_with('.')) why.pop_back();
  fail(Status::no_device, asked, " is not available: ", why, ". The usable devices are: ", usable_devices(false));
}

}  // namespace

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

AdoptedStream open_stream(const QueueRequest& request) {
  const std::string name = request.device.empty() ? environment("GABBRO_DEVICE") : request.device;
  if (name.empty() || name == "auto") return open_fastest(request);

  const std::string asked = text("device \"", name, request.device.empty() ? "\" (from GABBRO_DEVICE)" : "\"");
  const std::optional<DeviceName> parsed = parse(name);
  if (!parsed) fail(Status::invalid_argument, asked, " is unknown; use auto, cpu, cuda, cuda:N, opencl or opencl:N");

  const Discovery& found = discover(parsed->backend);
  if (!parsed->number) {
    const Devices usable = ranked(parsed->backend, request.needs_fp64);
    if (usable.empty()) refuse(asked, found.absence);
    return open_on(usable.front(), request);
  }
  if (*parsed->number >= found.devices.size()) {
    refuse(asked, found.absence.empty() ? "the last one is " + found.devices.back()->traits().id : found.absence);
  }
  const auto& device = found.devices[*parsed->number];
  if (!device->traits().unusable.empty()) refuse(asked, device->traits().unusable);
  return open_on(device, request);
}

}  // namespace gabbro::impl
