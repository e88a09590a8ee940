// gabbro doctor.
#pragma once

#include <gabbro/doctor.hpp>

#include "arguments.hpp"

namespace gabbro::cli {

// The library's report, made in steps, so that a driver that crashes or hangs costs only its own step.
Diagnosis run_doctor(const DoctorCommand& command);

}  // namespace gabbro::cli
