// The parts of the doctor's report. A fault of the machine is a finding, never an exception.
#pragma once

#include <gabbro/doctor.hpp>
#include <vector>

#include "runtime/device.hpp"

namespace gabbro::impl {

using Findings = std::vector<Finding>;

// These two open no driver.
Findings examine_build();
Findings examine_settings();

Findings examine_library(Backend backend);
Findings examine_blas(Backend backend);  // Nothing for a back end without a usable device.
Findings examine_platforms(Backend backend);
Finding examine_device(const Device& device);
Finding examine_choice();

// Solves a small system on a usable device, in its best precision.
Finding check_device(const Device& device);

}  // namespace gabbro::impl
