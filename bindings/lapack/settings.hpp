// What the environment asks for, and the way out when a call can be neither answered nor refused.
#pragma once

namespace gabbro::lapack {

struct Settings {
  const char* forced;  // The device of every call, or null.
  const char* report;  // "stderr", a file, or null.
  double threshold;    // The operations from which a call goes to the device. Negative leaves it to the model.
};

// Read at the first call.
const Settings& settings();

// The processors that the next library is taken to use.
int host_threads();

// Prints the cause and ends the process: BLAS has no way to report a failure.
[[noreturn]] void stop(const char* subject, const char* cause, const char* advice);

}  // namespace gabbro::lapack
