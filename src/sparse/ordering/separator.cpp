// Multilevel bisection: merge neighbours until the graph is tiny, cut that, and improve the cut on each finer graph.
#include "sparse/ordering/separator.hpp"

#include <algorithm>
#include <array>

namespace gabbro::impl {
namespace {

constexpr i32 none = -1;
constexpr i32 coarsest_nodes = 100;

// The same on every platform, unlike the standard library's distributions.
class Dice {
 public:
  i32 below(i32 limit) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<i32>((state_ >> 32U) * static_cast<u64>(limit) >> 32U);
  }

 private:
  u64 state_ = 1;
};

struct Weighted {
  const Graph& graph;
  std::vector<i32> nodes;  // How many of the finest graph's each stands for,
  std::vector<u32> links;  // and each link.
  i32 total;
};

// Each node takes the free neighbour that it is most strongly linked to, or stays alone.
std::vector<i32> mates_in(const Weighted& fine, Dice& dice) {
  const i32 n = fine.graph.size();
  std::vector<i32> visits(n);
  constexpr i32 window = 4096;  // Shuffling only nearby keeps the visits in the cache.
  for (i32 k = 0; k < n; ++k) {
    visits[k] = k;
    std::swap(visits[k], visits[k - dice.below(k % window + 1)]);
  }
  const i32 heaviest = std::max(2, fine.total / coarsest_nodes * 2);
  std::vector<i32> mate(n, none);
  for (const i32 node : visits) {
    if (mate[node] != none) continue;
    i32 best = node;
    u32 strongest = 0;
    for (i64 k = fine.graph.offsets[node]; k < fine.graph.offsets[node + 1]; ++k) {
      const i32 other = fine.graph.neighbours[k];
      if (mate[other] != none || fine.links[k] <= strongest || fine.nodes[node] + fine.nodes[other] > heaviest)
        continue;
      strongest = fine.links[k];
      best = other;
    }
    mate[node] = best;
    mate[best] = node;
  }
  return mate;
}

// Fills `graph`, and the coarse node of each fine one.
Weighted contract(const Weighted& fine, const std::vector<i32>& mate, Graph& graph, std::vector<i32>& coarse_of) {
  i32 count = 0;
  for (i32 node = 0; node < fine.graph.size(); ++node) {
    coarse_of[node] = mate[node] < node ? coarse_of[mate[node]] : count++;
  }
  Weighted coarse{graph, std::vector<i32>(count), {}, fine.total};
  graph.neighbours.reserve(fine.links.size());
  coarse.links.reserve(fine.links.size());
  std::vector<i64> place(count, none);
  const auto merge = [&](i32 node) {
    coarse.nodes[coarse_of[node]] += fine.nodes[node];
    for (i64 k = fine.graph.offsets[node]; k < fine.graph.offsets[node + 1]; ++k) {
      const i32 other = coarse_of[fine.graph.neighbours[k]];
      if (other == coarse_of[node]) continue;
      if (place[other] < graph.offsets.back()) {
        place[other] = std::ssize(graph.neighbours);
        graph.neighbours.push_back(other);
        coarse.links.push_back(0);
      }
      coarse.links[place[other]] += fine.links[k];
    }
  };
  for (i32 node = 0; node < fine.graph.size(); ++node) {
    if (mate[node] < node) continue;
    merge(node);
    if (mate[node] != node) merge(mate[node]);
    graph.offsets.push_back(std::ssize(graph.neighbours));
  }
  return coarse;
}

class Cut {
 public:
  Cut(const Weighted& weighted, std::vector<Zone> zones)
      : g_(weighted), zones_(std::move(zones)), gain_(zones_.size()) {
    for (std::size_t node = 0; node < zones_.size(); ++node) weight(zones_[node]) += g_.nodes[node];
  }

  // The left grows from the seed, breadth first, until it is as heavy as the right.
  static Cut grown(const Weighted& weighted, i32 seed) {
    Cut cut(weighted, std::vector<Zone>(weighted.nodes.size(), Zone::right));
    cut.put(seed, Zone::separator);
    std::vector<i32> line{seed};
    for (std::size_t next = 0; next < line.size() && cut.weight(Zone::left) < cut.weight(Zone::right); ++next) {
      cut.put(line[next], Zone::left);
      for (const i32 other : weighted.graph.around(line[next])) {
        if (cut.zones_[other] != Zone::right) continue;
        cut.put(other, Zone::separator);
        line.push_back(other);
      }
    }
    return cut;
  }

