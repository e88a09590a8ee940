// Groups a grid's nodes into the aggregates that become the next grid's. It needs only the links between them.
#pragma once

#include "sparse/narrow.hpp"

namespace gabbro::impl::multigrid {

// How closely one unknown or node follows another, from 0; the diagonal is 0.
using Links = NarrowCsr<float>;

// Adds up the links between each two nodes of `block_size` neighbouring unknowns.
Links links_of_nodes(Queue& queue, const Links& links, Index block_size);

// From 0, if each link equals its reverse, to 1, if none has one. It waits.
double one_sidedness(Queue& queue, const Links& links);

// Negates each link that is below this share of the strongest at either of its ends. An end that has no row, as a
// ghost has none, does not count.
void mark_weak_links(Queue& queue, const Links& links, double share);

struct Aggregates {
  Index count = 0;
  Array<i32> of_nodes;  // -1 for a node that the smoother can deal with alone.
  Array<i32> offsets;
  Array<i32> members;
};

// Each grows around a root. No two roots are within two strong links of each other.
Aggregates aggregate(Queue& queue, const Links& marked);

void shift_indices(Queue& queue, const Array<i32>& from, Index shift, Pointer<i32> to);

}  // namespace gabbro::impl::multigrid
