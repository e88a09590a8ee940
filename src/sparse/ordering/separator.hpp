#pragma once

#include "sparse/ordering/graph.hpp"

namespace gabbro::impl {

enum class Zone : unsigned char { left, right, separator };

// Few nodes, without which no link joins left and right, and neither has much more than half of a connected graph.
std::vector<Zone> find_separator(const Graph& graph);

}  // namespace gabbro::impl
