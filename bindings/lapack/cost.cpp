#include "lapack/cost.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "lapack/host.hpp"
#include "lapack/settings.hpp"

namespace gabbro::lapack {
namespace {

// Fitted to OpenBLAS on 1 and 16 threads, and to an H100. The shares are of each side's rate for products.
struct Pace {
  double host_share;         // On one thread.
  double host_scaling;       // The rate grows with this power of the threads.
  double host_step_seconds;  // For which many threads wait for one.
  double device_share;
  double device_step_seconds;
  double left_on_host;  // The share of the next library's time that no device saves.
};

// By kind of work. A narrow band's steps cost the host next to nothing.
constexpr std::array<Pace, 6> paces{{{1.0, 1.0, 0, 1.0, 0.1e-6, 0},
                                     {0.7, 1.0, 6e-6, 0.6, 1.5e-6, 0},
                                     {0.35, 0.6, 12e-6, 0.02, 22e-6, 0},
                                     {0.5, 0.8, 0, 0.05, 4e-6, 0},
                                     {0.35, 0.7, 35e-6, 0.25, 7e-6, 0},
                                     {0.2, 0.5, 150e-6, 0.25, 100e-6, 0.4}}};

constexpr double host_thread_rate = 30e9;  // Operations a second, in double precision.
constexpr double call_seconds = 300e-6;
constexpr double least_operations = 2e7;
constexpr double least_host_seconds = 3e-3;  // Less would hardly repay the driver's start.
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

// Several threads fill page-locked memory faster than one does, or than the driver reads the rest.
double transfer_seconds(std::int64_t bytes) {
  const std::int64_t quick = host_threads() >= 4 ? std::min(bytes, most_pinned_bytes) : 0;
  return static_cast<double>(quick) / 13e9 + static_cast<double>(bytes - quick) / 6e9;
}

}  // namespace

bool pays(const Cost& cost, gabbro_type type, const gabbro_device_info* device) {
  if (device != nullptr && device->backend == GABBRO_BACKEND_CPU) return false;
  const double operations = cost.operations * (is_complex(type) ? 4 : 1);
  if (settings().threshold >= 0) return operations >= settings().threshold;
  if (operations < least_operations) return false;

  const bool single = is_single(type);
  const Pace& pace = paces[static_cast<std::size_t>(cost.work)];
  const auto threads = static_cast<double>(host_threads());
  const auto steps = static_cast<double>(cost.steps);
  const double host_rate = host_thread_rate * (single ? 2 : 1) * pace.host_share * std::pow(threads, pace.host_scaling);
  const double on_host = operations / host_rate + steps * pace.host_step_seconds * (1 - 1 / threads);
  const double on_device = call_seconds + transfer_seconds(cost.elements * bytes_of(type)) +
                           operations / (device_rate(device, single) * pace.device_share) +
                           steps * pace.device_step_seconds + on_host * pace.left_on_host;
  return on_host >= least_host_seconds && on_host > margin * on_device;
}

}  // namespace gabbro::lapack
