// The end of a sweep: a few lines on thousands of cases, and a verdict.
#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "batched/suites.hpp"

namespace gabbro::bench {

struct SweptCase {
  Workload work;
  double milliseconds = 0;
  std::optional<double> peer_milliseconds{};
  std::string failure{};
  std::string peer_failure{};
};

// Whether every case is correct, has a peer's time, and meets the demand.
bool summarize(std::ostream& out, const std::string& suite, const Demand& demand, const std::vector<SweptCase>& cases);

}  // namespace gabbro::bench
