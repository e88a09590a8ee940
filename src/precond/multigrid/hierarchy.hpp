// The grids of smoothed aggregation, from the finest to the coarsest, in one scalar type.
#pragma once

#include <gabbro/precond.h>

#include <vector>

#include "precond/multigrid/galerkin.hpp"
#include "precond/multigrid/grid_matrix.hpp"

namespace gabbro::impl::multigrid {

// What a grid's values imply.
template <class T>
struct Weights {
  Array<T> inverse_diagonal;  // Zero where the entry is only noise.
  // The finest diagonal, averaged down to this grid: the scale of the rounding errors in its rows.
  Array<RealOf<T>> masses;
  Array<RealOf<T>> row_bounds;  // Gershgorin's, for D^-1 A. Only coarsening keeps them.
  double top = 0;               // An estimate of the spectral radius of D^-1 A.
  double bound = 0;             // A limit to it.
  double softest = 1;           // The least diagonal entry over its mass; for an inverted grid, the least eigenvalue.
  bool finite = true;
  bool has_zero = false;
  bool one_sign = true;
};

// Coarser grids that are not a hierarchy's own, as those of other ranks are.
template <class T>
class Descent {
 public:
  virtual ~Descent() = default;

  // x += P A_next^-1 R residual
  virtual void correct(Queue& queue, bool adjoint, Pointer<const T> residual, Pointer<T> x, StopFlag stop) const = 0;
};

template <class T>
struct Level {
  const Operator<T>* a = nullptr;
  std::unique_ptr<GridMatrix<T>> own;  // Null if A is the caller's matrix.
  Weights<T> weights{};
  std::vector<RealOf<T>> damping{};  // Of each of the smoother's Jacobi sweeps.
  bool has_sharp_bound = false;      // The set-up's estimate came so near the bound that a refresh needs none.

  // To and from the next grid; null for the last.
  std::unique_ptr<GridMatrix<T>> prolongation{};
  std::unique_ptr<GridMatrix<T>> restriction{};
  GalerkinPlan galerkin{};
  std::unique_ptr<Descent<T>> descent{};  // In place of those.
};

template <class T>
struct Hierarchy {
  bool hermitian = false;
  Index degree = 0;
  std::vector<Level<T>> grids{};
  Array<T> inverse{};  // Of the last grid, by columns. Empty if coarsening stalled, and that grid is only smoothed.
  Index nullity = 0;
  Array<RealOf<T>> first_masses{};  // If its first grid is not the finest of all.

  [[nodiscard]] bool finite() const;
  [[nodiscard]] double softest() const;
  [[nodiscard]] Index coarse_entries() const;
};

// `fine` holds A's arrays. It stops after a grid that is not finite, and after the finest if its diagonal has a zero.
template <class T>
Hierarchy<T> build(Queue& queue, const Operator<T>& a, const NarrowCsr<T>& fine, const gabbro_precond_options& options);

template <class T>
struct Modes;

template <class T>
Modes<T> finest_modes(Queue& queue, Index order, const gabbro_precond_options& options);

// The same, into a hierarchy that has no grids yet.
template <class T>
void add_grids(Queue& queue, Hierarchy<T>& hierarchy, const Operator<T>& a, const NarrowCsr<T>& fine, Modes<T> modes,
               const gabbro_precond_options& options);

// For new values on the finest grid. The prolongations stay as they are.
template <class T>
void refresh(Queue& queue, Hierarchy<T>& hierarchy, const NarrowCsr<T>& fine);

}  // namespace gabbro::impl::multigrid
