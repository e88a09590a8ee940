#include "batched/suites.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace gabbro::bench {
namespace {

using Names = std::vector<std::string>;

constexpr std::array swept_routines{Routine::getrf, Routine::getrs, Routine::potrf, Routine::geqrf};

Index matrix_bytes(const Workload& work) { return work.order * work.order * work.element_bytes(); }

// Larger than the caches, and quick to run.
std::string of_128_megabytes(char type, Routine routine, Index order) {
  Workload work{.type = type, .routine = routine, .order = order};
  work.count = std::clamp<Index>(128'000'000 / matrix_bytes(work), 50, 100'000);
  return work.name();
}

}  // namespace

Names batched_target_cases() {
  return {"dgetrf-batched/1000000x8",     "dgetrf-batched/1000000x16",   "dgetrf-batched/100000x32",
          "dgetrf-batched/10000x48",      "dgetrf-batched/10000x64",     "dgetrf-batched/10000x128",
          "dgetrf-batched/1000x256",      "dgetrf-batched/1000x512",     "zgetrf-batched/1000000x16",
          "zgetrf-batched/100000x32",     "zgetrf-batched/10000x128",    "zgetrf-batched/1000x512",
          "dpotrf-batched/1000000x8",     "dpotrf-batched/100000x32",    "dpotrf-batched/10000x128",
          "dpotrf-batched/1000x512",      "dgeqrf-batched/1000000x16",   "dgeqrf-batched/10000x64",
          "dgeqrf-batched/10000x128",     "dgeqrf-batched/1000x512",     "dgetrf-vbatched/100000x1..32",
          "dgetrf-vbatched/10000x1..128", "dgetrf-vbatched/1000x1..512", "zgetrf-vbatched/100000x1..32",
          "zgetrf-vbatched/10000x1..128", "zgetrf-vbatched/1000x1..512"};
}

Names batched_order_cases() {
  std::vector<Index> orders(160);
  std::iota(orders.begin(), orders.end(), 1);
  orders.insert(orders.end(), {176, 192, 225, 256, 300, 384, 512, 513, 700, 1024});
  Names names;
  for (const char type : {'s', 'd', 'c', 'z'}) {
    for (const Routine routine : swept_routines) {
      for (const Index order : orders) names.push_back(of_128_megabytes(type, routine, order));
    }
  }
  return names;
}

Names batched_count_cases() {
  constexpr Index most_bytes = Index{1} << 31;
  Names names;
  for (const Routine routine : swept_routines) {
    for (const Index order : {4, 16, 32, 64, 128, 512}) {
      Workload work{.routine = routine, .count = 10, .order = order};
      for (; work.count <= 1'000'000 && work.count * matrix_bytes(work) <= most_bytes; work.count *= 10) {
        names.push_back(work.name());
      }
    }
  }
  return names;
}

Names batched_integrator_cases() {
  return {"dgetrf-and-solves/100000x10", "dgetrf-and-solves/100000x53", "dgetrf-and-solves/100000x100"};
}

Names batched_cpu_cases() {
  Names names;
  for (const Routine routine : swept_routines) {
    for (const Index order : {4, 8, 12, 16, 32, 64, 128}) names.push_back(of_128_megabytes('d', routine, order));
  }
  return names;
}

const Demand never_behind{"no case is more than 5% and 2 us behind", [](const Workload&, double ours, double peer) {
                            return ours <= 1.05 * peer || ours <= peer + 0.002;
                          }};

const Demand integrator_lead{"each case is 1.5 times as fast",
                             [](const Workload&, double ours, double peer) { return 1.5 * ours <= peer; }};

const Demand cpu_lead{"getrf is 3 times as fast up to order 16, and no slower at 128",
                      [](const Workload& work, double ours, double peer) {
                        if (work.routine != Routine::getrf) return true;
                        return work.order <= 16 ? 3 * ours <= peer : work.order != 128 || ours <= peer;
                      }};

}  // namespace gabbro::bench
