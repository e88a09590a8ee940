// Listing the devices of all back ends, and choosing one by name or by what it can do.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/device.hpp"

namespace gabbro::impl {

struct DeviceName {
  Backend backend;
  std::optional<std::size_t> number;
};

// "cpu", "cuda[:N]" or "opencl[:N]".
std::optional<DeviceName> parse_device_name(std::string_view name);

const Discovery& discover(Backend backend);

// The CPU first. It opens every driver.
std::vector<std::shared_ptr<Device>> all_devices();

// The ids of the usable devices, as "cpu, opencl:0".
std::string usable_devices(bool with_fp64);

struct QueueRequest {
  std::string device;  // As for gabbro_queue_create.
  bool needs_fp64 = true;
  int threads = 0;
};

struct Choice {
  AdoptedStream opened;
  std::string note;  // As for gabbro_queue_note.
};

// A new stream on the device that was asked for. It opens no more drivers than it must.
Choice open_stream(const QueueRequest& request);

}  // namespace gabbro::impl
