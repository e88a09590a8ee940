// Symmetric orderings, as in minimum_degree(graph_of(pattern_of(a))). Element k of the result is the old number of the
// row and column that come k-th: B(k, l) = A(order[k], order[l]).
#pragma once

#include "sparse/ordering/graph.hpp"

namespace gabbro::impl {

// For a narrow band.
std::vector<i32> reverse_cuthill_mckee(const Graph& graph);

// For little fill in a factorization.
std::vector<i32> minimum_degree(const Graph& graph);

// The same. It takes several times as long, and does much better on large meshes in three dimensions.
std::vector<i32> nested_dissection(const Graph& graph);

}  // namespace gabbro::impl
