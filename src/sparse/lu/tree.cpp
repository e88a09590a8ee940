#include "sparse/lu/tree.hpp"

#include <algorithm>

#include "sparse/ordering/ordering.hpp"

namespace gabbro::impl::sparse_lu {
namespace {

// Liu's elimination tree, over positions in the order.
std::vector<i32> parents_in(const Graph& graph, const std::vector<i32>& order) {
  const std::vector<i32> position = inverse_of(order);
  std::vector<i32> parent(order.size(), none);
  std::vector<i32> shortcut(order.size(), none);
  for (i32 k = 0; k < graph.size(); ++k) {
    for (const i32 neighbour : graph.around(order[k])) {
      for (i32 below = position[neighbour]; below != none && below < k;) {
        if (shortcut[below] == none) parent[below] = k;
        below = std::exchange(shortcut[below], k);
      }
    }
  }
  return parent;
}

// An order with the same fill in which each subtree is a run. Siblings keep their order.
struct Postorder {
  std::vector<i32> nodes;
  std::vector<i32> children;  // How many each has.
};

Postorder postorder(const Graph& graph, const std::vector<i32>& order) {
  const std::vector<i32> parent = parents_in(graph, order);
  const i32 n = graph.size();
  std::vector<i32> size(n, 1);
  for (i32 k = 0; k < n; ++k) {
    if (parent[k] != none) size[parent[k]] += size[k];
  }
  Postorder result{std::vector<i32>(n), std::vector<i32>(n)};
  std::vector<i32> place(n);
  std::vector<i32> free_end(n);
  i32 free_end_of_roots = n;
  for (i32 k = n - 1; k >= 0; --k) {
    i32& end = parent[k] == none ? free_end_of_roots : free_end[parent[k]];
    place[k] = free_end[k] = end - 1;
    end -= size[k];
    result.nodes[place[k]] = order[k];
    if (parent[k] != none) ++result.children[place[parent[k]]];
  }
  return result;
}

// Eliminates symbolically, label by label. A label joins the front of its last child if that stores few more zeros.
class FrontFinder {
 public:
  FrontFinder(const Graph& graph, const Postorder& order)
      : graph_(graph), order_(order), label_of_(inverse_of(order.nodes)), member_of_(graph.size(), none) {}

  std::vector<Front> run() && {
    for (i32 label = 0; label < graph_.size(); ++label) {
      const i32 children = order_.children[label];
      if (children == 0) {
        close(label);
        open(label);
      }
      const Index before = std::ssize(members_);
      const i32 other_children = take_children(std::max(0, children - 1));
      for (const i32 neighbour : graph_.around(order_.nodes[label])) {
        if (label_of_[neighbour] > label) add(label_of_[neighbour]);
      }
      if (children > 0 && !worth_joining(std::ssize(members_) - before)) split(label, before);
      adopt(other_children);
      ++fronts_.back().pivots;
    }
    close(graph_.size());
    return std::move(fronts_);
  }

 private:
  // A front whose parent is still to come. Its border is at the end of borders_.
  struct Waiting {
    i32 front;
    Index border_start;
  };

  [[nodiscard]] i32 current() const { return static_cast<i32>(fronts_.size() - 1); }

  void add(i32 label) {
    if (std::exchange(member_of_[label], current()) != current()) members_.push_back(label);
  }

  void open(i32 label) {
    fronts_.push_back({.first = label});
    members_.clear();
    zeros_ = 0;
    add(label);
  }

  void close(i32 next_label) {
    if (fronts_.empty()) return;
    fronts_.back().border = static_cast<i32>(members_.size()) - fronts_.back().pivots;
    if (fronts_.back().border == 0) return;
    waiting_.push_back({current(), std::ssize(borders_)});
    for (const i32 member : members_) {
      if (member >= next_label) borders_.push_back(member);
    }
  }

  // Returns them as a chain of siblings.
  i32 take_children(i32 count) {
    i32 chain = none;
    for (; count > 0; --count) {
      const Waiting child = waiting_.back();
      waiting_.pop_back();
      for (Index k = child.border_start; k < std::ssize(borders_); ++k) add(borders_[k]);
      borders_.resize(child.border_start);
      fronts_[child.front].sibling = std::exchange(chain, child.front);
    }
    return chain;
  }

  void adopt(i32 chain) {
    while (chain != none) {
      const i32 child = chain;
      chain = std::exchange(fronts_[child].sibling, fronts_.back().child);
      fronts_.back().child = child;
    }
  }

  // A front of its own costs a few passes over its whole square, which for few pivots is more than their zeros do.
  bool worth_joining(Index new_members) {
    const Index pivots = fronts_.back().pivots;
    zeros_ += new_members * pivots;
    const double share = pivots < 16 ? 0.25 : 0.05;
    return new_members == 0 ||
           static_cast<double>(zeros_) <= share * static_cast<double>(pivots * std::ssize(members_));
  }

