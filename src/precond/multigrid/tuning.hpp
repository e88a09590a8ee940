// The multigrid's defaults and limits.
#pragma once

#include <cstdlib>
#include <gabbro/types.hpp>

#include "runtime/kernel/number.hpp"

namespace gabbro::impl::multigrid {

inline double knob(const char* name, double usual) {
  const char* value = std::getenv(name);
  return value ? std::atof(value) : usual;
}

inline constexpr Index usual_coarse_size = 400;
inline constexpr Index usual_degree = 2;
inline constexpr double usual_strength = 0.1;
inline constexpr double usual_block_strength = 0.05;

// The smoother damps the eigenvalues of D^-1 A from the largest down to this share of it.
inline constexpr double smoothed_share = 0.18;

// Rounding errors in a grid's matrix reach about this share of its masses. An eigenvalue below it counts as zero.
template <class T>
inline constexpr double noise_of = 16 * double{epsilon_of<T>};

// Cycles in single precision need the softest mode to stand clear of that noise.
inline constexpr double softest_for_single = 2 * noise_of<float>;

}  // namespace gabbro::impl::multigrid
