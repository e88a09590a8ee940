// Listing the devices of all back ends, and choosing one by name or by what it can do.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/device.hpp"

namespace gabbro::impl {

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

// A new stream on the device that was asked for. It opens no more drivers than it must.
AdoptedStream open_stream(const QueueRequest& request);

}  // namespace gabbro::impl
