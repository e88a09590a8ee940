// Launch shapes for each kind of OpenCL device.
#pragma once

namespace gabbro::impl::opencl {

struct Tuning {
  int group_size;       // Lowered to what the device allows.
  int groups_per_unit;  // How many fill one compute unit.
};

inline constexpr Tuning gpu_tuning{.group_size = 256, .groups_per_unit = 4};
inline constexpr Tuning processor_tuning{.group_size = 64, .groups_per_unit = 4};

constexpr Tuning tuning_for(bool is_processor) { return is_processor ? processor_tuning : gpu_tuning; }

}  // namespace gabbro::impl::opencl
