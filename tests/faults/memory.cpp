// Solves of ever other sizes on one queue. What is held after a fifth of them must do for the rest.
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <random>

#include "emulator/sanitizer.hpp"
#include "faults/tests.hpp"
#include "support/environment.hpp"

#ifdef GABBRO_EMULATOR_PATH
#include "support/cuda_driver.hpp"
#endif

namespace gabbro::faults {
namespace {

constexpr Index kibibyte = 1 << 10;
constexpr Index mebibyte = 1 << 20;

struct Gauge {
  const char* name;
  std::function<Index()> read;
  Index slack;
  Index warm = 0;
};

Index resident_kibibytes() {
#ifdef __GLIBC__
  // It would keep some of what the pool has just given back, and how much varies by megabytes.
  malloc_trim(0);
#endif
  Index pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  expect(pages > 0, "the resident memory is not known");
  return pages * sysconf(_SC_PAGESIZE) / kibibyte;
}

#ifdef GABBRO_EMULATOR_PATH
Index kibibytes_on_card(int ordinal) {
  const test::OwnStream context(ordinal);
  std::size_t available = 0;
  std::size_t total = 0;
  CU(cuMemGetInfo_v2, &available, &total);
  return static_cast<Index>(total - available) / kibibyte;
}
#endif

std::vector<Gauge> gauges_for(const gabbro_device_info& device, const Injector* heap, const Injector* driver) {
  std::vector<Gauge> gauges;
#ifndef GABBRO_ADDRESS_SANITIZER
  // A sanitizer keeps freed memory for a while.
  if (heap != nullptr) gauges.push_back({"resident KiB", resident_kibibytes, 2 * kibibyte});
#endif
  // A queue remembers a little of each shape of launch.
  if (heap != nullptr) gauges.push_back({"blocks on the heap", [heap] { return heap->resources(); }, 32});
  if (driver != nullptr) gauges.push_back({"the driver's objects", [driver] { return driver->resources(); }, 4});
#ifdef GABBRO_EMULATOR_PATH
  if (device.backend == GABBRO_BACKEND_CUDA && driver == nullptr) {
    const int ordinal = std::stoi(device.id + std::string_view("cuda:").size());
    gauges.push_back({"KiB on the card", [ordinal] { return kibibytes_on_card(ordinal); }, 4 * kibibyte});
  }
#else
  static_cast<void>(device);
#endif
  return gauges;
}

std::unique_ptr<Injector> injector_for(const std::string& device) {
  if (device.starts_with("opencl")) return opencl_injector();
  return test::variable("GABBRO_CUDA_DRIVER").ends_with("libgabbro-emulator.so") ? emulator_injector() : nullptr;
}

class Solves {
 public:
  explicit Solves(Run& run) : run_(run) {
    std::erase_if(scenarios_, [](const Scenario& scenario) { return scenario.on_host; });
    if (std::string_view(run.device().name).starts_with("Emulated")) most_ = {.sparse = 200, .dense = 12};
  }

  // It loads the kernels of all sizes, and takes the pool to its peak.
  void run_extremes() {
    for (const double share : {1.0, 0.75, 0.5, 0.25, 0.0}) {
      for (const Scenario& scenario : scenarios_) play(scenario, share, share);
    }
  }

  // Small sizes are the most frequent, since they are quick.
  void run_until(Index solves) {
    const auto share = [&] { return std::pow(static_cast<double>(random_() >> 11) * 0x1p-53, 3); };
    while (run_.solves < solves) {
      const double of_sparse = share();
      play(scenarios_[turn_++ % scenarios_.size()], of_sparse, share());
    }
  }

  Index most_held = 0;
  Index most_used = 0;

 private:
  void play(const Scenario& scenario, double of_sparse, double of_dense) {
    const auto between = [](Index low, Index high, double share) {
      return std::lround(low * std::pow(static_cast<double>(high) / low, share));
    };
    run_.orders = {between(least_orders.sparse, most_.sparse, of_sparse),
                   between(least_orders.dense, most_.dense, of_dense)};
    try {
      scenario.play(run_);
    } catch (const std::exception&) {
      std::printf("%s, orders %" PRId64 " and %" PRId64 ": ", scenario.name, run_.orders.sparse, run_.orders.dense);
      throw;
    }
    const gabbro_pool_usage pool = run_.pool();
    expect(pool.used_bytes == 0, "the pool has lost a block");
    most_held = std::max(most_held, pool.held_bytes);
    most_used = std::max(most_used, pool.peak_bytes);
  }

  Run& run_;
  std::vector<Scenario> scenarios_ = scenarios();
  Orders most_{.sparse = 2000, .dense = 48};
  std::mt19937_64 random_{20261230};
  std::size_t turn_ = 0;
};

}  // namespace

bool memory_stays_flat(Index solves) {
  const std::unique_ptr<Injector> heap = heap_injector();
  const std::unique_ptr<Injector> driver = injector_for(test::variable("GABBRO_DEVICE"));
  Run run("", least_orders);
  run.open();
  Solves work(run);
  std::vector<Gauge> gauges = gauges_for(run.device(), heap.get(), driver.get());

  // The pool's cache varies within its bound, which is checked apart.
  work.run_extremes();
  work.run_until(solves / 5);
  run(gabbro_pool_trim, run.queue());
  for (Gauge& gauge : gauges) gauge.warm = gauge.read();
  const Index warm = run.solves;
  work.run_until(warm + solves / 5 * 4);
  run(gabbro_pool_trim, run.queue());

  std::printf("On %s (%s), after %" PRId64 " solves and after %" PRId64 ":\n", run.device().id, run.device().name, warm,
              run.solves);
  bool flat = true;
  for (const Gauge& gauge : gauges) {
    const Index now = gauge.read();
    std::printf("%22s %9" PRId64 " %9" PRId64 "%s\n", gauge.name, gauge.warm, now,
                now > gauge.warm + gauge.slack ? "  grows" : "");
    flat = flat && now <= gauge.warm + gauge.slack;
  }
  const Index bound = work.most_used * 17 / 8 + 4 * mebibyte;
  std::printf("The pool used at most %" PRId64 " KiB, and held at most %" PRId64 " of the %" PRId64 " that it may.\n",
              work.most_used / kibibyte, work.most_held / kibibyte, bound / kibibyte);
  return flat && work.most_held <= bound && run.pool().held_bytes == 0;
}

}  // namespace gabbro::faults
