// From a grid's matrix to the next grid's.
#pragma once

#include <functional>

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

// Its first steps, for a rank that has rows.
template <class T>
struct Tentative {
  NarrowCsr<T> prolongation;
  Modes<T> modes;
  double one_sidedness = 0;
};

// From the rank's own block.
template <class T>
Tentative<T> tentative_prolongation(Queue& queue, const NarrowCsr<T>& own, const Weights<T>& weights,
                                    const Modes<T>& modes, const CoarseningRules& rules);

// Given a vector with the rank's own elements, it fills in the ghosts after them.
template <class T>
using FetchGhosts = std::function<void(Pointer<T>)>;

// The matrix that smooths it, from the rank's wide rows.
template <class T>
NarrowCsr<T> prolongation_smoother(Queue& queue, const NarrowCsr<T>& wide, const Weights<T>& weights,
                                   const Modes<T>& modes, const CoarseningRules& rules, const FetchGhosts<T>& fetch);

}  // namespace gabbro::impl::multigrid
