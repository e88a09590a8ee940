// The model that decides whether a call is worth its transfers. It knows sizes and never a clock, so choices repeat.
#pragma once

#include <gabbro/device.h>

#include <cstdint>

namespace gabbro::lapack {

enum class Work : unsigned char {
  product,        // Level 3, and what is made of it alone.
  factorization,  // LU, Cholesky and QR, which wait for a panel in each step.
  pivoting,       // LDL^T and pivoted QR, with several launches for each column.
  band,           // Much of it keeps one compute unit busy.
  spectral,       // Hermitian eigenvalues and the SVD.
  nonsymmetric,   // Its QR iteration stays on the host.
};

struct Cost {
  Work work;
  double operations;      // As if the type were real.
  std::int64_t elements;  // That cross to the device, and those that come back.
  std::int64_t steps;     // That must follow each other.
};

// For the transfers of one call.
constexpr std::int64_t most_pinned_bytes = std::int64_t{512} << 20;

inline double volume(std::int64_t m, std::int64_t n, std::int64_t k) {
  return static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k);
}

// With no device, whether the call would pay on the best that there could be.
bool pays(const Cost& cost, gabbro_type type, const gabbro_device_info* device);

}  // namespace gabbro::lapack
