// Amestoy, Davis and Duff's approximate minimum degree. An eliminated node stays in the graph as an element, which
// stands for the clique of its variables, so the graph never grows. Variables with the same neighbours merge into one.
#include <algorithm>

#include "sparse/ordering/ordering.hpp"

namespace gabbro::impl {
namespace {

constexpr i32 none = -1;

struct Node {
  i64 start = 0;  // Of its list. A variable's has elements and then variables; an element's only variables.
  i64 mark = 0;   // For an element, less the present stamp: the weight of its variables outside the pivot's.
  i32 length = 0;
  i32 elements = 0;  // In a variable's list.
  i32 weight = 1;    // The rows that a variable stands for. It is 0 once it is none.
  i32 degree = 0;    // A bound on the weight of a variable's neighbours. An element's is exact; 0 if it was absorbed.
  i32 pivot = none;  // The latest one that it was a neighbour of.
  i32 next = none;   // These two link the variables of one degree.
  i32 previous = none;
  i32 twin = none;  // A ring of the rows that it stands for.
};

class Elimination {
 public:
  explicit Elimination(const Graph& graph) : nodes_(graph.size()), first_of_degree_(graph.size(), none) {
    room_ = 3 * std::ssize(graph.neighbours) / 2 + graph.size();
    lists_.reserve(room_ + graph.size());
    for (i32 i = 0; i < graph.size(); ++i) {
      Node& node = nodes_[i];
      node.twin = i;
      if (graph.is_dense(i)) {
        node.weight = 0;
        dense_.emplace_back(graph.degree(i), i);
        continue;
      }
      node.start = std::ssize(lists_);
      for (const i32 other : graph.around(i)) {
        if (!graph.is_dense(other)) lists_.push_back(other);
      }
      node.degree = node.length = static_cast<i32>(std::ssize(lists_) - node.start);
      enlist(i);
      ++remaining_;
    }
  }

  std::vector<i32> run() && {
    order_.reserve(nodes_.size());
    while (remaining_ > 0) {
      while (first_of_degree_[least_degree_] == none) ++least_degree_;
      const i32 pivot = first_of_degree_[least_degree_];
      delist(pivot);
      number(pivot);
      form_element(pivot);
      measure_other_elements(pivot);
      for (const i32 i : list_of(nodes_[pivot])) prune(i, pivot);
      merge_twins();
      set_degrees(pivot);
    }
    std::sort(dense_.begin(), dense_.end());
    for (const auto& [degree, row] : dense_) order_.push_back(row);
    return std::move(order_);
  }

 private:
  std::span<i32> list_of(const Node& node) {
    return {lists_.data() + node.start, static_cast<std::size_t>(node.length)};
  }

  void enlist(i32 i) {
    Node& node = nodes_[i];
    node.previous = none;
    node.next = std::exchange(first_of_degree_[node.degree], i);
    if (node.next != none) nodes_[node.next].previous = i;
    least_degree_ = std::min(least_degree_, node.degree);
  }

  void delist(i32 i) {
    const Node& node = nodes_[i];
    if (node.next != none) nodes_[node.next].previous = node.previous;
    (node.previous == none ? first_of_degree_[node.degree] : nodes_[node.previous].next) = node.next;
  }

  void number(i32 variable) {
    i32 row = variable;
    do {
      order_.push_back(row);
      row = nodes_[row].twin;
    } while (row != variable);
    remaining_ -= std::exchange(nodes_[variable].weight, 0);
  }

  static void drop(Node& node) { node.length = node.degree = 0; }

  void compact() {
    std::vector<i32> kept;
    kept.reserve(lists_.capacity());
    for (Node& node : nodes_) {
      const std::span<i32> list = list_of(node);
      node.start = std::ssize(kept);
      kept.insert(kept.end(), list.begin(), list.end());
    }
    lists_ = std::move(kept);
  }

  // The union of the pivot's variables and those of its elements, which it absorbs.
  void form_element(i32 pivot) {
    if (std::ssize(lists_) > room_) compact();
    const i64 start = std::ssize(lists_);
    const auto take = [&](i64 first, i64 end) {
      for (i64 k = first; k < end; ++k) {
        const i32 i = lists_[k];
        if (nodes_[i].weight == 0 || std::exchange(nodes_[i].pivot, pivot) == pivot) continue;
        lists_.push_back(i);
        delist(i);
      }
    };
    Node& node = nodes_[pivot];
    for (i32 k = 0; k < node.elements; ++k) {
      Node& element = nodes_[lists_[node.start + k]];
      take(element.start, element.start + element.length);
      drop(element);
    }
    take(node.start + node.elements, node.start + node.length);
    node.start = start;
    node.length = static_cast<i32>(std::ssize(lists_) - start);
  }

