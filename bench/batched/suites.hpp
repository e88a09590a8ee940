// The batched suites, and what each sweep must show.
#pragma once

#include <string>
#include <vector>

#include "batched/workload.hpp"

namespace gabbro::bench {

std::vector<std::string> batched_target_cases();
std::vector<std::string> batched_order_cases();
std::vector<std::string> batched_count_cases();
std::vector<std::string> batched_integrator_cases();
std::vector<std::string> batched_cpu_cases();

struct Demand {
  const char* wording;
  bool (*met)(const Workload& work, double milliseconds, double peer_milliseconds);
};

extern const Demand never_behind;
extern const Demand integrator_lead;
extern const Demand cpu_lead;

}  // namespace gabbro::bench
