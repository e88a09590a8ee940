// Factors and solves in shared memory, for a band that is narrow enough.
#pragma once

#include "dense/band/factors.hpp"

namespace gabbro::impl::dense {

// How many steps a launch of factor_narrow takes; 0 if the band is too wide for it.
template <class T>
Index narrow_steps(const Queue& queue, const BandFactors<T>& lu);

// `info` is 0 to begin with, and so is the room for the fill.
template <class T>
void factor_narrow(Queue& queue, const BandFactors<T>& lu, Pointer<i32> pivots, Pointer<i32> info);

// The same for sweep_narrow, with a factor of this reach.
template <class T>
Index narrow_sweep_steps(const Queue& queue, Index reach, MatrixView<T> b);

// Overwrites B with the X of op(F) X = B, where F is U, or L with its interchanges.
template <class T>
void sweep_narrow(Queue& queue, const BandFactors<const T>& lu, Triangle factor, Op op, Pointer<const i32> pivots,
                  MatrixView<T> b);

}  // namespace gabbro::impl::dense