  void measure_other_elements(i32 pivot) {
    stamp_ += largest_element_ + 1;
    for (const i32 i : list_of(nodes_[pivot])) {
      const Node& variable = nodes_[i];
      for (const i32 e : list_of(variable).first(variable.elements)) {
        Node& element = nodes_[e];
        if (element.degree == 0) continue;
        if (element.mark < stamp_) element.mark = stamp_ + element.degree;
        element.mark -= variable.weight;
      }
    }
  }

  // Takes out of a variable's list what the pivot's element now covers, and puts that in. It always frees a place.
  void prune(i32 i, i32 pivot) {
    Node& variable = nodes_[i];
    const std::span<i32> list = list_of(variable);
    i64 outside = 0;
    u32 hash = 0;
    i32 kept = 0;
    const auto keep = [&](i32 other, i64 weight) {
      list[kept++] = other;
      outside += weight;
      hash += static_cast<u32>(other);
    };
    for (const i32 e : list.first(variable.elements)) {
      Node& element = nodes_[e];
      if (element.mark == stamp_) drop(element);
      if (element.degree > 0) keep(e, element.mark - stamp_);
    }
    const i32 elements = kept;
    for (const i32 j : list.subspan(variable.elements)) {
      if (nodes_[j].weight > 0 && nodes_[j].pivot != pivot) keep(j, nodes_[j].weight);
    }
    if (kept == 0) {  // Its elimination makes no fill.
      number(i);
      return drop(variable);
    }
    list[kept] = list[elements];
    list[elements] = list[0];
    list[0] = pivot;
    variable.elements = elements + 1;
    variable.length = kept + 1;
    variable.degree = static_cast<i32>(std::min<i64>(variable.degree, outside));
    hashed_.push_back(u64{hash} << 32U | static_cast<u32>(i));
  }

  void merge_twins() {
    std::sort(hashed_.begin(), hashed_.end());
    stamp_ += largest_element_;
    const auto alike = [&](std::size_t a, std::size_t b) {
      return b < hashed_.size() && hashed_[a] >> 32U == hashed_[b] >> 32U;
    };
    for (std::size_t a = 0; a < hashed_.size(); ++a) {
      Node& kept = nodes_[static_cast<u32>(hashed_[a])];
      if (kept.weight == 0 || !alike(a, a + 1)) continue;
      ++stamp_;
      for (const i32 other : list_of(kept)) nodes_[other].mark = stamp_;
      for (std::size_t b = a + 1; alike(a, b); ++b) {
        Node& twin = nodes_[static_cast<u32>(hashed_[b])];
        const std::span<i32> list = list_of(twin);
        const auto shared = [&](i32 other) { return nodes_[other].mark == stamp_; };
        if (twin.length != kept.length || !std::all_of(list.begin(), list.end(), shared)) continue;
        kept.weight += std::exchange(twin.weight, 0);
        std::swap(kept.twin, twin.twin);
        drop(twin);
      }
    }
    hashed_.clear();
  }

  void set_degrees(i32 pivot) {
    Node& element = nodes_[pivot];
    const std::span<i32> list = list_of(element);
    drop(element);
    for (const i32 i : list) {
      if (nodes_[i].weight > 0) list[element.length++] = i;
      element.degree += nodes_[i].weight;
    }
    largest_element_ = std::max(largest_element_, element.degree);
    for (const i32 i : list_of(element)) {
      Node& variable = nodes_[i];
      const i64 with_itself = std::min<i64>(i64{variable.degree} + element.degree, remaining_);
      variable.degree = static_cast<i32>(with_itself - variable.weight);
      enlist(i);
    }
  }

  std::vector<Node> nodes_;
  std::vector<i32> lists_;
  i64 room_ = 0;  // Beyond it, the lists are moved together.
  std::vector<i32> first_of_degree_;
  i32 least_degree_ = 0;
  i32 remaining_ = 0;
  i64 stamp_ = 0;
  i32 largest_element_ = 0;
  std::vector<u64> hashed_;  // The pivot's variables, each under the hash of its list.
  std::vector<std::pair<i32, i32>> dense_;
  std::vector<i32> order_;
};

}  // namespace

std::vector<i32> minimum_degree(const Graph& graph) { return Elimination(graph).run(); }

}  // namespace gabbro::impl
