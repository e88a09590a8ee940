// The devices of this machine. device.h describes each member.
#pragma once

#include <gabbro/device.h>

#include <gabbro/error.hpp>
#include <gabbro/types.hpp>
#include <string>
#include <vector>

namespace gabbro {

struct DeviceInfo {
  std::string id;
  std::string name;
  Backend backend = Backend::cpu;
  bool fp64 = false;
  Index memory_bytes = 0;
  Index max_alloc_bytes = 0;
  Index compute_units = 0;
  std::string unusable;
};

namespace detail {

inline DeviceInfo describe(const gabbro_device* device) {
  auto info = sized<gabbro_device_info>();
  check(gabbro_device_describe(device, &info));
  return {.id = info.id,
          .name = info.name,
          .backend = static_cast<Backend>(info.backend),
          .fp64 = info.fp64 != 0,
          .memory_bytes = info.memory_bytes,
          .max_alloc_bytes = info.max_alloc_bytes,
          .compute_units = info.compute_units,
          .unusable = info.unusable};
}

}  // namespace detail

[[nodiscard]] inline const char* version() { return gabbro_version(); }

[[nodiscard]] inline std::vector<DeviceInfo> devices() {
  Index count = 0;
  detail::check(gabbro_device_count(&count));
  std::vector<DeviceInfo> list;
  for (Index i = 0; i < count; ++i) {
    const gabbro_device* device = nullptr;
    detail::check(gabbro_device_at(i, &device));
    list.push_back(detail::describe(device));
  }
  return list;
}

// Why a back end has no usable device, and what to do about it; empty if it has one.
[[nodiscard]] inline std::string absence(Backend backend) {
  const char* reason = nullptr;
  detail::check(gabbro_backend_absence(static_cast<gabbro_backend>(backend), &reason));
  return reason;
}

}  // namespace gabbro
