#include "core/transfer/shares.hpp"

#include <algorithm>
#include <array>

namespace gabbro::impl {
namespace {

// Round figures. Operations a second and compute unit in a dense factorization, and bytes a second from the host.
struct Capability {
  double in_single;
  double in_double;
  double bandwidth;
};

constexpr Capability cpu{40e9, 20e9, 100e9};
constexpr Capability opencl_processor{4e9, 2e9, 20e9};
constexpr Capability integrated_gpu{10e9, 2e9, 20e9};
constexpr Capability graphics_card{100e9, 4e9, 12e9};
constexpr Capability compute_card{100e9, 80e9, 20e9};
constexpr Capability recent_compute_card{300e9, 300e9, 50e9};

const Capability& capability_of(const DeviceTraits& device) {
  if (device.backend == Backend::cpu) return cpu;
  if (device.is_processor) return opencl_processor;
  if (device.integrated) return integrated_gpu;
  constexpr std::array fast_in_double{60, 70, 80, 90, 100};
  if (device.backend != Backend::cuda || std::ranges::count(fast_in_double, device.architecture) == 0) {
    return graphics_card;
  }
  return device.architecture >= 90 ? recent_compute_card : compute_card;
}

}  // namespace

Index sharers_of(const Team& team, const Queue& queue) {
  return std::ranges::count_if(team, [&](const Member& other) { return &other.queue->device() == &queue.device(); });
}

void share_by_capability(Team& team, gabbro_type type, double operations_per_byte) {
  const bool single = type == GABBRO_FLOAT || type == GABBRO_COMPLEX_FLOAT;
  for (Member& member : team) {
    const DeviceTraits& device = member.queue->traits();
    const Capability& capability = capability_of(device);
    const auto sharers = static_cast<double>(sharers_of(team, *member.queue));
    double units = device.compute_units / sharers;
    // Queues on the CPU have threads of their own.
    if (device.backend == Backend::cpu) units = static_cast<double>(member.queue->stream().resident_groups({}, {}));
    member.share = std::min(units * (single ? capability.in_single : capability.in_double),
                            operations_per_byte * capability.bandwidth / sharers);
  }
}

}  // namespace gabbro::impl
