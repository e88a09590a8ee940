// The tolerances and the iteration cap, which the options of every solver and of every solve have.
#pragma once

#include <algorithm>
#include <cmath>
#include <gabbro/types.hpp>

#include "runtime/error.hpp"

namespace gabbro::impl {

template <class Options>
void check_limits(const Options& options) {
  require(options.tolerance >= 0 && std::isfinite(options.tolerance), "tolerance is ", options.tolerance,
          "; it must be finite and not negative");
  require(options.absolute_tolerance >= 0 && std::isfinite(options.absolute_tolerance), "absolute_tolerance is ",
          options.absolute_tolerance, "; it must be finite and not negative");
  require(options.max_iterations >= 0, "max_iterations is negative: ", options.max_iterations);
}

struct Limits {
  double tolerance;
  double absolute_tolerance;
  Index max_iterations;
};

inline Limits default_limits(bool double_precision, Index order) {
  return {double_precision ? 1e-8 : 1e-5, 0, std::clamp<Index>(10 * order, 1000, 100'000)};
}

// Fills in what the options leave at zero. The two tolerances go together.
template <class Options, class Defaults>
void inherit_limits(Options& options, const Defaults& defaults) {
  if (options.tolerance == 0 && options.absolute_tolerance == 0) {
    options.tolerance = defaults.tolerance;
    options.absolute_tolerance = defaults.absolute_tolerance;
  }
  if (options.max_iterations == 0) options.max_iterations = defaults.max_iterations;
}

}  // namespace gabbro::impl
