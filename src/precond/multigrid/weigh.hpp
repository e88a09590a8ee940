// What a cycle needs of each grid's values: the smoother's weights, and the last grid's inverse. All of these wait.
#pragma once

#include "precond/multigrid/hierarchy.hpp"

namespace gabbro::impl::multigrid {

// `csr` holds the arrays of grid `index`. The grids before it are weighed.
template <class T>
void weigh_diagonal(Queue& queue, Hierarchy<T>& hierarchy, std::size_t index, const NarrowCsr<T>& csr);

// Its two steps. The matrices may be a rank's wide rows. The finest grid has no masses yet.
template <class T>
Array<RealOf<T>> restrict_masses(Queue& queue, const NarrowCsr<T>& restriction, const Array<RealOf<T>>& finer);
template <class T>
Weights<T> weigh_rows(Queue& queue, const NarrowCsr<T>& csr, Array<RealOf<T>> masses);

template <class T>
void choose_damping(Queue& queue, const Hierarchy<T>& hierarchy, Level<T>& grid);

// A singular grid gets its pseudo-inverse.
template <class T>
void invert_last(Queue& queue, Hierarchy<T>& hierarchy, const NarrowCsr<T>& csr);

template <class T>
double largest_magnitude(Queue& queue, const Array<T>& values);

}  // namespace gabbro::impl::multigrid