  // Ends the current front with the members that it had, and makes it the child of a new one.
  void split(i32 label, Index old_members) {
    const i32 child = current();
    fronts_.back().border = static_cast<i32>(old_members) - fronts_.back().pivots;
    fronts_.push_back({.first = label, .child = child});
    std::erase_if(members_, [&](i32 member) { return member < label; });
    for (const i32 member : members_) member_of_[member] = current();
    zeros_ = 0;
  }

  const Graph& graph_;
  const Postorder& order_;
  std::vector<i32> label_of_;
  std::vector<Front> fronts_;
  std::vector<i32> members_;  // The current front's pivots and border.
  std::vector<i32> member_of_;
  Index zeros_ = 0;
  std::vector<Waiting> waiting_;
  std::vector<i32> borders_;
};

void deal_entries(const HostPattern& a, Tree& tree) {
  const std::vector<i32> label_of_row = inverse_of(tree.row_of_label);
  const std::vector<i32> label_of_col = inverse_of(tree.col_of_label);
  std::vector<i32> front_of(a.rows);
  for (i32 f = 0; f < std::ssize(tree.fronts); ++f) {
    std::fill_n(front_of.begin() + tree.fronts[f].first, tree.fronts[f].pivots, f);
  }
  const auto for_each_entry = [&](const auto& visit) {
    for (i32 row = 0; row < a.rows; ++row) {
      for (i32 k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
        const Entry entry{label_of_row[row], label_of_col[a.columns[k]], k};
        visit(tree.fronts[front_of[std::min(entry.row, entry.col)]], entry);
      }
    }
  };
  for_each_entry([](Front& front, const Entry& /*entry*/) { ++front.entries_end; });
  i32 start = 0;
  for (Front& front : tree.fronts) start += std::exchange(front.entries_end, start);
  tree.entries.resize(start);
  for_each_entry([&](Front& front, const Entry& entry) { tree.entries[front.entries_end++] = entry; });
}

Graph paired_graph(const HostPattern& a, std::span<const i32> column_of_row) {
  const std::vector<i32> row_of_column = inverse_of(column_of_row);
  std::vector<i32> columns(a.columns.begin(), a.columns.end());
  for (i32& column : columns) column = row_of_column[column];
  return graph_of({a.rows, a.cols, a.offsets, columns});
}

Tree tree_for(const HostPattern& a, std::span<const i32> column_of_row, std::vector<i32> (*ordering)(const Graph&)) {
  const Graph graph = paired_graph(a, column_of_row);
  Postorder post = postorder(graph, ordering(graph));
  Tree tree;
  tree.fronts = FrontFinder(graph, post).run();
  tree.row_of_label = std::move(post.nodes);
  for (const i32 row : tree.row_of_label) tree.col_of_label.push_back(column_of_row[row]);
  deal_entries(a, tree);
  return tree;
}

}  // namespace

Tree analyse(const HostPattern& a, std::span<const i32> column_of_row) {
  return tree_for(a, column_of_row, minimum_degree);
}

void improve(const HostPattern& a, Tree& tree) {
  constexpr double least_flops_per_entry = 1e5;
  const double flops = cost_of(tree, false).flops;
  if (tree.improved || flops <= least_flops_per_entry * static_cast<double>(a.columns.size())) return;
  std::vector<i32> column_of_row(a.rows);
  for (Index label = 0; label < a.rows; ++label) column_of_row[tree.row_of_label[label]] = tree.col_of_label[label];
  Tree dissected = tree_for(a, column_of_row, nested_dissection);
  if (cost_of(dissected, false).flops < flops) tree = std::move(dissected);
  tree.improved = true;
}

LuCost cost_of(const Tree& tree, bool complex) {
  const auto squared = [](double x) { return x * x; };
  LuCost cost;
  double waiting = 0;
  double most_waiting = 0;
  double largest_front = 0;
  double labels = 0;
  for (const Front& front : tree.fronts) {
    cost.flops += elimination_flops(front.pivots, front.border) * (complex ? 4 : 1);
    cost.entries += Index{front.pivots} * (front.pivots + Index{2} * front.border);
    for (i32 child = front.child; child != none; child = tree.fronts[child].sibling) {
      waiting -= squared(tree.fronts[child].border);
    }
    waiting += squared(front.border);
    most_waiting = std::max(most_waiting, waiting);
    largest_front = std::max(largest_front, squared(front.pivots + front.border));
    labels += 2.0 * (front.pivots + front.border);
  }
  const auto entries = static_cast<double>(tree.entries.size());
  const double elements = static_cast<double>(cost.entries) + most_waiting + largest_front + 3 * entries;
  cost.bytes = elements * (complex ? 16 : 8) + 4 * labels + 20 * entries + 128 * static_cast<double>(tree.order());
  return cost;
}

}  // namespace gabbro::impl::sparse_lu
