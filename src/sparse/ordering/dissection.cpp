// George's nested dissection. A separator comes after the two parts, so no fill joins them.
#include <algorithm>
#include <numeric>

#include "sparse/ordering/ordering.hpp"
#include "sparse/ordering/separator.hpp"

namespace gabbro::impl {
namespace {

constexpr i32 none = -1;
constexpr i32 most_leaf_nodes = 200;

class Dissection {
 public:
  explicit Dissection(const Graph& graph) : graph_(graph), local_(graph.size(), none) {}

  // Puts these nodes in order, one connected piece after the other.
  void arrange(std::span<i32> nodes) {
    std::vector<Index> ends;
    {
      const Graph graph = subgraph(nodes);
      if (graph.size() <= most_leaf_nodes) return reorder(nodes, minimum_degree(graph));
      const std::vector<i32> by_piece = pieces_of(graph, ends);
      if (ends.size() > 1) {
        reorder(nodes, by_piece);
      } else {
        ends = bisect(graph, nodes);
      }
    }
    Index first = 0;
    for (const Index end : ends) {
      if (end - first > 2) arrange(nodes.subspan(first, end - first));
      first = end;
    }
  }

 private:
  Graph subgraph(std::span<const i32> nodes) {
    for (i32 k = 0; k < std::ssize(nodes); ++k) local_[nodes[k]] = k;
    Graph graph;
    for (const i32 node : nodes) {
      for (const i32 other : graph_.around(node)) {
        if (local_[other] != none) graph.neighbours.push_back(local_[other]);
      }
      graph.offsets.push_back(std::ssize(graph.neighbours));
    }
    for (const i32 node : nodes) local_[node] = none;
    return graph;
  }

  static void reorder(std::span<i32> nodes, const std::vector<i32>& order) {
    const std::vector<i32> before(nodes.begin(), nodes.end());
    std::ranges::transform(order, nodes.begin(), [&](i32 k) { return before[k]; });
  }

  static std::vector<i32> pieces_of(const Graph& graph, std::vector<Index>& ends) {
    std::vector<i32> order;
    std::vector<bool> reached(graph.size());
    const auto reach = [&](i32 node) {
      if (!reached[node]) order.push_back(node);
      reached[node] = true;
    };
    for (i32 start = 0; start < graph.size(); ++start) {
      if (reached[start]) continue;
      std::size_t next = order.size();
      for (reach(start); next < order.size(); ++next) {
        for (const i32 other : graph.around(order[next])) reach(other);
      }
      ends.push_back(std::ssize(order));
    }
    return order;
  }

  // Returns the ends of the parts that are still to be arranged.
  static std::vector<Index> bisect(const Graph& graph, std::span<i32> nodes) {
    const std::vector<Zone> zones = find_separator(graph);
    std::vector<i32> order;
    std::vector<Index> ends;
    for (const Zone zone : {Zone::left, Zone::right, Zone::separator}) {
      for (i32 node = 0; node < graph.size(); ++node) {
        if (zones[node] == zone) order.push_back(node);
      }
      ends.push_back(std::ssize(order));
    }
    const bool useless = ends[0] == 0 || ends[0] == ends[1] || ends[1] < graph.size() / 2;
    reorder(nodes, useless ? minimum_degree(graph) : order);
    ends.resize(useless ? 0 : 2);
    return ends;
  }

  const Graph& graph_;
  std::vector<i32> local_;
};

}  // namespace

std::vector<i32> nested_dissection(const Graph& graph) {
  std::vector<i32> order(graph.size());
  std::iota(order.begin(), order.end(), 0);
  const auto dense = std::stable_partition(order.begin(), order.end(), [&](i32 node) { return !graph.is_dense(node); });
  Dissection(graph).arrange({order.begin(), dense});
  return order;
}

}  // namespace gabbro::impl
