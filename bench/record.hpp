// The result of a case: a line of JSON, and a row of the table. docs/performance.md lists the keys.
#pragma once

#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <vector>

#include "peers/peers.hpp"

namespace gabbro::bench {

// A case fills it in as it goes, so what was measured before a failure is kept.
using Record = nlohmann::ordered_json;

inline constexpr double microseconds = 1e6;
inline constexpr double milliseconds = 1e3;

// Lists every run, and makes the fastest valid one the case's peer. A run's time is its seconds times `scale`, and
// if `per_iteration`, over its own iterations.
void add_peers(Record& record, const std::vector<PeerRun>& runs, double scale, bool per_iteration = false);

void print_heading(std::ostream& out);
void print_row(std::ostream& out, const Record& record);

}  // namespace gabbro::bench
