// Counts the calls, and writes the report.
#include <pthread.h>

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <vector>

#include "lapack/devices.hpp"
#include "lapack/routine.hpp"
#include "lapack/settings.hpp"

namespace gabbro::lapack {
namespace {

std::atomic<Routine*> last_listed{nullptr};
std::atomic<const char*> first_failure{nullptr};

// A forked child reports only its own calls.
void forget_counts() {
  for (Routine* routine = last_listed; routine != nullptr; routine = routine->listed_before) {
    for (auto& calls : routine->counts) calls = 0;
  }
}

void write_report(std::FILE* file, const std::vector<const Routine*>& routines) {
  std::fprintf(file, "%-14s%11s%11s%11s%11s%11s%11s\n", "gabbro_lapack", "computed", "trivial", "forwarded", "returned",
               "declined", "failed");
  for (const Routine* routine : routines) {
    std::fprintf(file, "%-14.*s", static_cast<int>(std::strlen(routine->symbol)) - 1, routine->symbol);
    for (const auto& calls : routine->counts) std::fprintf(file, "%11" PRId64, calls.load());
    std::fputc('\n', file);
  }
  for (const Device& device : all_devices()) {
    if (device.calls() == 0) continue;
    const gabbro_device_info& info = device.info();
    std::fprintf(file, "gabbro_lapack: %" PRId64 " calls ran on %s (%s)\n", device.calls(), info.id, info.name);
  }
  if (const char* const failure = first_failure) std::fprintf(file, "gabbro_lapack: first failure: %s\n", failure);
}

// This runs after the program's own exit handlers and static destructors, whose calls count too.
[[gnu::destructor(101)]] void report() {
  std::vector<const Routine*> routines;
  for (const Routine* routine = last_listed; routine != nullptr; routine = routine->listed_before) {
    const auto happened = [](const auto& calls) { return calls > 0; };
    if (std::any_of(routine->counts.begin(), routine->counts.end(), happened)) routines.push_back(routine);
  }
  if (routines.empty()) return;
  std::sort(routines.begin(), routines.end(),
            [](const Routine* a, const Routine* b) { return std::strcmp(a->symbol, b->symbol) < 0; });

  const char* const path = settings().report;
  if (std::strcmp(path, "stderr") == 0) return write_report(stderr, routines);
  std::FILE* const file = std::fopen(path, "a");
  if (file == nullptr) {
    std::fprintf(stderr, "gabbro_lapack: GABBRO_LAPACK_REPORT: cannot write %s: %s\n", path, std::strerror(errno));
    return write_report(stderr, routines);
  }
  write_report(file, routines);
  std::fclose(file);
}

}  // namespace

void count(Routine& routine, Fate fate) {
  if (settings().report == nullptr) return;
  routine.counts[static_cast<std::size_t>(fate)].fetch_add(1, std::memory_order_relaxed);
  if (routine.listed || routine.listed.exchange(true)) return;
  routine.listed_before = last_listed;
  while (!last_listed.compare_exchange_weak(routine.listed_before, &routine)) {
  }
  if (routine.listed_before == nullptr) pthread_atfork(nullptr, nullptr, forget_counts);
}

void remember_failure(const char* message) {
  static std::atomic<bool> taken{false};
  if (settings().report != nullptr && !taken.exchange(true)) first_failure = strdup(message);
}

}  // namespace gabbro::lapack
