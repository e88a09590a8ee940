#include "lapack/cost.hpp"

#include <array>
#include <cstring>

#include "lapack/host.hpp"
#include "lapack/settings.hpp"

namespace gabbro::lapack {
namespace {

// The shares are of each side's rate for products.
struct Pace {
  double host_share;
  double device_share;
  double step_seconds;  // On the device.
  double left_on_host;  // The share of the next library's time that no device saves.
};

// By kind of work.
constexpr std::array<Pace, 6> paces{{{1.0, 1.0, 0.1e-6, 0},
                                     {0.5, 0.6, 2e-6, 0},
                                     {0.15, 0.02, 30e-6, 0},
                                     {0.2, 0.02, 5e-6, 0},
                                     {0.2, 0.25, 10e-6, 0},
                                     {0.2, 0.25, 50e-6, 0.7}}};

constexpr double host_thread_rate = 30e9;  // Operations a second, in double precision.
constexpr double bytes_a_second = 8e9;     // From and to pageable memory.
constexpr double call_seconds = 100e-6;
constexpr double least_operations = 2e7;
constexpr double least_host_seconds = 2e-3;  // Less would hardly repay the driver's start.
constexpr double margin = 1.25;

// Others have a sixty-fourth of their single-precision rate, or little more.
bool has_fast_double(const gabbro_device_info& device) {
  for (const char* const chip : {"P100", "V100", "A100 ", "A100-", "A800-", "A800 ", "A30 ", "H100", "H200", "H800",
                                 "B200", "Instinct", "gfx90a", "gfx94", "GPU Max"}) {
    if (std::strstr(device.name, chip) != nullptr) return true;
  }
  return false;
}

double device_rate(const gabbro_device_info* device, bool single) {
  if (device == nullptr) return 50e12;
  const double rate =
      static_cast<double>(device->compute_units) * (device->backend == GABBRO_BACKEND_CUDA ? 3e11 : 1e11);
  return single || has_fast_double(*device) ? rate : rate / 48;
}

}  // namespace

bool pays(const Cost& cost, gabbro_type type, const gabbro_device_info* device) {
  if (device != nullptr && device->backend == GABBRO_BACKEND_CPU) return false;
  const double operations = cost.operations * (is_complex(type) ? 4 : 1);
  if (settings().threshold >= 0) return operations >= settings().threshold;
  if (operations < least_operations) return false;

  const bool single = is_single(type);
  const Pace& pace = paces[static_cast<std::size_t>(cost.work)];
  const double on_host = operations / (host_thread_rate * (single ? 2 : 1) * host_threads() * pace.host_share);
  const double on_device = call_seconds + static_cast<double>(cost.elements * bytes_of(type)) / bytes_a_second +
                           operations / (device_rate(device, single) * pace.device_share) +
                           static_cast<double>(cost.steps) * pace.step_seconds + on_host * pace.left_on_host;
  return on_host >= least_host_seconds && on_host > margin * on_device;
}

}  // namespace gabbro::lapack
