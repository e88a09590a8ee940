// From a grid's matrix to the next grid's.
#pragma once

#include "precond/multigrid/hierarchy.hpp"

namespace gabbro::impl::multigrid {

// The vectors that the next grid must be able to hold, by columns.
template <class T>
struct Modes {
  Index block_size = 1;
  Index count = 1;
  Array<T> vectors;
};

// A constant for each of a node's unknowns.
template <class T>
Modes<T> constant_modes(Queue& queue, Index order, Index block_size);

template <class T>
struct Coarsened {
  NarrowCsr<T> prolongation;
  NarrowCsr<T> restriction;
  NarrowCsr<T> a;
  GalerkinPlan galerkin;
  Modes<T> modes;
};

struct CoarseningRules {
  bool hermitian;
  double strength;  // 0 for the default.
  Index finest_nnz;
};

// Nothing, if the next grid would be empty or hardly smaller.
template <class T>
std::optional<Coarsened<T>> coarsen(Queue& queue, const NarrowCsr<T>& a, const Weights<T>& weights,
                                    const Modes<T>& modes, const CoarseningRules& rules);

}  // namespace gabbro::impl::multigrid
