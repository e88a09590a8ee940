// Patterns on the host, and the undirected graphs that orderings work on.
#pragma once

#include <span>
#include <vector>

#include "sparse/narrow.hpp"

namespace gabbro::impl {

// It borrows a matrix's CSR arrays.
struct HostPattern {
  Index rows = 0;
  Index cols = 0;
  std::span<const i32> offsets;
  std::span<const i32> columns;
};

template <class T>
HostPattern pattern_of(const HostSparse<T>& a) {
  return {a.rows, a.cols, a.offsets, a.columns};
}

// No node is its own neighbour, and none is listed twice.
struct Graph {
  std::vector<i64> offsets{0};
  std::vector<i32> neighbours;

  [[nodiscard]] i32 size() const { return static_cast<i32>(offsets.size() - 1); }
  [[nodiscard]] i32 degree(i32 node) const { return static_cast<i32>(offsets[node + 1] - offsets[node]); }
  // A nearly full row would slow each step of an ordering, and belongs last anyway.
  [[nodiscard]] bool is_dense(i32 node) const { return i64{degree(node)} * degree(node) > i64{100} * size(); }
  [[nodiscard]] std::span<const i32> around(i32 node) const {
    return {neighbours.data() + offsets[node], neighbours.data() + offsets[node + 1]};
  }
};

// Of A + A^T, for a square A whose rows need not be sorted.
Graph graph_of(const HostPattern& a);

// result[permutation[k]] = k
std::vector<i32> inverse_of(std::span<const i32> permutation);

}  // namespace gabbro::impl
