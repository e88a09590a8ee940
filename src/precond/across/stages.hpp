// Smoothed aggregation across ranks. Only the aggregates stay within ranks: smoothing, prolongations and coarse
// matrices take in the coupling between them, so the iterations hardly grow with the ranks. Every rank gathers the
// first small grid, and does the rest of the cycle for itself. Each call is collective.
#pragma once

#include "precond/multigrid/hierarchy.hpp"
#include "sparse/across/matrix.hpp"

namespace gabbro::impl::multigrid {

// One grid that the ranks share, whose descent holds the next stage; or all the grids from a gathered one on.
template <class T>
struct Stage {
  SharedPartition gathered_from{};
  std::unique_ptr<DistributedMatrix<T>> shared{};  // Null if it is the caller's.
  std::unique_ptr<GridMatrix<T>> whole{};
  Hierarchy<T> hierarchy{};

  void solve(Queue& queue, bool adjoint, Pointer<const T> b, Pointer<T> x, StopFlag stop) const;
};

// It is the same on all ranks.
struct StagesInfo {
  gabbro_outcome outcome = GABBRO_CONVERGED;
  Index levels = 0;
  Index coarse_entries = 0;
  double softest = 1;  // As a hierarchy's, but 0 if a mode was taken for null.
};

bool is_gathered(const Partition& partition, Index block_size, const gabbro_precond_options& options);

// A has rows on some rank, and outlives the stages. It may be the finest's own.
template <class T>
StagesInfo build_stages(Queue& queue, Stage<T>& finest, const DistributedMatrix<T>& a, bool hermitian,
                        const gabbro_precond_options& options);

}  // namespace gabbro::impl::multigrid
