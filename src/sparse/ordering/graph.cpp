#include "sparse/ordering/graph.hpp"

#include <numeric>

namespace gabbro::impl {

Graph graph_of(const HostPattern& a) {
  const auto n = static_cast<i32>(a.rows);
  const auto for_each_link = [&](const auto& visit) {
    for (i32 row = 0; row < n; ++row) {
      for (i32 k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
        if (a.columns[k] == row) continue;
        visit(row, a.columns[k]);
        visit(a.columns[k], row);
      }
    }
  };
  std::vector<i64> ends(a.rows + 1);
  for_each_link([&](i32 from, i32 /*to*/) { ++ends[from + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Graph graph{std::vector<i64>(a.rows + 1), std::vector<i32>(ends.back())};
  for_each_link([&](i32 from, i32 to) { graph.neighbours[ends[from]++] = to; });

  std::vector<i32> seen_from(n, -1);
  i64 kept = 0;
  i64 k = 0;
  for (i32 node = 0; node < n; ++node) {
    for (; k < ends[node]; ++k) {
      const i32 other = graph.neighbours[k];
      if (std::exchange(seen_from[other], node) != node) graph.neighbours[kept++] = other;
    }
    graph.offsets[node + 1] = kept;
  }
  graph.neighbours.resize(kept);
  return graph;
}

std::vector<i32> inverse_of(std::span<const i32> permutation) {
  std::vector<i32> inverse(permutation.size());
  for (i32 k = 0; k < std::ssize(permutation); ++k) inverse[permutation[k]] = k;
  return inverse;
}

}  // namespace gabbro::impl
