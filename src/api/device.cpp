#include <gabbro/device.h>

#include "api/boundary.hpp"
#include "runtime/choice.hpp"

using namespace gabbro::impl;

gabbro_status gabbro_device_count(int64_t* count) {
  return guarded("device_count", [&] { not_null(count, "count") = std::ssize(all_devices()); });
}

gabbro_status gabbro_device_at(int64_t index, const gabbro_device** device) {
  return guarded("device_at", [&] {
    const auto devices = all_devices();
    require(index >= 0 && index < std::ssize(devices), "index is ", index, ", but must be from 0 to ",
            devices.size() - 1);
    not_null(device, "device") = devices[static_cast<std::size_t>(index)].get();
  });
}

gabbro_status gabbro_device_describe(const gabbro_device* device, gabbro_device_info* info) {
  return guarded("device_describe", [&] {
    const DeviceTraits& traits = static_cast<const Device&>(not_null(device, "device")).traits();
    write_struct({.size = 0,
                  .id = traits.id.c_str(),
                  .name = traits.name.c_str(),
                  .backend = static_cast<gabbro_backend>(traits.backend),
                  .fp64 = traits.fp64 ? 1 : 0,
                  .memory_bytes = traits.memory_bytes,
                  .max_alloc_bytes = traits.max_alloc_bytes,
                  .compute_units = traits.compute_units,
                  .unusable = traits.unusable.c_str()},
                 output_struct(info, "info"));
  });
}

gabbro_status gabbro_backend_absence(gabbro_backend backend, const char** reason) {
  return guarded("backend_absence", [&] {
    require(backend >= GABBRO_BACKEND_CPU && backend <= GABBRO_BACKEND_OPENCL, "backend is ", backend,
            ", which is no GABBRO_BACKEND_ value");
    not_null(reason, "reason") = discover(static_cast<gabbro::Backend>(backend)).absence.c_str();
  });
}