  void improve() {
    constexpr int most_passes = 16;
    bool leftwards = weight(Zone::left) < weight(Zone::right);
    for (int pass = 0, fruitless = 0; pass < most_passes && fruitless < 2; ++pass, leftwards = !leftwards) {
      const bool better = leftwards ? push(Zone::left, Zone::right) : push(Zone::right, Zone::left);
      fruitless = better ? 0 : fruitless + 1;
    }
  }

  // Less is better.
  [[nodiscard]] std::pair<i32, i32> score() const { return {weights_[2], std::abs(weights_[0] - weights_[1])}; }
  [[nodiscard]] const std::vector<Zone>& zones() const { return zones_; }

 private:
  i32& weight(Zone zone) { return weights_[static_cast<std::size_t>(zone)]; }

  void put(i32 node, Zone zone) {
    weight(std::exchange(zones_[node], zone)) -= g_.nodes[node];
    weight(zone) += g_.nodes[node];
  }

  void offer(i32 node) {
    offers_.emplace_back(gain_[node], node);
    std::push_heap(offers_.begin(), offers_.end());
  }

  // Its gain is its own weight, less that of the neighbours that would have to take its place.
  void appraise(i32 node, Zone from) {
    gain_[node] = g_.nodes[node];
    for (const i32 other : g_.graph.around(node)) gain_[node] -= zones_[other] == from ? g_.nodes[other] : 0;
    offer(node);
  }

  // A pass of Fiduccia and Mattheyses's kind. It goes on through losses for a while, and returns to its best state.
  bool push(Zone to, Zone from) {
    offers_.clear();
    for (i32 node = 0; node < g_.graph.size(); ++node) {
      if (zones_[node] == Zone::separator) appraise(node, from);
    }
    const Index patience = std::min<Index>(3 * std::ssize(offers_), 400);
    const auto start = score();
    auto best = start;
    std::vector<std::pair<i32, Zone>> undo;
    for (Index since_best = 0; !offers_.empty() && since_best < patience;) {
      std::pop_heap(offers_.begin(), offers_.end());
      const i32 node = offers_.back().second;
      offers_.pop_back();
      if (zones_[node] != Zone::separator) continue;  // Gains only rise, so its best offer came first.
      if (weight(to) + g_.nodes[node] > 0.6 * g_.total) break;
      undo.emplace_back(node, Zone::separator);
      put(node, to);
      for (const i32 drawn : g_.graph.around(node)) {
        if (zones_[drawn] != from) continue;
        undo.emplace_back(drawn, from);
        put(drawn, Zone::separator);
        appraise(drawn, from);
        for (const i32 other : g_.graph.around(drawn)) {
          if (zones_[other] != Zone::separator) continue;
          gain_[other] += g_.nodes[drawn];
          offer(other);
        }
      }
      ++since_best;
      if (score() >= best) continue;
      best = score();
      since_best = 0;
      undo.clear();
    }
    for (; !undo.empty(); undo.pop_back()) put(undo.back().first, undo.back().second);
    return best < start;
  }

  const Weighted& g_;
  std::vector<Zone> zones_;
  std::array<i32, 3> weights_{};
  std::vector<i32> gain_;
  std::vector<std::pair<i32, i32>> offers_;
};

// The best of several tries. They are made on a graph that is small enough to make them cheap.
std::vector<Zone> cut_of(const Weighted& fine, i32 tries_below, Dice& dice) {
  const i32 n = fine.graph.size();
  const int tries = n <= tries_below ? 4 : 1;
  std::vector<Zone> best;
  std::pair<i32, i32> best_score;
  for (int attempt = 0; attempt < tries; ++attempt) {
    Graph graph;
    std::vector<i32> coarse_of(n);
    const Weighted coarse = contract(fine, mates_in(fine, dice), graph, coarse_of);
    const auto inherited = [&] {
      const std::vector<Zone> above = cut_of(coarse, tries > 1 ? 0 : tries_below, dice);
      std::vector<Zone> zones(n);
      for (i32 node = 0; node < n; ++node) zones[node] = above[coarse_of[node]];
      return Cut(fine, std::move(zones));
    };
    Cut cut = n <= coarsest_nodes || graph.size() > 0.9 * n ? Cut::grown(fine, dice.below(n)) : inherited();
    cut.improve();
    if (attempt > 0 && cut.score() >= best_score) continue;
    best_score = cut.score();
    best = cut.zones();
  }
  return best;
}

}  // namespace

std::vector<Zone> find_separator(const Graph& graph) {
  Dice dice;
  const Weighted finest{graph, std::vector<i32>(graph.size(), 1), std::vector<u32>(graph.neighbours.size(), 1),
                        graph.size()};
  return cut_of(finest, std::max(coarsest_nodes, graph.size() / 16), dice);
}

}  // namespace gabbro::impl
