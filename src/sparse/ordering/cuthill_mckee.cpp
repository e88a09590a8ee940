// Numbers each component by its distance from one end, which keeps neighbours close.
#include <algorithm>

#include "sparse/ordering/ordering.hpp"

namespace gabbro::impl {
namespace {

class Sweeps {
 public:
  explicit Sweeps(const Graph& graph) : graph_(graph), reached_in_(graph.size(), 0) {}

  [[nodiscard]] bool reached(i32 node) const { return reached_in_[node] != 0; }

  // George and Liu's search for an end: start again from the far side for as long as that leads further.
  const std::vector<i32>& from_an_end(i32 start) {
    constexpr int most_restarts = 8;
    i32 depth = sweep(start);
    for (int restart = 0; restart < most_restarts && depth > 1; ++restart) {
      const i32 far = *std::min_element(nodes_.begin() + last_level_, nodes_.end(), FewerNeighbours{graph_});
      const i32 before = std::exchange(depth, sweep(far));
      if (depth == before) break;
    }
    return nodes_;
  }

 private:
  struct FewerNeighbours {
    const Graph& graph;
    bool operator()(i32 a, i32 b) const { return std::pair(graph.degree(a), a) < std::pair(graph.degree(b), b); }
  };

  // Breadth first. Returns the number of levels.
  i32 sweep(i32 start) {
    reached_in_[start] = ++sweeps_;
    nodes_.assign(1, start);
    i32 depth = 0;
    for (Index next = 0; next < std::ssize(nodes_); ++depth) {
      last_level_ = next;
      for (const Index end = std::ssize(nodes_); next < end; ++next) {
        const Index first_new = std::ssize(nodes_);
        for (const i32 other : graph_.around(nodes_[next])) {
          if (std::exchange(reached_in_[other], sweeps_) != sweeps_) nodes_.push_back(other);
        }
        std::sort(nodes_.begin() + first_new, nodes_.end(), FewerNeighbours{graph_});
      }
    }
    return depth;
  }

  const Graph& graph_;
  std::vector<i64> reached_in_;
  i64 sweeps_ = 0;
  std::vector<i32> nodes_;
  Index last_level_ = 0;
};

}  // namespace

std::vector<i32> reverse_cuthill_mckee(const Graph& graph) {
  std::vector<i32> order;
  order.reserve(graph.size());
  Sweeps sweeps(graph);
  for (i32 node = 0; node < graph.size(); ++node) {
    if (sweeps.reached(node)) continue;
    const std::vector<i32>& component = sweeps.from_an_end(node);
    order.insert(order.end(), component.rbegin(), component.rend());
  }
  return order;
}

}  // namespace gabbro::impl
