#include "lapack/settings.hpp"

#include <gabbro/queue.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace gabbro::lapack {
namespace {

// A copy, because the program may change its environment. Null if it is empty or not set.
const char* variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? strdup(value) : nullptr;
}

double read_threshold() {
  const char* const text = std::getenv("GABBRO_LAPACK_THRESHOLD");
  if (text == nullptr || *text == '\0') return -1;
  char* end = nullptr;
  const double operations = std::strtod(text, &end);
  if (*end == '\0' && operations >= 0) return operations;
  stop("GABBRO_LAPACK_THRESHOLD is no count of operations", text, "Give a number such as 1e9, or unset it");
}

Settings read_settings() {
  Settings read{variable("GABBRO_LAPACK_FORCE"), variable("GABBRO_LAPACK_REPORT"), read_threshold()};
  if (read.forced != nullptr && read.report == nullptr) read.report = "stderr";
  return read;
}

// A queue on the CPU knows of affinity masks and quotas, and opens no driver.
int count_host_threads() {
  gabbro_device_info cpu{};
  cpu.size = sizeof cpu;
  gabbro_queue* queue = nullptr;
  const bool known = gabbro_queue_create("cpu", nullptr, &queue) == GABBRO_OK &&
                     gabbro_device_describe(gabbro_queue_device(queue), &cpu) == GABBRO_OK;
  gabbro_queue_release(queue);
  const long available = known ? static_cast<long>(cpu.compute_units) : 1;
  const char* const limits[] = {"OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"};
  for (const char* const name : limits) {
    const char* const text = std::getenv(name);
    const long asked = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
    if (asked > 0) return static_cast<int>(asked < available ? asked : available);
  }
  return static_cast<int>(available);
}

}  // namespace

const Settings& settings() {
  static const Settings read = read_settings();
  return read;
}

int host_threads() {
  static const int threads = count_host_threads();
  return threads;
}

void stop(const char* subject, const char* cause, const char* advice) {
  std::fprintf(stderr, "gabbro_lapack: %s: %s. %s.\n", subject, cause, advice);
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);  // Exit handlers might call back in.
}

}  // namespace gabbro::lapack
